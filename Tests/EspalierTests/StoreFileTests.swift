import EspalierMigrations
import Foundation
import TestSupport
import Testing

@testable import Espalier

struct StoreFileTests {
  let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox()
  }

  func expectRefusedUntouched(_ code: EspalierError.Code) throws {
    let before = try sandbox.contents().filter { !$0.key.hasSuffix("-shm") }
    #expect(refusal { try sandbox.store() }?.code == code)
    #expect(refusal { try sandbox.store { $0.isReadOnly = true } }?.code == code)
    #expect(try sandbox.contents().filter { !$0.key.hasSuffix("-shm") } == before)
  }

  @Test func everyMigrationFileIsCompiledIn() throws {
    let folder = Sandbox.projectRoot.appending(path: "Migrations")
    let names = try FileManager.default.contentsOfDirectory(atPath: folder.path).filter {
      $0.hasSuffix(".sql")
    }
    let files = try names.sorted().map {
      try String(contentsOf: folder.appending(path: $0), encoding: .utf8)
    }
    #expect(files == Migrations.scripts)
  }

  @Test func aNewStoreSaysWhatItIs() throws {
    _ = try sandbox.store()
    let connection = try sandbox.connection()
    #expect(try connection.integer("PRAGMA application_id") == 0x4573_706C)
    #expect(try connection.integer("PRAGMA user_version") == Migrations.scripts.count)
    #expect(try connection.first("PRAGMA journal_mode") { $0.string(0) } == "wal")
  }

  @Test func anOlderStoreIsUpgradedWholeOrNotAtAll() throws {
    _ = try sandbox.tree("A(a)")
    let renaming = "UPDATE node SET name = 'Upgraded' WHERE id = 'A'"
    let broken = try sandbox.store { $0.tuning.migrations += [renaming, "nonsense"] }.defaultUser
      .tree()
    #expect(refusal { try broken.outline().toggle("A") } != nil)
    let tree = try sandbox.store { $0.tuning.migrations += [renaming] }.defaultUser.tree()
    let outline = try tree.outline()
    #expect(refusal { try outline.toggle("nothing") }?.code == .nodeNotFound)
    #expect(try tree.node("A")?.name == "A")
    try outline.toggle("A")
    #expect(try tree.node("A")?.name == "Upgraded")
  }

  @Test(arguments: [false, true])
  func anOlderStoreIsReadCheckedAndCopiedAsItIs(fileIsReadOnly: Bool) throws {
    try sandbox.tree("A(a), B").outline().expand(["A"])
    try sandbox.store().backUp(to: sandbox.path("old.db"))
    let before = try sandbox.contents()["old.db"]
    var options = Store.Options()
    options.tuning.migrations.append("CREATE TABLE later (v); ALTER TABLE node ADD note")
    options.isReadOnly = !fileIsReadOnly
    let path = sandbox.path("old.db")
    let store =
      try fileIsReadOnly ? Store.asGuest(path, options) : Store(path: path, options: options)
    #expect(try store.defaultUser.tree().outline().ids() == "A a B")
    #expect(try store.check() == [])
    #expect(refusal { try store.defaultUser.tree().outline().toggle("A") }?.code == .readOnly)
    try store.backUp(to: sandbox.path("copy.db"))
    #expect(try sandbox.contents()["old.db"] == before)
    options.isReadOnly = false
    let upgraded = try Store(path: sandbox.path("copy.db"), options: options)
    #expect(try upgraded.defaultUser.tree().outline().ids() == "A a B")
    #expect(try upgraded.check() == [])
  }

  @Test func aGuestKeepsItsRowsAndThenFollowsTheOwner() throws {
    try sandbox.store { $0.tuning.watchesForCommits = false }.defaultUser.tree().import(
      TreeSource("A(a), B"))
    let outline = try Store.asGuest(sandbox.storePath, Store.Options()).defaultUser.tree().outline()
    let owner = try sandbox.store()
    try owner.defaultUser.tree().edit { try $0.add("C", id: "C") }
    #expect(try outline.ids() == "A B")
    #expect(try outline.refresh().inserted == [2..<3])
    #expect(try outline.ids() == "A B C")
    withExtendedLifetime(owner) {}
  }

  @Test func aGuestsRowsExpireWhenTheFileChangesUnderThem() throws {
    try sandbox.store { $0.tuning.watchesForCommits = false }.defaultUser.tree().import(
      TreeSource("A(a), B"))
    let outline = try Store.asGuest(sandbox.storePath, Store.Options()).defaultUser.tree().outline()
    let owner = try sandbox.store()
    try owner.defaultUser.tree().edit { try $0.add(String(repeating: "C", count: 20_000), id: "C") }
    try owner.releaseResources()
    #expect(refusal { try outline.ids() }?.code == .outlineExpired)
    #expect(try outline.refresh().count == 3)
    #expect(try outline.ids() == "A B C")
  }

  @Test func aStoreThatHasLetGoHoldsNoSnapshotAndCanBeUsedAgain() throws {
    let store = try sandbox.store()
    try store.defaultUser.tree().import(TreeSource("A(a), B(b)"))
    let outline = try store.defaultUser.tree().outline()
    try outline.expand(["A"])
    try store.releaseResources()
    #expect(try sandbox.connection().integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0)
    #expect(try outline.ids() == "A a B")
    #expect(try outline.toggle("B").changes.inserted == [3..<4])
  }

  @Test func anOldSQLiteIsRefusedByName() {
    let error = refusal { try StoreFile.checkLibrary(version: 3_034_001) }
    #expect(error?.description.contains("3.35 or later, and this system has 3.34") == true)
    #expect(refusal { try StoreFile.checkLibrary(version: 3_035_000) } == nil)
  }

  @Test func aStoreThatAnotherCreatesMeanwhileIsTheOneThatIsFilled() throws {
    try Store.filling(path: sandbox.storePath, options: Store.Options()) { store in
      if try sandbox.contents()["espalier.db"] == nil { _ = try sandbox.tree("A") }
      try store.defaultUser.tree(named: "second").import(TreeSource("B"))
    }
    #expect(try sandbox.store().treeNames() == ["main", "second"])
    #expect(try !sandbox.contents().keys.contains { $0.contains("partial") })
  }

  @Test func aNewerStoreIsRefused() throws {
    _ = try sandbox.store()
    try sandbox.connection().execute("PRAGMA user_version = 999")
    try expectRefusedUntouched(.newerFormat)
  }

  @Test(arguments: [
    "CREATE TABLE node (id)", "PRAGMA application_id = 7",
    "PRAGMA journal_mode = WAL; CREATE TABLE t (v)",
  ])
  func anotherProgramsDatabaseIsRefused(script: String) throws {
    try sandbox.connection().execute(script: script)
    try expectRefusedUntouched(.notAStore)
  }

  @Test func anotherProgramsLogIsNotReplayed() throws {
    let live = try Sandbox()
    let connection = try live.connection()
    try connection.execute(script: "PRAGMA journal_mode = WAL; CREATE TABLE t (v)")
    for name in ["espalier.db", "espalier.db-wal"] {
      try FileManager.default.copyItem(atPath: live.path(name), toPath: sandbox.path(name))
    }
    withExtendedLifetime(connection) {}
    try expectRefusedUntouched(.notAStore)
  }

  @Test(arguments: ["\n", "id,parent\n", String(repeating: "text ", count: 2_000)])
  func aFileThatIsNoDatabaseIsRefused(text: String) throws {
    try sandbox.write("espalier.db", text)
    try expectRefusedUntouched(.notAStore)
  }

  @Test func aStoreIsCreatedOnlyWhenAllowed() throws {
    #expect(refusal { try sandbox.store { $0.createsIfMissing = false } }?.code == .storeNotFound)
    #expect(refusal { try sandbox.store { $0.isReadOnly = true } }?.code == .storeNotFound)
    #expect(refusal { try Store(path: sandbox.folder.path) }?.code == .notAStore)
    #expect(refusal { try Store(path: sandbox.path("no/folder.db")) }?.code == .storage)
    #expect(refusal { try Store(path: ":memory:") }?.code == .invalidInput)
    #expect(try sandbox.contents().isEmpty)
  }

  @Test func aReadOnlyStoreReadsAndNeverWrites() throws {
    _ = try sandbox.tree("A(a)")
    let before = try sandbox.contents()
    do {
      let outline = try sandbox.store { $0.isReadOnly = true }.user(named: "newcomer").tree()
        .outline()
      #expect(try outline.ids() == "A")
      #expect(refusal { try outline.toggle("A") }?.code == .readOnly)
    }
    #expect(try sandbox.contents() == before)
  }

  @Test func aBusyStoreIsReported() throws {
    _ = try sandbox.tree("A(a)")
    let outline = try sandbox.store { $0.busyTimeout = .milliseconds(20) }.defaultUser.tree()
      .outline()
    let writer = try sandbox.connection()
    try writer.write { #expect(refusal { try outline.toggle("A") }?.code == .busy) }
    #expect(try outline.toggle("A").changes.count == 2)
  }

  @Test func aBackupIsWholeAndOverwritesNothing() throws {
    let sandbox = try Sandbox()
    let tree = try sandbox.tree("A(a)")
    let store = try sandbox.store()
    try tree.edit { editor in
      try editor.add("uncommitted", at: .under("A"))
      try store.backUp(to: sandbox.path("copy.db"))
    }
    #expect(try sandbox.contents().keys.filter { $0.hasPrefix("copy") } == ["copy.db"])
    let copy = try Store(path: sandbox.path("copy.db"))
    #expect(try copy.check().isEmpty)
    #expect(try copy.defaultUser.tree().nodes.statistics().nodeCount == 2)
    #expect(refusal { try store.backUp(to: sandbox.path("copy.db")) }?.code == .invalidInput)
    #expect(
      refusal { try store.backUp(to: sandbox.storePath) }?.description.contains("store itself")
        == true)
    #expect(refusal { try store.backUp(to: sandbox.path("no/copy.db")) }?.code == .storage)
  }
}

extension Store {
  /// Opens it as an account would that may not write to it. Root may write anywhere.
  fileprivate static func asGuest(_ path: String, _ options: Options) throws -> Store {
    var file = try StoreFile(path: path, name: path, options: options.storage)
    file.access = .forbidden
    return try Store(file: file)
  }
}

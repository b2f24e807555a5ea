import Espalier
import EspalierEncryption
import TestSupport
import Testing

/// Ana's laptop has brought a tree to a folder, and her phone has joined it. Each sync is a new process's.
@Suite(.serialized)
struct FolderTests {
  private let storage = MemoryStorage()
  private let laptop: UserStore
  private let phone: UserStore

  init() throws {
    laptop = try Store.temporary().user(named: "ana")
    phone = try Store.temporary().user(named: "ana")
  }

  private func start(key: FolderKey? = nil) async throws {
    try await SyncFolder(storage, key: key).create()
    try laptop.tree().import(TreeSource("Apple(Russet), Birch"))
    try laptop.tree().setTitle("Orchard")
    try laptop.tree().startSyncing()
    try laptop.tree().outline().select(["Russet"])
    #expect(try await laptop.sync(with: SyncFolder(storage, key: key)).trees.map(\.uploaded) == [3])
    #expect(try await phone.joinAll(from: SyncFolder(storage, key: key)) == ["main"])
    try await phone.sync(with: SyncFolder(storage, key: key))
  }

  /// Syncs, and returns what that has done to the files.
  @discardableResult
  private func sync(_ user: UserStore) async throws -> [String] {
    storage.calls = []
    #expect(
      try await user.sync(with: SyncFolder(storage)).trees.compactMap(\.refusal?.description) == [])
    return storage.calls.map(\.verb)
  }

  private func joiner() async throws -> UserTree {
    let user = try Store.temporary().user(named: "ana")
    try await user.joinAll(from: SyncFolder(storage))
    try await sync(user)
    return user.tree()
  }

  private func refusal(by user: UserStore, key: FolderKey? = nil) async -> String {
    do { return "\(try await user.sync(with: SyncFolder(storage, key: key)))" } catch {
      return "\(error)"
    }
  }

  @Test func anEditIsOneSmallFileAndAnIdleSyncOpensNone() async throws {
    try await start()
    #expect(try phone.tree().outline().selectedCount() == laptop.tree().outline().selectedCount())
    for user in [laptop, phone] { #expect(try await sync(user) == []) }

    try laptop.tree().edit { try $0.rename("Birch", to: "Beech") }
    #expect(try await sync(laptop).filter { $0 != "get" } == ["put"])
    #expect(storage.calls.allSatisfy { storage.files[$0.name]?.count ?? 0 < 200 })
    #expect(try await sync(phone).allSatisfy { $0 == "get" })
    #expect(try phone.tree().node("Birch")?.name == "Beech")
    for user in [laptop, phone] { #expect(try await sync(user) == []) }
  }

  @Test func itStaysSmallAndACompactionMakesNobodySendAgain() async throws {
    try await start()
    for turn in 0..<40 {
      try laptop.tree().edit { try $0.rename("Birch", to: "name \(turn).") }
      try await sync(laptop)
      #expect(storage.files.count <= 21)
    }
    #expect(storage.holds(["name 0.", "name 39."]) == ["name 39."])
    #expect(try await sync(laptop) == [])
    #expect(try await sync(phone).allSatisfy { $0 == "get" })
    #expect(try phone.tree().node("Birch")?.name == "name 39.")
  }

  @Test func removedTextLeavesAtWhateverStepTheFirstTryIsCutOff() async throws {
    for step in 0... {
      let test = try FolderTests()
      try await test.start()
      try test.laptop.tree().edit { try $0.add("Cox", id: "cox", at: .after("Russet")) }
      try await test.sync(test.laptop)
      try test.laptop.tree().edit { try $0.remove("Apple", recursively: true) }
      test.storage.writesLeft = step
      let isWhole = (try? await test.laptop.sync(with: SyncFolder(test.storage))) != nil
      test.storage.writesLeft = .max
      let cutOff = test.storage.files
      #expect(
        try await ["Apple(Russet, cox), Birch", "Birch"].contains(test.joiner().nodes.notation()))
      // The joiner has finished the work, which the laptop must be able to do alone.
      test.storage.files = cutOff
      try await test.sync(test.laptop)
      #expect(
        test.storage.holds(["Apple", "Russet", "Cox", "cox", "Birch"]) == ["Birch"], "step \(step)")
      #expect(try await test.joiner().nodes.notation() == "Birch")
      if isWhole { return #expect(step > 4) }
    }
  }

  @Test(arguments: ["-b0-", "-l2-", "-l0-", "-h1-"], [false, true])
  func aDamagedFileIsNamedAndThenWrittenAgain(kind: String, isCutOff: Bool) async throws {
    try await start()
    let (name, bytes) = try #require(storage.files.first { $0.key.contains(kind) })
    storage.files[name] = bytes.dropLast() + (isCutOff ? [] : [~bytes[bytes.count - 1]])
    storage.files["notes.txt"] = []
    let folder = SyncFolder(storage)
    let user = try Store.temporary().user(named: "ana")
    _ = try? await user.joinAll(from: folder)
    try await user.sync(with: folder)
    #expect(folder.passedOver.map(\.name) == [name, "notes.txt"])

    try await sync(phone)
    let tree = try await joiner()
    #expect(try tree.nodes.notation() == "Apple(Russet), Birch")
    #expect(try tree.nodes.title() == "Orchard")
    #expect(try tree.outline().selectedCount() == laptop.tree().outline().selectedCount())
    #expect(storage.files.count == 7)
  }

  @Test func anEmptyFolderDeletesNothingAndIsFilledAgain() async throws {
    try await start()
    storage.files = [:]
    #expect(await refusal(by: phone).contains("is no sync folder"))
    #expect(storage.files.isEmpty)
    try await SyncFolder(storage).create()
    try await sync(phone)
    #expect(try await joiner().nodes.notation() == "Apple(Russet), Birch")
  }

  @Test func aDeletedTreeLeavesNothingAndStaysDeleted() async throws {
    try await start()
    let before = storage.files
    #expect(try await laptop.tree().delete(on: SyncFolder(storage)) == .removed)
    #expect(storage.holds(["main", "Orchard", "Russet"]) == [])
    try await sync(laptop)
    storage.files.merge(before) { $1 }
    #expect(try await phone.sync(with: SyncFolder(storage)).trees.map(\.ending) == [.removed])
    #expect(storage.holds(["main", "Orchard", "Russet"]) == [])

    try laptop.tree().import(TreeSource("Apple(Russet), Birch"))
    try laptop.tree().startSyncing()
    try await sync(laptop)
    #expect(try await joiner().outline().selectedCount() == 0)
  }

  @Test func workThatTheDeleterNeverSawIsKept() async throws {
    try await start()
    let before = storage.files
    try phone.tree().edit { try $0.add("Precious") }
    try await sync(phone)
    let late = storage.files
    storage.files = before
    try await laptop.tree().delete(on: SyncFolder(storage))
    storage.files.merge(late) { $1 }
    #expect(try await phone.sync(with: SyncFolder(storage)).trees.map(\.ending) == [.keptAsPlain])
    #expect(try phone.tree().nodes.children(of: nil).last?.name == "Precious")
  }

  @Test func oldFilesThatComeBackAreErasedAgain() async throws {
    try await start()
    let old = storage.files
    try laptop.tree().edit { try $0.remove("Apple", recursively: true) }
    for user in [laptop, phone] { try await sync(user) }
    storage.files = storage.files.filter { !$0.key.contains("-b0-") }.merging(old) { $1 }
    try await sync(phone)
    #expect(storage.holds(["Russet", "Birch"]) == ["Birch"])

    try laptop.tree().outline().select(["Birch"])
    try await sync(laptop)
    try await laptop.tree().delete(on: SyncFolder(storage))
    try await sync(laptop)
    storage.files.merge(old) { $1 }
    try await sync(laptop)
    #expect(storage.holds(["Russet", "Birch"]) == [])
  }

  @Test func itIsOneUsersAndHasNoRoles() async throws {
    try await start()
    #expect(
      await refusal(by: phone.store.user(named: "bo")).contains(#"belongs to the user "ana""#))
    await #expect(throws: EspalierError.self) {
      try await laptop.tree().invite(as: .reader, on: SyncFolder(storage))
    }
  }

  @Test func aKeyHidesEverythingAndNoOtherGetsIn() async throws {
    let key = try FolderKey()
    try await start(key: key)
    #expect(try phone.tree().nodes.notation() == "Apple(Russet), Birch")
    #expect(storage.holds(["ana", "main", "Orchard", "Russet"]) == [])
    #expect(await refusal(by: phone).contains("is encrypted"))
    #expect(try await refusal(by: phone, key: FolderKey()).contains("wrong key"))

    let other = MemoryStorage()
    try await SyncFolder(other, key: FolderKey()).create()
    storage.files.merge(other.files) { $1 }
    #expect(await refusal(by: phone, key: key).contains("not with the same key"))
  }

  /// The page on the format has these. They were worked out with another library than either platform's.
  @Test func aSealedFolderHasTheBytesOfTheTestVectors() async throws {
    let key = try FolderKey(text: " ESPK_" + String(hexOf: 0..<32) + "\n")
    try await SyncFolder(storage, key: key).create()
    try await laptop.sync(with: SyncFolder(storage, key: key))
    #expect(storage.files.keys.contains { $0.hasSuffix("-8cc8c5cea4d20b8a") })
    #expect(
      storage.files["4804be8c2ce080a5-u0-50cd8ae831a1abe7c3a2a908058961ca-52"].map {
        String(hexOf: $0)
      }
        == "4e12939b49728a36f3e85adc54ae75d2e0e069440ac790d4ec2d6d3f58c6189b99ac7a094d8546fec698903c7aa315fbbafac2ed"
    )
  }

  @Test func aLiveSyncFollowsTheFolder() async throws {
    try await start()
    var folder = SyncFolder(storage)
    folder.pollInterval = .milliseconds(20)
    await withThrowingTaskGroup { [folder, laptop, phone] group in
      group.addTask { try await laptop.keepInSync(with: folder) }
      group.addTask { () async throws -> Never in
        try laptop.tree().edit { try $0.remove("Apple", recursively: true) }
        try await phone.keepInSync(with: folder) { _ in
          if try phone.tree().nodes.notation() == "Birch" { throw MemoryStorage.Failure() }
        }
      }
      await #expect(throws: MemoryStorage.Failure.self) { try await group.next() }
      group.cancelAll()
    }
  }
}

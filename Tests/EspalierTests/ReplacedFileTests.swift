import Espalier
import EspalierSQLite
import Foundation
import TestSupport
import Testing

/// A synced folder, `mv` or `cp` puts another store at the path of one that is open.
struct ReplacedFileTests {
  enum Way: CaseIterable { case rename, overwrite, removeAndCreate }

  private let sandbox: Sandbox
  private let incoming: Data

  /// Both stores have the same size.
  init() throws {
    sandbox = try Sandbox()
    _ = try sandbox.tree("A(a), B")
    let other = try Sandbox()
    _ = try other.tree("X(x), Y")
    incoming = try Data(contentsOf: URL(filePath: other.storePath))
  }

  /// Another process does it, since closing a descriptor here would drop the store's locks.
  private func replace(by way: Way) throws {
    try incoming.write(to: URL(filePath: sandbox.path("incoming")))
    let script =
      switch way {
      case .rename: "mv incoming espalier.db"
      case .overwrite: "cp incoming espalier.db; rm incoming"
      case .removeAndCreate: "rm espalier.db; cp incoming espalier.db; rm incoming"
      }
    try run(script)
  }

  private func run(_ script: String) throws {
    let process = try ChildProcess("set -e; cd '\(sandbox.folder.path)'; \(script)")
    try #require(process.terminationStatus == 0)
  }

  private func edited() throws -> Store {
    let store = try sandbox.store()
    try store.user(named: "ana").tree().add("C")
    return store
  }

  private func expectNewFileIsUntouched() throws {
    let files = try sandbox.contents()
    #expect(files["espalier.db"] == incoming)
    #expect(files["espalier.db-wal"] == nil)
    #expect(try sandbox.store().defaultUser.tree().nodes.notation() == "X(x), Y")
  }

  @Test(arguments: Way.allCases)
  func everyCallSaysWhatHappened(way: Way) throws {
    let store = try edited()
    let tree = store.user(named: "ana").tree()
    let outline = try tree.outline()
    try outline.toggle("A")
    try replace(by: way)
    let calls: [() throws -> Void] = [
      { try outline.toggle("A") }, { try tree.add("D") }, { _ = try tree.nodes.statistics() },
      { try store.close() },
    ]
    for call in calls {
      #expect(refusal(call)?.description.contains("was replaced while it was open") == true)
    }
    try expectNewFileIsUntouched()
  }

  @Test(arguments: Way.allCases)
  func aStoreThatOnlyClosesLeavesTheNewFileAlone(way: Way) throws {
    do {
      let store = try edited()
      try withExtendedLifetime(store) { try replace(by: way) }
    }
    try expectNewFileIsUntouched()
  }

  @Test(arguments: Way.allCases)
  func theNewFileOpensBesideAStoreThatHasNotNoticed(way: Way) throws {
    let old = try edited()
    try replace(by: way)
    let new = try sandbox.store()
    #expect(try new.defaultUser.tree().nodes.notation() == "X(x), Y")
    try new.user(named: "ana").tree().add("Z")
    #expect(refusal(old.close)?.code == .storage)
    try new.close()
    #expect(try sandbox.store().defaultUser.tree().nodes.notation() == "X(x), Y, Z")
  }

  @Test func theChangesThatOnlyTheLogHeldAreKept() throws {
    let store = try edited()
    try replace(by: .rename)
    let kept = sandbox.path("espalier.db.replaced-1")
    #expect(refusal(store.treeNames)?.description.hasSuffix("espalier.db.replaced-1") == true)
    #expect(try Store(path: kept).defaultUser.tree().nodes.notation() == "A(a), B, C")
  }

  @Test func aFileThatDiffersOnlyFarFromItsStartIsNoticed() throws {
    let store = try edited()
    try run(
      "cp espalier.db new; printf x | dd of=new bs=1 seek=100000 conv=notrunc; cp new espalier.db")
    #expect(refusal(store.close)?.description.contains("was replaced") == true)
    try run("cmp new espalier.db")
  }

  @Test func aNewTimeAndOthersCheckpointsAreNoReplacement() throws {
    let store = try edited()
    let tree = store.user(named: "ana").tree()
    for (number, mode) in ["PASSIVE", "TRUNCATE", "RESTART", "PASSIVE"].enumerated() {
      try run("touch -t 200\(number)01010000 espalier.db")
      try tree.add("\(number)")
      try sandbox.connection().execute(script: "PRAGMA wal_checkpoint(\(mode))")
    }
    try store.suspend()
    try sandbox.store().user(named: "bo").tree().add("E")
    try store.resume()
    #expect(try tree.nodes.notation() == "A(a), B, C, 0, 1, 2, 3, E")
  }
}

import Espalier
import Foundation
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(2)))
struct WatchingTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree("A(a), B(b)")
  }

  func logSize() throws -> Int {
    try FileManager.default.attributesOfItem(atPath: sandbox.storePath + "-wal")[.size] as? Int ?? 0
  }

  /// Commits until the log has grown long and then started again, which a stuck pin would prevent.
  func commitUntilTheLogRestarts(as user: String) throws {
    let writer = try sandbox.store().user(named: user).tree().outline()
    var longest = 0
    var toggles = 0
    while try logSize() >= longest {
      longest = try logSize()
      toggles += 1
      try #require(toggles < 40_000)
      try writer.toggle("A")
    }
    try writer.expand(["A"])
  }

  @Test func aCommitElsewhereIsSignalledButChangesNoRows() async throws {
    let outline = try tree.outline()
    var signals = outline.refreshSignals().makeAsyncIterator()
    try sandbox.store().defaultUser.tree().outline().expand(["B"])
    await signals.next()
    #expect(try outline.ids() == "A B")
    #expect(try outline.refresh().inserted == [2..<3])
  }

  @Test func theStreamEndsWithItsOutline() async throws {
    var signals = try tree.outline().refreshSignals().makeAsyncIterator()
    #expect(await signals.next() == nil)
  }

  @Test func anIdleOutlineLetsTheLogRestartAndKeepsItsRows() throws {
    let idle = try tree.outline()
    try commitUntilTheLogRestarts(as: "other")
    #expect(try idle.ids() == "A B")
    #expect(try idle.toggle("B").changes.removed == [])
  }

  @Test func anOverdueOutlineKeepsItsCountAndThenReplacesItsRows() throws {
    let overdue = try tree.outline()
    try commitUntilTheLogRestarts(as: "default")
    #expect(overdue.count == 2)
    #expect(refusal { try overdue.rows(in: 0...) }?.code == .outlineExpired)
    let changes = try overdue.refresh()
    #expect(changes.removed == [0..<2])
    #expect(changes.inserted == [0..<3])
    #expect(try overdue.ids() == "A a B")
  }
}

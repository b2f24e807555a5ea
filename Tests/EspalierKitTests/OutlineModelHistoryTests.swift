import Espalier
import EspalierKit
import Observation
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(3)))
struct OutlineModelHistoryTests {
  let sandbox: Sandbox
  let tree: UserTree

  init() throws {
    sandbox = try Sandbox()
    tree = try sandbox.store { $0.busyTimeout = .milliseconds(20) }.user(named: "ana").tree()
    try sandbox.store().defaultUser.tree().import(TreeSource("A(a, b), B(c)"))
  }

  @Test(arguments: [false, true])
  func itRestoresUndoesRedoesAndPurges(isSynced: Bool) async throws {
    if isSynced { try tree.startSyncing() }
    let model = try OutlineModel(tree)
    #expect(model.stepToUndo == nil)
    model.edit { try $0.remove("A", recursively: true) }
    model.edit { try $0.remove("c") }
    model.restore("A")
    await model.settle()
    #expect(model.trash.map(\.id) == ["c"])
    #expect(model.history(of: "A").map(\.kind) == [.restored, .removed, .added])
    model.undoStep()
    await model.settle()
    #expect(model.rows.map(\.id) == ["B"])
    model.undoStep(try #require(model.stepToRedo).number)
    model.purge("a")
    model.emptyTrash()
    await model.settle()
    #expect(try tree.nodes.notation() == "A(b), B")
    #expect(model.trash == [])
    #expect(model.stepToRedo == nil)
    #expect(!model.hasError)
  }

  @Test(arguments: [nil, "A"] as [NodeID?])
  func itTellsItsObserversOfAnotherConnectionsRemoval(root: NodeID?) async throws {
    let model = try OutlineModel(tree, root: root)
    let other = try sandbox.store().user(named: "ana").tree()
    try await expectTelling(of: model.trash) { try other.edit { try $0.remove("c") } }
    #expect(model.trash.map(\.name) == ["c"])
    #expect(model.stepToUndo == model.trash.first?.step)
    try await expectTelling(of: model.stepToUndo) { try other.nodes.emptyTrash() }
    #expect(model.stepToUndo == nil)
  }

  @Test func aRestoreWaitsForAWriterAndARefusalIsState() async throws {
    try tree.edit { try $0.remove("c") }
    let model = try OutlineModel(tree)
    let rival = try sandbox.connection()
    try rival.execute("BEGIN IMMEDIATE")
    model.restore("c")
    model.restore("nothing")
    #expect(model.trash.count == 1)
    try rival.execute("ROLLBACK")
    await model.settle()
    #expect(model.trash == [])
    #expect((model.error as? EspalierError)?.code == .nodeNotFound)
  }

  /// Returns once an observer of what `read` reads has been told of `change`.
  private func expectTelling<Value>(of read: @autoclosure () -> Value, _ change: () throws -> Void)
    async throws
  {
    let isTold = Locked(false)
    withObservationTracking {
      _ = read()
    } onChange: {
      isTold.withLock { $0 = true }
    }
    try change()
    try await eventually { isTold.withLock { $0 } }
  }
}

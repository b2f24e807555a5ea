import EspalierBase
import TestSupport
import Testing

@testable import Espalier

/// The rules that a sync of marks and a sync of a tree share.
struct ExchangeTests {
  /// Carries messages to a store, and notes their sizes.
  private final class Channel: TreeSyncTransport {
    let peer: Store
    let batchSize: Int
    /// The most changes that it takes in one request.
    let capacity: Int
    let sizes: Locked<[Int]> = Locked([])

    init(to peer: Store, batchSize: Int = .max, capacity: Int = .max) {
      self.peer = peer
      self.batchSize = batchSize
      self.capacity = capacity
    }

    func response(to request: SyncRequest) throws -> SyncResponse {
      try admit(request.changes.count)
      let response = try peer.database.answer(request)
      sizes.withLock { $0 += [request.changes.count, response.changes.count] }
      return response
    }

    func response(to request: TreeRequest) throws -> TreeResponse {
      try admit(request.changes?.count ?? 0)
      let response = try peer.database.answer(request)
      sizes.withLock { $0 += [request.changes?.count ?? 0, response.changes?.count ?? 0] }
      return response
    }

    private func admit(_ count: Int) throws {
      if count > capacity { throw EspalierError(.batchTooLarge, "too large") }
    }
  }

  private let both: Devices
  private let ids: [NodeID] = ["a", "b", "c", "d", "e"]

  init() throws {
    both = try Devices("a, b, c, d, e")
  }

  private func scope(batchSize: Int = .max) throws -> SyncScope {
    try SyncScope(
      database: both.stores[0].database, user: "default", peer: "q", batchSize: batchSize)
  }

  private func markAndRename(_ ids: some Sequence<NodeID>, in tree: UserTree) throws {
    for id in ids {
      try tree.outline().select([id])
      try tree.rename(id, to: "Renamed")
    }
  }

  /// Takes one round.
  private func advance(_ marks: inout MarkDialogue, _ tree: inout TreeDialogue) throws {
    let peer = both.stores[1].database
    try marks.receive(peer.answer(#require(marks.request)))
    try tree.receive(peer.answer(#require(tree.request)))
  }

  @Test func anOvertakenSyncDropsItsResponseAndResumes() async throws {
    try markAndRename(["a"], in: both.q)
    var marks = try MarkDialogue(scope())
    var tree = try TreeDialogue(TreeSyncSummary(tree: "main"), scope: scope())
    try await both.stores[0].defaultUser.sync(through: both.stores[1], peer: "q")
    try markAndRename(["b"], in: both.q)

    try advance(&marks, &tree)
    #expect(try both.p.outline().selectedCount() == 1)
    #expect(try both.p.node("b")?.name == "b")

    try advance(&marks, &tree)
    // A selection is two marks: one for the node, and one for what is below it.
    #expect(marks.summary.received == 2)
    #expect(tree.summary.received == 1)
    #expect(try both.p.outline().selectedCount() == 2)
    #expect(try both.p.node("b")?.name == "Renamed")
  }

  @Test func aSyncThatIsCutOffDoesNotSendThePeersChangesBack() throws {
    try markAndRename(ids, in: both.q)
    var marks = try MarkDialogue(scope(batchSize: 2))
    var tree = try TreeDialogue(TreeSyncSummary(tree: "main"), scope: scope(batchSize: 2))
    try advance(&marks, &tree)
    #expect(marks.summary.received == 2)
    // The other of the two is the author's name.
    #expect(tree.summary.received == 1)

    let state = try StoreLook(of: scope(), since: StoreLook.Extent(), naming: [], doubting: [])
    #expect(!state.hasUnsentMarks)
    #expect(state.trees.map(\.hasUnsent) == [false])
    #expect(try MarkDialogue(scope()).request?.changes == [])
  }

  @Test func aMarkThatIsTooLargeHoldsUpNothingElse() async throws {
    try await both.stores[0].defaultUser.sync(through: both.stores[1], peer: "q")
    try both.p.outline().select(["a"])
    try markAndRename(["b"], in: both.q)
    let channel = Channel(to: both.stores[1], capacity: 0)
    let error = await #expect(throws: EspalierError.self) {
      try await both.stores[0].defaultUser.sync(through: channel, peer: "q")
    }
    #expect(error?.code == .batchTooLarge)
    #expect(try both.p.outline().selectedCount() == 2)
    #expect(try both.p.node("b")?.name == "Renamed")
  }

  @Test func anEditThatIsTooLargeHoldsUpNothingElse() async throws {
    try await both.stores[0].defaultUser.sync(through: both.stores[1], peer: "q")
    try both.p.rename("a", to: "Large")
    try both.q.rename("b", to: "Renamed")
    let channel = Channel(to: both.stores[1], capacity: 0)
    let summary = try await both.stores[0].defaultUser.sync(through: channel, peer: "q")
    #expect(summary.trees.map(\.reason) == [.quota])
    #expect(try both.p.node("b")?.name == "Renamed")
  }

  @Test func aSyncKeepsToItsTransportsBatchSize() async throws {
    try markAndRename(ids, in: both.p)
    try markAndRename(ids, in: both.q)
    try both.p.outline().deselect(ids)
    let channel = Channel(to: both.stores[1], batchSize: 2)
    let summary = try await both.stores[0].defaultUser.sync(through: channel, peer: "q")
    #expect(summary.sent == 10)
    #expect(summary.trees.map(\.received) == [5])
    #expect(channel.sizes.withLock { $0.max() } == 2)
  }

  @Test func aJoinKeepsToItsTransportsBatchSize() async throws {
    try markAndRename(ids, in: both.q)
    let channel = Channel(to: both.stores[1], batchSize: 2)
    try await both.p.join(through: channel, peer: "q")
    #expect(try both.p.nodes.descendants(of: nil) == both.q.nodes.descendants(of: nil))
    #expect(channel.sizes.withLock { $0.max() } == 2)
  }
}

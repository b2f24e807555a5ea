#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// The way to a hub's one writer. Its queue guards the relay.
  final class Writers: Sendable {
    let marks: Committer<SyncRequest, SyncResponse>
    let trees: Committer<TreeRequest, TreeResponse>

    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Committer")
    private let follower: any Follower
    private nonisolated(unsafe) let relay: Relay

    /// Starts the writer, and has `hear` told what it and other programs write, other than its own pushes of marks.
    init(
      storage: any HubStorage, limits: HubLimits, metrics: Metrics,
      hear: @escaping @Sendable (HubNews) -> Void
    ) throws {
      nonisolated(unsafe) let relay = try Relay(
        storage: storage, markLimit: limits.marks, treeLimit: limits.trees,
        treeByteLimit: limits.treeBytes)
      self.relay = relay
      relay.didChange = { hear(.changed($0)) }
      marks = Committer(on: queue, metrics: metrics) { try relay.answer($0, tokenHashes: $1) }
      trees = Committer(on: queue, metrics: metrics) { try relay.answer($0, tokenHashes: $1) }
      follower = relay.follow(on: queue) { [queue] news in
        if news == .anything { queue.async { relay.forgetCounts() } }
        hear(news)
      }
    }

    /// Runs a request's own commit, in its turn.
    func perform(for exchange: HTTPExchange, _ work: @escaping @Sendable (Relay) throws -> Void) {
      queue.async { [self] in exchange.refusingOnError { try work(relay) } }
    }

    func close() {
      follower.stop()
      queue.sync {}
    }
  }
#endif

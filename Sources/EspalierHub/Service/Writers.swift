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

    /// Starts the writer, and has `hear` told what other programs write.
    init(
      storage: any HubStorage, limits: HubLimits, metrics: Metrics,
      hear: @escaping @Sendable (HubNews) -> Void
    ) throws {
      nonisolated(unsafe) let relay = try Relay(
        storage: storage, markLimit: limits.marks, treeLimit: limits.trees,
        treeByteLimit: limits.treeBytes)
      marks = Committer(on: queue, metrics: metrics) { try relay.answer($0, tokenHashes: $1) }
      trees = Committer(on: queue, metrics: metrics) { try relay.answer($0, tokenHashes: $1) }
      follower = relay.follow(on: queue) { [queue] news in
        if news == .anything { queue.async { relay.forgetCounts() } }
        hear(news)
      }
    }

    func close() {
      follower.stop()
      queue.sync {}
    }
  }
#endif

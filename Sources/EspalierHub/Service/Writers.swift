#if Hub
  import EspalierHubCore
  import Espalier
  import Foundation

  /// The way to a hub's one writer. Its queue guards the relay.
  final class Writers: @unchecked Sendable {
    let marks: Committer<SyncRequest, SyncResponse>
    let trees: Committer<TreeRequest, TreeResponse>

    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Committer")
    private let relay: Relay

    init(relay: Relay) {
      self.relay = relay
      (marks, trees) = (
        Committer(on: queue, answer: relay.answer), Committer(on: queue, answer: relay.answer)
      )
    }

    /// Passes on whether another program has written to the store since the last call.
    func checkForOthers(_ completion: @escaping @Sendable (Bool) -> Void) {
      // If the store can't be read, those who look into it next will meet the error and report it.
      queue.async { completion((try? self.relay.hasOtherCommits()) ?? true) }
    }

    func drain() {
      queue.sync {}
    }
  }
#endif

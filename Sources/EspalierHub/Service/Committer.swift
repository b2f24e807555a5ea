#if Hub
  import EspalierHubCore
  import Espalier
  import Foundation

  /// Stores pushes in groups: those that arrive during one commit share the next. Its lock
  /// guards those that wait, and its queue the relay.
  final class Committer: @unchecked Sendable {
    typealias Completion = @Sendable (Result<SyncResponse, any Error>) -> Void

    /// Past this many changes a group is closed, so that small pushes don't wait for many large ones.
    private static let groupSize: Int = 2_000

    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Committer")

    private let relay: Relay
    private let lock: NSLock = NSLock()
    private var pending: [(request: SyncRequest, completion: Completion)] = []

    init(relay: Relay) {
      self.relay = relay
    }

    /// Completes once the request's changes are durable, or refused.
    func submit(_ request: SyncRequest, completion: @escaping Completion) {
      let isFirst = lock.withLock {
        pending.append((request, completion))
        return pending.count == 1
      }
      if isFirst { queue.async { self.commitPending() } }
    }

    /// Passes on whether another program has written to the store since the last call.
    func checkForOtherWriters(_ completion: @escaping @Sendable (Bool) -> Void) {
      // If the store can't be read, those who look into it next will meet the error and report it.
      queue.async { completion((try? self.relay.hasOtherCommits()) ?? true) }
    }

    func drain() {
      queue.sync {}
    }

    private func commitPending() {
      var rest = lock.withLock {
        defer { pending = [] }
        return pending.sorted { $0.request.changes.count < $1.request.changes.count }[...]
      }
      while !rest.isEmpty {
        var size = 0
        let count = rest.prefix { push in
          size += push.request.changes.count
          return size <= Self.groupSize
        }.count
        let group = rest.prefix(max(count, 1))
        do {
          for (push, result) in zip(group, try relay.answer(group.map(\.request))) {
            push.completion(result.mapError { $0 })
          }
          rest = rest.dropFirst(group.count)
        } catch {
          // The rest would meet the same lock or the same full disk, each after its own wait.
          for push in rest { push.completion(.failure(error)) }
          return
        }
      }
    }
  }
#endif

#if Hub
  import EspalierHubCore
  import Espalier
  import Foundation

  /// Stores pushes in groups: those that arrive during one commit share the next. Its lock
  /// guards those that wait. All committers of a hub share one queue, which guards the relay.
  final class Committer<Request: Sendable, Response>: @unchecked Sendable {
    typealias Completion = @Sendable (Result<Response, any Error>) -> Void

    /// Past this many changes a group is closed, so that small pushes don't wait for many large ones.
    private static var groupSize: Int { 2_000 }

    private let queue: DispatchQueue
    private let answer: ([Request]) throws -> [Result<Response, EspalierError>]
    private let lock: NSLock = NSLock()
    private var pending: [(request: Request, size: Int, completion: Completion)] = []

    init(
      on queue: DispatchQueue,
      answer: @escaping ([Request]) throws -> [Result<Response, EspalierError>]
    ) {
      (self.queue, self.answer) = (queue, answer)
    }

    /// Completes once the request's changes are durable, or refused.
    func submit(_ request: Request, size: Int, completion: @escaping Completion) {
      let isFirst = lock.withLock {
        pending.append((request, size, completion))
        return pending.count == 1
      }
      if isFirst { queue.async { self.commitPending() } }
    }

    private func commitPending() {
      var rest = lock.withLock {
        defer { pending = [] }
        return pending.sorted { $0.size < $1.size }[...]
      }
      while !rest.isEmpty {
        var size = 0
        let count = rest.prefix { push in
          size += push.size
          return size <= Self.groupSize
        }.count
        let group = rest.prefix(max(count, 1))
        do {
          for (push, result) in zip(group, try answer(group.map(\.request))) {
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

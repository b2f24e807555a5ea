#if Hub
  import Espalier
  import Foundation

  /// Stores pushes in groups: those that arrive during one commit share the next.
  struct Committer<Request: Sendable, Response>: Sendable {
    typealias Completion = @Sendable (Result<Response, any Error>) -> Void
    typealias Answer =
      @Sendable (_ requests: [Request], _ tokenHashes: [String]) throws -> [Result<
        Response, EspalierError
      >]
    private typealias Push = (
      request: Request, tokenHash: String, size: Int, completion: Completion
    )

    /// The number of changes that closes a group, so that small pushes don't wait for many large ones.
    private static var groupSize: Int { 2_000 }

    private let pushes: Batcher<Push>

    init(on queue: DispatchQueue, metrics: Metrics, answer: @escaping Answer) {
      pushes = Batcher(on: queue) { Self.commit($0, metrics: metrics, answer: answer) }
    }

    /// Queues a push, and calls `completion` once its changes are durable or refused.
    func submit(
      _ request: Request, of caller: Gatekeeper.Caller, size: Int, completion: @escaping Completion
    ) {
      pushes.submit([(request, caller.tokenHash, size, completion)])
    }

    private static func commit(_ pushes: [Push], metrics: Metrics, answer: Answer) {
      var rest = pushes.sorted { $0.size < $1.size }[...]
      while !rest.isEmpty {
        let group = rest.prefix(weighing: groupSize) { $0.size }
        let start = ContinuousClock.now
        do {
          let results = try answer(group.map(\.request), group.map(\.tokenHash))
          metrics.add(commit: start.duration(to: .now))
          for (push, result) in zip(group, results) { push.completion(result.mapError { $0 }) }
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

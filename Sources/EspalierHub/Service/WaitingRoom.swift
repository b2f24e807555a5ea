#if Hub
  import EspalierHTTP
  import Foundation

  /// The requests that are waiting for their user's log to change. Its lock guards all its state.
  final class WaitingRoom: @unchecked Sendable {
    struct Waiter {
      let exchange: HTTPExchange
      let user: UserName
      let tokenHash: String
      let cursor: String
      let deadline: ContinuousClock.Instant

      func finish(at end: String) {
        exchange.respond(HTTPResponse(json: HubAPI.LogEnd(cursor: end, changed: end != cursor)))
      }
    }

    private let lock: NSLock = NSLock()
    private var waiters: [UserName: [Waiter]] = [:]
    private var isClosed: Bool = false

    var all: [Waiter] { lock.withLock { waiters.values.flatMap { $0 } } }

    func add(_ waiter: Waiter) throws {
      try lock.withLock {
        guard !isClosed else { throw HTTPError.stopping }
        waiters[waiter.user, default: []].append(waiter)
      }
    }

    /// Answers those of a user's requests whose cursor is not the log's end.
    func announce(end: String, to user: UserName) {
      for waiter in lock.withLock({ remove(of: user) { $0.cursor != end } }) {
        waiter.finish(at: end)
      }
    }

    /// Answers those whose time is up, and forgets those that have had another answer.
    func sweep() {
      let now: ContinuousClock.Instant = .now
      let isOver: (Waiter) -> Bool = { $0.deadline <= now || $0.exchange.isAnswered }
      let over = lock.withLock {
        waiters.filter { $0.value.contains(where: isOver) }.keys.flatMap {
          remove(of: $0, where: isOver)
        }
      }
      for waiter in over { waiter.finish(at: waiter.cursor) }
    }

    func close() {
      lock.withLock { isClosed = true }
      for waiter in all { waiter.exchange.respond(HTTPError.stopping.response) }
    }

    private func remove(of user: UserName, where isOver: (Waiter) -> Bool) -> [Waiter] {
      guard var list = waiters.removeValue(forKey: user) else { return [] }
      let start = list.partition(by: isOver)
      if start > 0 { waiters[user] = Array(list[..<start]) }
      return Array(list[start...])
    }
  }
#endif

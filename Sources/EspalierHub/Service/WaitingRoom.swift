#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// The requests that are waiting. They hold no thread and no connection to the storage.
  final class WaitingRoom: Sendable {
    private struct State {
      var waiters: [ObjectIdentifier: Waiter] = [:]
      var audiences: [Topic: Set<ObjectIdentifier>] = [:]
      /// What each user's requests hold in memory.
      var bytes: [ExactText: Int] = [:]
      var isClosed: Bool = false

      func audience(of topic: Topic) -> [Waiter] {
        audiences[topic]?.compactMap { waiters[$0] } ?? []
      }
    }

    private let bytesPerUser: Int
    private let state: Locked<State> = Locked(State())
    private let checks: WaitChecker

    init(storage: any HubStorage, limits: HubLimits) {
      bytesPerUser = limits.requestBytes / 4
      checks = WaitChecker(storage: storage)
    }

    var count: Int { all.count { !$0.exchange.isAnswered } }

    private var all: [Waiter] { state.withLock { Array($0.waiters.values) } }

    /// Adds a waiter, and only then has the storage read, so that no commit or revocation falls between the two.
    func admit(_ waiter: Waiter) throws {
      let seat = waiter.exchange.seat
      guard seat.mayStay else { throw HTTPError.pastShare(of: seat.share) }
      let id = ObjectIdentifier(waiter)
      let topic = waiter.topic
      try state.withLock { state in
        guard !state.isClosed else { throw HTTPError.stopping }
        guard state.bytes[waiter.caller.user, default: 0] < bytesPerUser else {
          throw HTTPError(
            429, "tooManyRequests", "one user's waits may have \(bytesPerUser) bytes in all",
            retryAfter: 5)
        }
        if waiter.bytes > 0 { state.bytes[waiter.caller.user, default: 0] += waiter.bytes }
        state.waiters[id] = waiter
        state.audiences[topic, default: []].insert(id)
      }
      waiter.exchange.endIfAbandoned()
      checks.submit([waiter])
    }

    /// Answers those of a user's requests whose cursor is not the log's end. The first few need no read.
    /// The rest take their turns, since the writer that calls this has others' pushes to store.
    func announce(end: String, to user: ExactText) {
      let behind = state.withLock { $0.audience(of: Topic(of: user.text)) }.filter {
        $0.caller.user == user && $0.cursor != end && !$0.exchange.isAnswered
      }
      let first = behind[...].prefix(weighing: WaitChecker.weightPerTurn, by: \.weight)
      for waiter in first { waiter.finish(at: end) }
      checks.submit(behind.dropFirst(first.count))
    }

    func hear(_ news: HubNews) {
      guard case .changed(let topics) = news else { return checks.submit(all) }
      checks.submit(state.withLock { topics.flatMap($0.audience) })
    }

    /// Has the waiters whose time is up answered, and forgets those that have had an answer.
    func sweep() {
      let now = ContinuousClock.now
      var over: [Waiter] = []
      for waiter in all {
        if waiter.exchange.isAnswered {
          remove(waiter)
        } else if waiter.deadline <= now {
          over.append(waiter)
        }
      }
      checks.submit(over)
    }

    func close() {
      state.withLock { $0.isClosed = true }
      for waiter in all { waiter.exchange.respond(HTTPError.stopping.response) }
    }

    func drain() {
      checks.drain()
    }

    private func remove(_ waiter: Waiter) {
      let id = ObjectIdentifier(waiter)
      let topic = waiter.topic
      state.withLock { state in
        state.waiters[id] = nil
        let bytesLeft = state.bytes[waiter.caller.user, default: 0] - waiter.bytes
        state.bytes[waiter.caller.user] = bytesLeft > 0 ? bytesLeft : nil
        state.audiences[topic]?.remove(id)
        if state.audiences[topic]?.isEmpty == true { state.audiences[topic] = nil }
      }
    }
  }
#endif

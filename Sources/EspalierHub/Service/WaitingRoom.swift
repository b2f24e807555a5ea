#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// The requests that are waiting. They hold no thread and no connection to the storage.
  final class WaitingRoom: Sendable {
    private struct State {
      var waiters: [ObjectIdentifier: Waiter] = [:]
      var audiences: [Topic: Set<ObjectIdentifier>] = [:]
      var isClosed: Bool = false

      func audience(of topic: Topic) -> [Waiter] {
        audiences[topic]?.compactMap { waiters[$0] } ?? []
      }
    }

    /// How many logs one look at the storage takes in.
    private static let logsPerCheck: Int = 1_000

    private let state: Locked<State> = Locked(State())
    private let checks: Batcher<Waiter>

    init(storage: any HubStorage) {
      checks = Batcher(on: DispatchQueue(label: "Hub.Waits")) { Self.check($0, in: storage) }
    }

    var count: Int { all.count { !$0.exchange.isAnswered } }

    private var all: [Waiter] { state.withLock { Array($0.waiters.values) } }

    /// It joins before the storage is read, so that no commit or revocation falls between the two.
    func admit(_ waiter: Waiter) throws {
      let (id, topics) = (ObjectIdentifier(waiter), waiter.topics)
      try state.withLock { state in
        guard !state.isClosed else { throw HTTPError.stopping }
        state.waiters[id] = waiter
        for topic in topics { state.audiences[topic, default: []].insert(id) }
      }
      waiter.exchange.endIfAbandoned()
      checks.submit([waiter])
    }

    /// Answers those of a user's requests whose cursor is not the log's end, without a read.
    func announce(end: String, to user: UserName) {
      for waiter in state.withLock({ $0.audience(of: Topic(marksOf: user.text)) })
      where waiter.caller.user == user && waiter.cursor != end && !waiter.exchange.isAnswered {
        waiter.finish(at: end)
      }
    }

    func hear(_ news: HubNews) {
      guard case .changed(let topics) = news else { return checks.submit(all) }
      checks.submit(state.withLock { topics.flatMap($0.audience) })
    }

    /// Has those whose time is up answered, and forgets those that have had an answer.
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
      let (id, topics) = (ObjectIdentifier(waiter), waiter.topics)
      state.withLock { state in
        state.waiters[id] = nil
        for topic in topics {
          state.audiences[topic]?.remove(id)
          if state.audiences[topic]?.isEmpty == true { state.audiences[topic] = nil }
        }
      }
    }

    private static func check(_ waiters: [Waiter], in storage: any HubStorage) {
      var seen: Set<ObjectIdentifier> = []
      var rest = waiters.filter {
        seen.insert(ObjectIdentifier($0)).inserted && !$0.exchange.isAnswered
      }[...]
      do {
        while !rest.isEmpty {
          let group = rest.prefix(weighing: logsPerCheck) { 1 + $0.trees.count }
          try Waiter.check(Array(group), in: storage)
          rest = rest.dropFirst(group.count)
        }
      } catch {
        for waiter in rest { waiter.exchange.refuse(for: error) }
      }
    }
  }
#endif

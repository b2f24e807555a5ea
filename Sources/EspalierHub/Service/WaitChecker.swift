#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// Looks in the storage for what waits have to hear. Each user's waits stand in a line of their own,
  /// and a turn takes a few from every line, so that one user's many waits hold up nobody else's.
  final class WaitChecker: Sendable {
    private struct State {
      var lines: [ExactText: ArraySlice<Waiter>] = [:]
      /// The waiters that stand in a line.
      var queued: Set<ObjectIdentifier> = []
      var isRunning: Bool = false
    }

    /// How much one user's waits may cost in a turn.
    static let weightPerTurn: Int = 100
    /// How much one look at the storage takes in.
    private static let weightPerCheck: Int = 1_000

    private let storage: any HubStorage
    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Waits")
    private let state: Locked<State> = Locked(State())

    init(storage: any HubStorage) {
      self.storage = storage
    }

    func submit(_ waiters: some Collection<Waiter>) {
      guard !waiters.isEmpty else { return }
      let wasRunning = state.withLock { state in
        for waiter in waiters where state.queued.insert(ObjectIdentifier(waiter)).inserted {
          state.lines[waiter.caller.user, default: []].append(waiter)
        }
        defer { state.isRunning = true }
        return state.isRunning
      }
      guard !wasRunning else { return }
      queue.async { [self] in
        while let turn = nextTurn() { check(turn) }
      }
    }

    func drain() {
      queue.sync {}
    }

    private func nextTurn() -> [Waiter]? {
      state.withLock { state in
        var turn: [Waiter] = []
        for (user, line) in state.lines {
          let front = line.prefix(weighing: Self.weightPerTurn, by: \.weight)
          turn += front
          state.lines[user] = front.count < line.count ? line.dropFirst(front.count) : nil
        }
        for waiter in turn { state.queued.remove(ObjectIdentifier(waiter)) }
        state.isRunning = !turn.isEmpty
        return turn.isEmpty ? nil : turn
      }
    }

    private func check(_ turn: [Waiter]) {
      var rest = turn.filter { !$0.exchange.isAnswered }.sorted { $0.weight < $1.weight }[...]
      do {
        while !rest.isEmpty {
          let group = rest.prefix(weighing: Self.weightPerCheck, by: \.weight)
          try Waiter.check(Array(group), in: storage)
          rest = rest.dropFirst(group.count)
        }
      } catch {
        for waiter in rest { waiter.exchange.refuse(for: error) }
      }
    }
  }
#endif

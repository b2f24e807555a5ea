#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore
  import Foundation

  /// The requests that are waiting for their user's log, or a tree's, to change. Its lock guards all
  /// its state.
  final class WaitingRoom: @unchecked Sendable {
    struct Waiter {
      let exchange: HTTPExchange
      let user: UserName
      let tokenHash: String
      let cursor: String
      let deadline: ContinuousClock.Instant
      /// If it waits for trees too.
      var request: TreeRequest?

      var addresses: [TreeAddress] {
        request?.trees?.map { TreeAddress(tree: $0.tree, user: user.text) } ?? []
      }

      /// Without positions, the trees are as it knows them.
      func finish(at end: String, trees: [TreePosition]? = nil) {
        guard let request else {
          return exchange.respond(
            HTTPResponse(json: HubAPI.LogEnd(cursor: end, changed: end != cursor)))
        }
        var response = TreeResponse(to: request)
        (response.cursor, response.trees) = (end, trees ?? request.trees)
        exchange.respond(HTTPResponse(response))
      }
    }

    private let lock: NSLock = NSLock()
    private var waiters: [UserName: [Waiter]] = [:]
    /// The users who are waiting for each tree.
    private var audiences: [TreeAddress: Set<UserName>] = [:]
    private var isClosed: Bool = false

    var all: [Waiter] { lock.withLock { waiters.values.flatMap { $0 } } }

    func add(_ waiter: Waiter) throws {
      let addresses = waiter.addresses
      try lock.withLock {
        guard !isClosed else { throw HTTPError.stopping }
        waiters[waiter.user, default: []].append(waiter)
        for address in addresses { audiences[address, default: []].insert(waiter.user) }
      }
    }

    /// Answers those of a user's requests whose cursor is not the log's end.
    func announce(end: String, to user: UserName) {
      for waiter in lock.withLock({ remove(of: user) { $0.cursor != end } }) {
        waiter.finish(at: end)
      }
    }

    /// Those that may be waiting for a tree.
    func audience(of address: TreeAddress) -> [Waiter] {
      lock.withLock { audiences[address, default: []].flatMap { waiters[$0] ?? [] } }
        .filter { $0.request != nil && !$0.exchange.isAnswered }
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
      for address in Set(list[start...].flatMap(\.addresses)).subtracting(
        list[..<start].flatMap(\.addresses))
      {
        audiences[address]?.remove(user)
        if audiences[address]?.isEmpty == true { audiences[address] = nil }
      }
      return Array(list[start...])
    }
  }
#endif

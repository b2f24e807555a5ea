#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore

  /// A request that waits for its user's log, or a tree's, to change.
  final class Waiter: Sendable {
    let exchange: HTTPExchange
    let caller: Gatekeeper.Caller
    let cursor: String
    let deadline: ContinuousClock.Instant
    /// The request, if it waits for trees too.
    let request: TreeRequest?
    /// What its request holds in memory.
    let bytes: Int

    init(
      _ exchange: HTTPExchange, of caller: Gatekeeper.Caller, cursor: String, seconds: Int,
      request: TreeRequest? = nil
    ) {
      self.exchange = exchange
      self.caller = caller
      self.cursor = cursor
      self.request = request
      bytes = exchange.heldBytes
      deadline = .now + .seconds(seconds)
    }

    var trees: [TreePosition] { request?.trees ?? [] }

    /// How many logs a look at it reads.
    var logs: Int { 1 + trees.count }

    var topics: [Topic] {
      [Topic(marksOf: caller.user.text)]
        + trees.map { Topic(TreeAddress(tree: $0.tree, user: caller.user.text)) }
    }

    /// Answers with the log's end and the trees' positions, which by default are those that the request gave.
    func finish(at end: String, trees: [TreePosition]? = nil) {
      guard let request else {
        return exchange.respond(
          HTTPResponse(json: HubAPI.LogEnd(cursor: end, changed: end != cursor)))
      }
      var response = TreeResponse(to: request)
      response.cursor = end
      response.trees = request.trees.map { trees ?? $0 }
      exchange.respond(HTTPResponse(response))
    }

    /// Answers the waiters that have something to hear, from three reads for all of them.
    static func check(_ waiters: [Waiter], in storage: any HubStorage) throws {
      let users = try storage.users(forTokenHashes: waiters.map(\.caller.tokenHash))
      let ends = try storage.ends(of: waiters.map(\.caller.user.text))
      let trees = waiters.flatMap { waiter in
        waiter.trees.map { ($0.tree, waiter.caller.user.text) }
      }
      var positions = try trees.isEmpty ? [] : storage.positions(of: trees)[...]
      for (index, waiter) in waiters.enumerated() {
        let end = ends[index].description
        let own = Array(positions.prefix(waiter.trees.count))
        positions = positions.dropFirst(own.count)
        if users[index] == nil {
          waiter.exchange.refuse(for: HTTPError.badToken)
        } else if end != waiter.cursor || own != waiter.trees || waiter.deadline <= .now {
          waiter.finish(at: end, trees: own)
        }
      }
    }
  }
#endif

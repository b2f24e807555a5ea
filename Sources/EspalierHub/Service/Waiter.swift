#if Hub
  import Espalier
  import EspalierHTTP
  import EspalierHubCore

  /// A request that waits for its user's marks or listing to change. It ends when its token does.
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
      let life = caller.expires.map {
        Duration.milliseconds($0 - WallClock.millisecondsSince1970() + 1)
      }
      deadline = .now + min(.seconds(seconds), life ?? .seconds(seconds))
    }

    /// What a look at it costs, where a look at the marks alone is 1.
    var weight: Int { request?.digest == nil ? 1 : 10 }

    var topic: Topic { Topic(of: caller.user.text) }

    /// Answers with the end of the user's marks, and no news of trees.
    func finish(at end: String) {
      exchange.respond(
        request.map { HTTPResponse(TreeResponse(unchangedSince: $0, end: end)) }
          ?? HTTPResponse(json: HubAPI.LogEnd(cursor: end, changed: end != cursor)))
    }

    /// Answers the waiters that have something to hear, from three reads for all of them and one for each listing.
    static func check(_ waiters: [Waiter], in storage: any HubStorage) throws {
      let ends = try storage.ends(of: waiters.map(\.caller.user.text))
      let listers = Array(Set(waiters.filter { $0.request?.digest != nil }.map(\.caller.user)))
      let digests = Dictionary(
        uniqueKeysWithValues: zip(
          listers, try listers.isEmpty ? [] : storage.digests(of: listers.map(\.text))))
      let news = try zip(waiters, ends).map { waiter, end -> TreeResponse? in
        guard let request = waiter.request, let known = request.digest,
          let digest = digests[waiter.caller.user],
          known != digest.description
        else { return nil }
        return try storage.answer(wait: request, end: end.description)
      }
      // The tokens come last, since a user may have been removed, and the name given to someone else.
      let holders = try storage.holders(ofTokenHashes: waiters.map(\.caller.tokenHash))
      for (index, waiter) in waiters.enumerated() {
        if holders[index] == nil {
          waiter.exchange.refuse(for: waiter.caller.refusal)
        } else if let response = news[index] {
          waiter.exchange.respond(HTTPResponse(response))
        } else if ends[index].description != waiter.cursor || waiter.deadline <= .now {
          waiter.finish(at: ends[index].description)
        }
      }
    }
  }
#endif

#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// Finds out who sent each request, and holds them to their rate and their share of the connections.
  /// It keeps no token in memory, so one that is revoked is refused at once by every hub.
  final class Gatekeeper: Sendable {
    struct Caller: Sendable {
      let user: ExactText
      let tokenHash: String

      /// Checks the token again, after a read that is about to be handed out. While the request was in
      /// a queue, its user may have been removed, and the name given to someone else.
      func requireToken(in storage: any HubStorage) throws {
        guard try storage.users(forTokenHashes: [tokenHash])[0] != nil else {
          throw HTTPError.badToken
        }
      }

      func require(toBe claimed: String) throws {
        guard ExactText(claimed) != user else { return }
        throw HTTPError(
          403, "wrongUser",
          "the token is for the user \(quoted(user)), not \(quoted(claimed)); act as \(quoted(user)), or use a token of \(quoted(claimed))"
        )
      }
    }

    private typealias Lookup = (
      token: Substring, completion: @Sendable (Result<Caller?, any Error>) -> Void
    )
    typealias Probe = @Sendable (Result<Void, any Error>) -> Void

    let rates: RateLimiter
    private let perSecond: Int
    private let lookups: Batcher<Lookup>
    private let probes: Batcher<Probe>

    init(storage: any HubStorage, limits: HubLimits) {
      perSecond = limits.requestsPerSecond
      rates = RateLimiter(perSecond: limits.requestsPerSecond)
      probes = Batcher(on: DispatchQueue(label: "Hub.Health")) { probes in
        let health = Result(catching: storage.checkHealth)
        for probe in probes { probe(health) }
      }
      lookups = Batcher(on: DispatchQueue(label: "Hub.Gatekeeper")) { lookups in
        let hashes = lookups.map { Token.hash(String($0.token)) }
        let users = Result { try storage.users(forTokenHashes: hashes) }
        for (index, lookup) in lookups.enumerated() {
          lookup.completion(
            users.map { $0[index].map { Caller(user: ExactText($0), tokenHash: hashes[index]) } })
        }
      }
    }

    /// Refuses the request, or calls `next`, which must be quick.
    func admit(_ exchange: HTTPExchange, then next: @escaping @Sendable (Caller) throws -> Void)
      throws
    {
      let words =
        exchange.request.headers[.authorization]?.utf8.split(separator: UInt8(ascii: " ")).map(
          Substring.init) ?? []
      guard words.count == 2, words[0].lowercased() == "bearer" else { throw HTTPError.noToken }
      let lookup: Lookup = (
        words[1],
        { [self] result in
          exchange.refusingOnError {
            guard let caller = try result.get() else { throw HTTPError.badToken }
            exchange.note(user: caller.user.text)
            guard exchange.seat.take(for: caller.user) else {
              throw HTTPError.pastShare(of: exchange.seat.share)
            }
            try requireRate(of: caller.user)
            try next(caller)
          }
        }
      )
      lookups.submit([lookup])
    }

    /// Finds out whether the storage can be used.
    func probe(_ completion: @escaping Probe) {
      probes.submit([completion])
    }

    func drain() {
      probes.drain()
      lookups.drain()
    }

    private func requireRate(of user: ExactText) throws {
      guard let delay = rates.delay(for: user) else { return }
      let seconds = Int(delay.components.seconds) + 1
      throw HTTPError(
        429, "tooManyRequests",
        "one user may make \(counted(perSecond, "request")) a second; try again in \(seconds) s",
        retryAfter: seconds)
    }
  }
#endif

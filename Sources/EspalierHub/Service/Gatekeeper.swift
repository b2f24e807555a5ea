#if Hub
  import Espalier
  import EspalierHubCore
  import Foundation

  /// Finds out who sent each request, and holds them to their rate and their share of the connections.
  /// It looks each token up in the storage, a signed one too, so one that is revoked is refused at once by every hub.
  final class Gatekeeper: Sendable {
    struct Caller: Sendable {
      let user: ExactText
      let tokenHash: String
      /// When the token ends, in milliseconds since 1970.
      let expires: Int64?
      /// What to answer once the token has ended.
      let refusal: HTTPError

      /// Checks the token again, after a read that is about to be handed out. While the request was in
      /// a queue, its user may have been removed, and the name given to someone else.
      func requireToken(in storage: any HubStorage) throws {
        guard try storage.holders(ofTokenHashes: [tokenHash])[0] != nil else { throw refusal }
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
      secret: String, refusal: HTTPError, completion: @Sendable (Result<Caller?, any Error>) -> Void
    )
    typealias Probe = @Sendable (Result<Void, any Error>) -> Void

    private let rates: RateLimiter
    private let perSecond: Int
    private let lookups: Batcher<Lookup>
    private let probes: Batcher<Probe>
    private let issuer: Issuer?
    private let writers: Writers

    init(storage: any HubStorage, limits: HubLimits, issuer: Issuer?, writers: Writers) {
      self.issuer = issuer
      self.writers = writers
      perSecond = limits.requestsPerSecond
      rates = RateLimiter(perSecond: limits.requestsPerSecond)
      probes = Batcher(on: DispatchQueue(label: "Hub.Health")) { probes in
        let health = Result(catching: storage.checkHealth)
        for probe in probes { probe(health) }
      }
      lookups = Batcher(on: DispatchQueue(label: "Hub.Gatekeeper")) { lookups in
        let hashes = lookups.map { Token.hash($0.secret) }
        let users = Result { try storage.holders(ofTokenHashes: hashes) }
        for (index, lookup) in lookups.enumerated() {
          lookup.completion(
            users.map {
              $0[index].map {
                Caller(
                  user: ExactText($0.user), tokenHash: hashes[index], expires: $0.expires,
                  refusal: lookup.refusal)
              }
            })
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
      let token = words[1]
      guard let issuer, token.utf8.contains(UInt8(ascii: ".")) else {
        return lookUp(String(token), for: exchange, endingWith: .badToken, then: next) {
          throw HTTPError.badToken
        }
      }
      issuer.verify(token) { [self] result in
        exchange.refusingOnError {
          let signed = try result.get()
          lookUp(signed.identity, for: exchange, endingWith: .endedSignedToken, then: next) {
            [self] in
            try signIn(signed, text: token, for: exchange, then: next)
          }
        }
      }
    }

    /// Does what is due now and then.
    func sweep() {
      rates.sweep()
      issuer?.refreshIfDue()
    }

    /// Finds out whether the storage can be used.
    func probe(_ completion: @escaping Probe) {
      probes.submit([completion])
    }

    func drain() {
      probes.drain()
      lookups.drain()
    }

    private func lookUp(
      _ secret: String, for exchange: HTTPExchange, endingWith refusal: HTTPError,
      then next: @escaping @Sendable (Caller) throws -> Void,
      ifUnknown: @escaping @Sendable () throws -> Void
    ) {
      let lookup: Lookup = (
        secret, refusal,

        { [self] result in
          exchange.refusingOnError {
            guard let caller = try result.get() else { return try ifUnknown() }
            try seat(caller.user, for: exchange)
            try next(caller)
          }
        }
      )
      lookups.submit([lookup])
    }

    /// Lists a signed token at its first use. From then on it is checked and revoked as any other is.
    private func signIn(
      _ token: SignedToken, text: Substring, for exchange: HTTPExchange,
      then next: @escaping @Sendable (Caller) throws -> Void
    ) throws {
      try seat(ExactText(token.user), for: exchange)
      let record = TokenRecord(
        hash: Token.hash(token.identity), user: token.user, label: "signed in",
        created: WallClock.millisecondsSince1970(), expires: token.expires, isSigned: true)
      writers.perform(for: exchange) { [issuer] relay in
        do { try relay.signIn(record, issued: token.issued) } catch let error as EspalierError
          where error.code == .unauthorized
        {
          issuer?.noteRevocation(of: text)
          throw HTTPError.badSignedToken("has been revoked")
        }
        try next(
          Caller(
            user: ExactText(token.user), tokenHash: record.hash, expires: token.expires,
            refusal: .endedSignedToken))
      }
    }

    /// Counts a request against its user's connections and rate.
    private func seat(_ user: ExactText, for exchange: HTTPExchange) throws {
      exchange.note(user: user.text)
      guard exchange.seat.take(for: user) else {
        throw HTTPError.pastShare(of: exchange.seat.share)
      }
      try requireRate(of: user)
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

#if Hub
  import Espalier
  import EspalierCommandLine
  import Foundation

  /// The sign-in service of an app, whose signed tokens the hub takes. Its queue guards the keys.
  ///
  /// A token is verified once, and then known by its text until the keys change.
  final class Issuer: @unchecked Sendable {
    typealias Completion = @Sendable (Result<SignedToken, any Error>) -> Void

    /// The most bytes of tokens that are known by their text.
    private static let knownBytes: Int = 8 << 20
    private static let withoutKeys: HTTPError = HTTPError(
      503, "unavailable", "the hub cannot get the keys of its issuer", retryAfter: 5)

    private let name: String
    private let audience: String
    private let source: KeySource
    private let queue: DispatchQueue = DispatchQueue(label: "Hub.Issuer")
    /// The tokens that the keys have signed. One that has been revoked has nil.
    private let known: Locked<(tokens: [ExactText: SignedToken?], bytes: Int)> = Locked(([:], 0))

    private var keys: KeySet?
    /// The tokens that wait for the read that is under way, or nil if there is none.
    private var waiting: [(text: Substring, token: SignedToken, completion: Completion)]?
    private var nextRead: ContinuousClock.Instant = .now
    private var nextReadOnDemand: ContinuousClock.Instant = .now
    private var hasFailed: Bool = false

    /// Reads the keys. A file must be good, but a URL that is down is waited for, as a database is.
    init(name: String, audience: String, source: KeySource) async throws {
      self.name = name
      self.audience = audience
      self.source = source
      do {
        keys = try await KeySet(source.read())
        nextRead = .now + source.lifetime
      } catch let error as EspalierError where error.code == .unreachable {
        note(failure: error)
      } catch let error as EspalierError {
        throw error.reworded("--jwks: \(error)")
      }
      guard keys?.hasUsableKey != false else {
        throw EspalierError(.invalidInput, "--jwks: it has no key for RS256 or ES256")
      }
    }

    /// Checks a token's claims and signature. For one that it knows, that is done before it returns.
    func verify(_ text: Substring, _ completion: @escaping Completion) {
      let now = WallClock.millisecondsSince1970()
      if let found = known.withLock({ $0.tokens[ExactText(String(text))] }) {
        guard let token = found else {
          return completion(.failure(HTTPError.badSignedToken("has been revoked")))
        }
        return completion(token.expires > now ? .success(token) : .failure(HTTPError.expiredToken))
      }
      queue.async { [self] in
        do {
          let token = try SignedToken(text, issuer: name, audience: audience, now: now)
          guard !admits(token, text: text) else { return completion(.success(token)) }
          // The issuer may have a new key.
          if waiting == nil, nextReadOnDemand <= .now {
            nextReadOnDemand = .now + source.rest
            startReading()
          }
          guard waiting?.append((text, token, completion)) != nil else { throw refusal }
        } catch { completion(.failure(error)) }
      }
    }

    /// Remembers that a token has been revoked, so that it costs no commit to refuse it again.
    func noteRevocation(of text: Substring) {
      remember(nil, as: text)
    }

    /// Reads the keys again if they are old.
    func refreshIfDue() {
      queue.async { [self] in
        if waiting == nil, nextRead <= .now { startReading() }
      }
    }

    private var refusal: HTTPError {
      keys == nil
        ? Self.withoutKeys : .badSignedToken("is not signed with one of the issuer's keys")
    }

    private func admits(_ token: SignedToken, text: Substring) -> Bool {
      guard keys?.hasSigned(token) == true else { return false }
      remember(token, as: text)
      return true
    }

    private func remember(_ token: SignedToken?, as text: Substring) {
      known.withLock { known in
        if known.bytes > Self.knownBytes { known = ([:], 0) }
        known.tokens.updateValue(token, forKey: ExactText(String(text)))
        known.bytes += text.utf8.count
      }
    }

    private func startReading() {
      waiting = []
      Task { [self] in
        let text: Result<Data, any Error>
        do { text = .success(try await source.read()) } catch { text = .failure(error) }
        queue.async { self.finishReading(text) }
      }
    }

    /// Takes new keys, or keeps the old ones if those can't be had, and answers the tokens that have waited.
    private func finishReading(_ read: Result<Data, any Error>) {
      do {
        if case let text = try read.get(), text != keys?.text {
          keys = try KeySet(text)
          known.withLock { $0 = ([:], 0) }
        }
        if hasFailed { Terminal.note("has the issuer's keys again") }
        hasFailed = false
        nextRead = .now + source.lifetime
      } catch { note(failure: error) }
      for (text, token, completion) in waiting.take() ?? [] {
        completion(admits(token, text: text) ? .success(token) : .failure(refusal))
      }
    }

    private func note(failure: any Error) {
      if !hasFailed {
        let outcome = keys == nil ? "answers 503 to signed tokens" : "keeps those that it has"
        Terminal.note("cannot read the issuer's keys, so the hub \(outcome): \(failure)")
      }
      hasFailed = true
      nextRead = .now + source.rest
    }
  }
#endif

import Espalier
import Foundation

/// The way to a hub, for one user.
///
/// Failures are thrown as `EspalierError`. Those with the code `unreachable` are worth another try.
public struct HubClient: SyncPeer {
  /// How a client behaves.
  public struct Options: Sendable {
    /// Whether the token may travel over plain HTTP to another machine, where others could read it.
    /// It then goes straight there, and through no proxy.
    ///
    /// On Apple's platforms, the app also needs an exception from App Transport Security.
    public var allowsPlainHTTP: Bool = false

    /// How long the hub may stay silent before a request fails. The default is half a minute.
    public var timeout: Duration = .seconds(30)

    /// The certificates, as the text of a PEM file, of the authorities that may vouch for the hub.
    /// They take the place of the system's, which the default of nil stands for.
    ///
    /// On Apple's platforms, a private authority also needs an exception from App Transport Security.
    public var certificateAuthorities: String?

    /// Makes the default options.
    public init() {}
  }

  /// The hub's URL without a last slash, which is also the name that a store knows it by.
  public let name: String
  let tokens: TokenSource
  let options: Options

  /// Makes a client of the hub at `url`. It connects when it is first used.
  public init(url: URL, token: String, options: Options = Options()) throws {
    try self.init(url: url, options: options) { token }
    try TokenSource.check(token)
  }

  /// Makes a client whose tokens expire, such as those of an app's own sign-in.
  ///
  /// ```swift
  /// let hub = try HubClient(url: url) { try await session.freshToken() }
  /// ```
  ///
  /// - Parameters:
  ///   - url: The hub's URL.
  ///   - options: How the client behaves.
  ///   - freshToken: Called before the first request, and again whenever the hub refuses the token that it gave.
  ///     A live sync waits out any error of its own, and ends on an `EspalierError` such as `unauthorized`.
  public init(
    url: URL, options: Options = Options(),
    freshToken: @escaping @Sendable () async throws -> String
  ) throws {
    guard var parts = URLComponents(url: url, resolvingAgainstBaseURL: true),
      let scheme = parts.scheme?.lowercased(), ["http", "https"].contains(scheme),
      let host = parts.host, !host.isEmpty, (1...65_535).contains(parts.port ?? 1),
      parts.user == nil, parts.password == nil, parts.query == nil, parts.fragment == nil
    else {
      // The URL is not repeated, since it may hold a secret.
      throw EspalierError(
        .invalidInput,
        "a hub's URL looks like https://hub.example.org, with no user, password or query")
    }
    guard scheme == "https" || options.allowsPlainHTTP || isLoopback(host) else {
      throw EspalierError(
        .invalidInput,
        "plain HTTP would show the token to the network on its way to \(host); use https://",
        or: [.allowPlainHTTP]
      )
    }
    guard options.certificateAuthorities?.contains(HTTPCall.certificateStart) ?? true else {
      throw EspalierError(HTTPCall.Failure.unreadableAuthorities, from: host)
    }
    parts.scheme = scheme
    while parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath.removeLast() }
    name = parts.string ?? url.absoluteString
    tokens = TokenSource(freshToken)
    self.options = options
  }

  /// The most changes in one message. The hub writes for all its users in turn, so one turn should be short.
  public var batchSize: Int { 5_000 }

  /// The hub's response to one round of a sync.
  ///
  /// - Complexity: One HTTP request.
  public func response(to request: SyncRequest) async throws -> SyncResponse {
    try await call(HubAPI.syncPath, body: JSONEncoder().encode(request), timeout: options.timeout)
  }

  /// The hub's response to one round of a tree's sync.
  ///
  /// - Complexity: One HTTP request.
  public func response(to request: TreeRequest) async throws -> TreeResponse {
    let wait: Duration = .seconds(
      request.action == .wait && request.cursor != "" ? HubAPI.usualWait : 0)
    return try await call(
      HubAPI.path(of: request.action), body: JSONEncoder().encode(request),
      timeout: options.timeout + wait
    ) { body in
      if let response = try? JSONDecoder().decode(TreeResponse.self, from: body),
        response.error != nil
      {
        return response
      }
      let lacksRoute =
        (try? JSONDecoder().decode(HubAPI.Refusal.self, from: body))?.error == "notFound"
      return lacksRoute ? TreeResponse(refusing: request, for: .oldHub) : nil
    }
  }

  /// Returns when the hub's log no longer ends at `cursor`, or after a while, with its end.
  ///
  /// - Complexity: One HTTP request.
  public func waitForChanges(user: String, after cursor: String) async throws -> String? {
    try await wait(user: user, cursor: cursor).cursor
  }

  func wait(user: String, cursor: String) async throws -> HubAPI.LogEnd {
    let plain = CharacterSet(charactersIn: "a"..."z").union(CharacterSet(charactersIn: "0"..."9"))
    let values = [user, cursor].map { $0.addingPercentEncoding(withAllowedCharacters: plain) ?? "" }
    return try await call(
      "\(HubAPI.waitPath)?user=\(values[0])&cursor=\(values[1])", body: nil,
      timeout: options.timeout + .seconds(HubAPI.usualWait))
  }

  package func checkHealth() async throws {
    let _: [String: String] = try await call(HubAPI.healthPath, body: nil, timeout: options.timeout)
  }

  /// Sends a request, and decodes its answer. `accept` may find an answer in the body of a refusal.
  func call<Answer: Decodable>(
    _ route: String, body: Data?, timeout: Duration, retries: Int = 2,
    accept: (Data) -> Answer? = { _ in nil }
  ) async throws -> Answer {
    let token = try await tokens.current()
    var reply = try await send(route, body: body, timeout: timeout, token: token)
    if reply.status == 401, let fresh = try await tokens.replacement(of: token) {
      reply = try await send(route, body: body, timeout: timeout, token: fresh)
    }
    guard reply.status == 200 else {
      if let answer = accept(reply.body) { return answer }
      let refusal = EspalierError(refusal: reply, from: name)
      // A short pause is taken here, so that a sync of many requests gets on under a rate limit.
      guard reply.status == 429, retries > 0, let pause = refusal.retryAfter, pause <= .seconds(5)
      else { throw refusal }
      try await Task.sleep(for: pause + .milliseconds(.random(in: 0...250)))
      return try await self.call(
        route, body: body, timeout: timeout, retries: retries - 1, accept: accept)
    }
    do { return try JSONDecoder().decode(Answer.self, from: reply.body) } catch is DecodingError {
      // As the login page of a hotel's network does.
      throw EspalierError(
        .unreachable, "\(name) did not answer as a hub does; check the URL and the network")
    }
  }

  private func send(_ route: String, body: Data?, timeout: Duration, token: String) async throws
    -> HTTPCall.Reply
  {
    guard let url = URL(string: name + route) else {
      throw EspalierError(.invalidInput, "\(name) is not a URL")
    }
    let call = HTTPCall(
      url: url, headers: ["Authorization": "Bearer \(token)", "Content-Type": "application/json"],
      body: body, timeout: Int(min(max(timeout.components.seconds, 1), 86_400)),
      authorities: options.certificateAuthorities)
    do { return try await HTTPSession.shared.send(call) } catch let failure as HTTPCall.Failure {
      throw EspalierError(failure, from: name)
    } catch let error where !(error is CancellationError) {
      throw EspalierError(
        .unreachable, "cannot reach the hub at \(name): \(error.localizedDescription)")
    }
  }
}

extension HubClient: CustomReflectable {
  /// Shows the hub's URL alone, so that a client that is printed or logged does not give away its token.
  public var customMirror: Mirror { Mirror(self, children: ["url": name]) }
}

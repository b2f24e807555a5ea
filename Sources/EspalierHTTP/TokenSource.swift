import Espalier

/// Holds a client's token, and asks for a fresh one once for all the requests that need it.
actor TokenSource {
  private static let mostBytes: Int = 16 << 10

  private let fetch: @Sendable () async throws -> String
  private var token: String?
  private var fetching: Task<String, any Error>?
  /// Whether the user has signed out, after which a fresh token would sign them in again.
  private var isRetired: Bool = false

  init(_ fetch: @escaping @Sendable () async throws -> String) {
    self.fetch = fetch
  }

  /// Refuses a token that can't stand in a header.
  static func check(_ token: String) throws {
    guard (1...mostBytes).contains(token.utf8.count),
      token.utf8.allSatisfy({ $0 > 0x20 && $0 < 0x7F })
    else {
      throw EspalierError(
        .unauthorized,
        "the token is empty or malformed; a token is one word, from the hub's operator",
        remedies: [.createToken])
    }
  }

  func current() async throws -> String {
    if let token { return token }
    return try await fresh()
  }

  /// A token to take the place of one that was refused, or nil if there is no other.
  func replacement(of refused: String) async throws -> String? {
    guard !isRetired else { return nil }
    let next = if let token, token != refused { token } else { try await fresh() }
    return next == refused ? nil : next
  }

  func setRetired(_ isRetired: Bool) {
    self.isRetired = isRetired
  }

  /// Waits for a fresh token. A caller that is cancelled leaves at once, since the app may be showing a login.
  private func fresh() async throws -> String {
    let task = fetching ?? Task { try await fetchAndKeep() }
    fetching = task
    let (results, sink) = AsyncStream<Result<String, any Error>>.makeStream()
    Task { sink.yield(await task.result) }
    for await result in results { return try result.get() }
    throw CancellationError()
  }

  private func fetchAndKeep() async throws -> String {
    defer { fetching = nil }
    let next = try await fetch()
    try Self.check(next)
    token = next
    return next
  }
}

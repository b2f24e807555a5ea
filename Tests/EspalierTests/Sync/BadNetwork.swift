import Espalier
import EspalierBase
import TestSupport

/// A way to a server's store that loses and delays messages, refuses large ones, and gives false alarms.
final class BadNetwork: LiveSyncTransport, TreeSyncTransport {
  struct Lost: Error {}

  private struct State {
    var random: SeededRandom
    var isMended: Bool = false
    var requestCount: Int = 0
    var openWaits: Int = 0
  }

  private let server: Store
  private let state: Locked<State>

  init(to server: Store, seed: Int) {
    self.server = server
    state = Locked(State(random: SeededRandom(seed: seed)))
  }

  /// How many requests and waits it was given.
  var requestCount: Int { state.withLock { $0.requestCount } }

  /// Whether the server is holding a wait.
  var isWaiting: Bool { state.withLock { $0.openWaits > 0 } }

  /// Ends the faults.
  func mend() { state.withLock { $0.isMended = true } }

  func response(to request: SyncRequest) async throws -> SyncResponse {
    try await carry(changes: request.changes.count) { try await server.response(to: request) }
  }

  func response(to request: TreeRequest) async throws -> TreeResponse {
    guard request.action == .wait, request.cursor != "" else {
      return try await carry(changes: request.changes?.count ?? 0) {
        try await server.response(to: request)
      }
    }
    var noNews = TreeResponse(to: request)
    noNews.cursor = request.cursor
    noNews.digest = request.digest
    return try await wait(noNews: noNews, unknown: TreeResponse(to: request)) {
      try await server.response(to: request)
    }
  }

  func waitForChanges(user: String, after cursor: String) async throws -> String? {
    try await wait(noNews: cursor, unknown: nil) {
      try await server.waitForChanges(user: user, after: cursor)
    }
  }

  private func fails(oneIn odds: Int) -> Bool {
    state.withLock { !$0.isMended && $0.random.oneIn(odds) }
  }

  private func wait<Answer>(noNews: Answer, unknown: Answer, _ ask: () async throws -> Answer)
    async throws -> Answer
  {
    try await carry(changes: 0) {
      if fails(oneIn: 5) { return fails(oneIn: 2) ? noNews : unknown }
      state.withLock { $0.openWaits += 1 }
      defer { state.withLock { $0.openWaits -= 1 } }
      let answer = try await ask()
      return fails(oneIn: 5) ? unknown : answer
    }
  }

  private func carry<Answer>(changes: Int, _ ask: () async throws -> Answer) async throws -> Answer
  {
    state.withLock { $0.requestCount += 1 }
    try await travel()
    // A single change that is too large would end the link for good.
    if changes > 1, fails(oneIn: 3) { throw EspalierError(.batchTooLarge, "too large") }
    let answer = try await ask()
    try await travel()
    return answer
  }

  private func travel() async throws {
    if fails(oneIn: 4) { try await Task.sleep(for: .milliseconds(3)) }
    if fails(oneIn: 20) { throw Lost() }
  }
}

/// Takes whatever an app's transport throws, other than Espalier's refusals, for a peer that is out of reach.
struct ForgivingTransport<Base: LiveSyncTransport>: LiveSyncTransport, TreeSyncTransport {
  let base: Base

  func response(to request: SyncRequest) async throws -> SyncResponse {
    try await translating { try await base.response(to: request) }
  }

  func response(to request: TreeRequest) async throws -> TreeResponse {
    try await translating { try await base.treeResponse(to: request) }
  }

  func waitForChanges(user: String, after cursor: String) async throws -> String? {
    try await translating { try await base.waitForChanges(user: user, after: cursor) }
  }

  private func translating<Value>(_ call: () async throws -> Value) async throws -> Value {
    do { return try await call() } catch let error as EspalierError where error.code != .suspended {
      throw error
    } catch {
      try Task.checkCancellation()
      throw EspalierError(.unreachable, "cannot reach the peer: \(error)")
    }
  }
}

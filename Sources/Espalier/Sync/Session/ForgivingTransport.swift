/// Takes whatever an app's transport throws, other than Espalier's refusals, for a peer that is out of reach.
struct ForgivingTransport<Base: LiveSyncTransport>: LiveSyncTransport {
  let base: Base
  /// Is told of each answer.
  let didHear: @Sendable () -> Void

  /// The same, as a transport that carries trees if its base does.
  var carrier: any LiveSyncTransport {
    base is any TreeSyncTransport ? WithTrees(forgiving: self) : self
  }

  func response(to request: SyncRequest) async throws -> SyncResponse {
    try await translating { try await base.response(to: request) }
  }

  func waitForChanges(user: String, after cursor: String) async throws -> String? {
    try await translating { try await base.waitForChanges(user: user, after: cursor) }
  }

  private func translating<Value>(_ call: () async throws -> Value) async throws -> Value {
    do {
      let value = try await call()
      didHear()
      return value
    } catch let error as EspalierError where error.code != .suspended {
      throw error
    } catch {
      try Task.checkCancellation()
      throw EspalierError(.unreachable, "cannot reach the peer: \(error)")
    }
  }

  private struct WithTrees: LiveSyncTransport, TreeSyncTransport {
    let forgiving: ForgivingTransport

    func response(to request: SyncRequest) async throws -> SyncResponse {
      try await forgiving.response(to: request)
    }

    func response(to request: TreeRequest) async throws -> TreeResponse {
      try await forgiving.translating { try await forgiving.base.treeResponse(to: request) }
    }

    func waitForChanges(user: String, after cursor: String) async throws -> String? {
      try await forgiving.waitForChanges(user: user, after: cursor)
    }
  }
}

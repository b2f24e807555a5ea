/// A series of requests about one tree, from the side that starts it. It knows no transport.
protocol TreeDialogue: Sendable {
  /// What to send next, or nil at the end.
  var request: TreeRequest? { get }

  /// If it throws, the dialogue is over.
  mutating func receive(_ response: TreeResponse) throws

  /// Replaces a request that the peer found too large.
  mutating func halveBatch() throws
}

extension TreeDialogue {
  mutating func run(with peer: Database) throws {
    while let request { try receive(peer.answer(request)) }
  }

  mutating func run(through transport: some SyncTransport, in database: Database) async throws {
    while let request {
      try Task.checkCancellation()
      let response: TreeResponse?
      do {
        response = try await transport.treeResponse(to: request)
      } catch let error as EspalierError where error.code == .batchTooLarge {
        response =
          request.changes?.count ?? 0 > 1
          ? nil : TreeResponse(refusing: request, for: .quota, error.description)
      }
      self = try await database.offload { [self] in
        var next = self
        if let response { try next.receive(response) } else { try next.halveBatch() }
        return next
      }
    }
  }
}

extension SyncTransport {
  func treeResponse(to request: TreeRequest) async throws -> TreeResponse {
    try await (self as? any TreeSyncTransport)?.response(to: request)
      ?? TreeResponse(refusing: request, for: .oldHub)
  }
}

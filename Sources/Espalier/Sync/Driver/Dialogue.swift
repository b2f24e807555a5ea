import Dispatch

/// A series of requests about one tree, from the side that starts it. It knows no transport.
protocol TreeDialogue: Sendable {
  /// What to send next, or nil at the end.
  var request: TreeRequest? { get }

  /// What will most likely be sent after that, and changes nothing. The peer is asked for it while the
  /// first response is being stored.
  var upcoming: TreeRequest? { get }

  /// If it throws, the dialogue is over.
  mutating func receive(_ response: TreeResponse) throws

  /// Replaces a request that the peer found too large.
  mutating func halveBatch() throws
}

extension TreeDialogue {
  var upcoming: TreeRequest? { nil }

  mutating func run(with peer: Database) throws {
    var ready: TreeResponse?
    while let request {
      let response = try ready ?? peer.answer(request)
      let upcoming = upcoming
      let group = DispatchGroup()
      let early = Locked<Result<TreeResponse, any Error>?>(nil)
      if let upcoming {
        DispatchQueue.global().async(group: group) {
          early.withLock { $0 = Result { try peer.answer(upcoming) } }
        }
      }
      let receipt = Result { try receive(response) }
      group.wait()
      try receipt.get()
      ready = self.request == upcoming ? try early.withLock { try $0?.get() } : nil
    }
  }

  mutating func run(through transport: some SyncTransport, in database: Database) async throws {
    var ready: TreeResponse?
    while let request {
      try Task.checkCancellation()
      let response =
        if let ready { ready } else { try await transport.responseUnlessTooLarge(to: request) }
      let upcoming = upcoming
      async let early = transport.responseUnlessTooLarge(to: upcoming)
      self = try await database.offload { [self] in
        var next = self
        if let response { try next.receive(response) } else { try next.halveBatch() }
        return next
      }
      ready = self.request == upcoming ? try await early : nil
    }
  }
}

extension SyncTransport {
  func treeResponse(to request: TreeRequest) async throws -> TreeResponse {
    try await (self as? any TreeSyncTransport)?.response(to: request)
      ?? TreeResponse(refusing: request, for: .oldHub)
  }

  /// Nil if there is no request, or one with fewer changes is to be tried.
  fileprivate func responseUnlessTooLarge(to request: TreeRequest?) async throws -> TreeResponse? {
    guard let request else { return nil }
    do {
      return try await treeResponse(to: request)
    } catch let error as EspalierError where error.code == .batchTooLarge {
      return request.changes?.count ?? 0 > 1
        ? nil : TreeResponse(refusing: request, for: .quota, error.description)
    }
  }
}

extension TreeResponse {
  /// The parts of an answer to a round of changes. It refuses a peer that would keep the rounds going forever.
  func round(after sent: TreeRequest, restarts: inout Int) throws -> (
    cursor: String, changes: [TreeChange], restarted: Bool, more: Bool
  ) {
    let cursor = try SyncFormat.required(cursor, "cursor")
    let restarted = restarted == true
    let more = more == true
    restarts += restarted ? 1 : 0
    try SyncFormat.requireProgress(!more || restarted || cursor != sent.cursor, restarts: restarts)
    return (cursor, try SyncFormat.required(changes, "changes"), restarted, more)
  }
}

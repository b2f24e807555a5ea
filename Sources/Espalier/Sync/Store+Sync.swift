/// What a sync transferred.
public struct SyncSummary: Hashable, Sendable {
  /// The marks that went to the peer, whether or not they won there.
  public internal(set) var sent: Int = 0
  /// The marks that came from the peer, whether or not they won here.
  public private(set) var received: Int = 0
  /// How many of those name a node that this store lacks. They take effect when it arrives.
  public private(set) var receivedWithoutNode: Int = 0
  /// How far the peer's clock, or the newest stamp from it, is ahead of this store's clock.
  public private(set) var clockLead: Duration = .zero

  mutating func add(_ outcome: Merger.Outcome, received count: Int) {
    received += count
    receivedWithoutNode += outcome.withoutNode
    noteClockLead(milliseconds: Double(outcome.clockLead))
  }

  mutating func noteClockLead(milliseconds: Double) {
    clockLead = max(clockLead, .milliseconds(Int64(min(max(milliseconds, 0), 1e15))))
  }
}

/// Where a user's change log ended when it was read.
public struct LogPosition: Hashable, Sendable {
  /// What to pass next time, to get only the later changes.
  public let cursor: String
  /// Whether the cursor that was passed didn't fit this log, so that everything was given.
  public let didRestart: Bool
}

extension Store {
  /// Exchanges a user's marks, for all trees, in both directions. Nodes are not synced.
  ///
  /// Each batch is stored whole, so a sync that fails or is cancelled loses nothing, and the next
  /// one resumes. Open outlines take the marks in at their next refresh.
  ///
  /// - Parameters:
  ///   - user: Whose marks to exchange.
  ///   - transport: The way to the peer.
  ///   - name: The name under which this store remembers how far it has come with that peer. A
  ///     wrong one costs a full exchange, and never a change.
  /// - Complexity: O(marks transferred × depth), whatever the number of marks held.
  @discardableResult
  public func sync(
    user: String = "default", through transport: some SyncTransport, peer name: String
  ) async throws -> SyncSummary {
    try await sync(user: user, through: transport, peer: name, batchSize: .max)
  }

  package func sync(
    user: String, through transport: some SyncTransport, peer name: String, batchSize: Int
  ) async throws -> SyncSummary {
    var exchange: SyncExchange = try await database.offload {
      try SyncExchange(store: self, user: user, peer: name, batchSize: batchSize)
    }
    while let request: SyncRequest = exchange.request {
      try Task.checkCancellation()
      let response: SyncResponse?
      do {
        response = try await transport.response(to: request)
      } catch let error as EspalierError
        where error.code == .batchTooLarge && request.changes.count > 1
      {
        response = nil
      }
      exchange = try await database.offload { [exchange] in
        var next: SyncExchange = exchange
        if let response: SyncResponse = response {
          try next.receive(response)
        } else {
          try next.halveBatch()
        }
        return next
      }
    }
    return exchange.summary
  }

  /// Syncs with another store on this device, which it remembers by its path. See
  /// ``sync(user:through:peer:)``.
  ///
  /// - Complexity: O(marks transferred × depth)
  @discardableResult
  public func sync(user: String = "default", with other: Store) throws -> SyncSummary {
    let path: String = try Platform.absolutePath(other.database.file.path)
    guard try path != Platform.absolutePath(database.file.path) else {
      throw EspalierError(
        .invalidInput, "\(other.database.file.name) is this store itself; name another")
    }
    var exchange: SyncExchange = try SyncExchange(store: self, user: user, peer: path)
    while let request: SyncRequest = exchange.request {
      try exchange.receive(other.answer(request))
    }
    return exchange.summary
  }

  /// Passes a user's change log to `body`, for a peer that can only be reached one way.
  ///
  /// - Parameters:
  ///   - user: Whose marks to give.
  ///   - cursor: What an earlier call returned, to give only what has changed since.
  ///   - body: Called with each change.
  /// - Complexity: O(log entries past the cursor)
  @discardableResult
  public func forEachChange(
    user: String = "default", since cursor: String? = nil, _ body: (Change) throws -> Void
  ) throws -> LogPosition {
    try database.read { connection in
      let log: LogRepository = try LogRepository(user: user, on: connection)
      let start: Int64? = try log.sequence(of: cursor)
      try log.scan(after: start ?? 0) { _, change in
        try body(change)
        return true
      }
      return LogPosition(cursor: try log.runs.end().description, didRestart: start == nil)
    }
  }

  /// Merges changes into a user's marks, whoever wrote them, in one durable transaction. Repeats
  /// and any order are harmless.
  ///
  /// - Complexity: O(changes × depth)
  @discardableResult
  public func apply(_ changes: [Change], user: String = "default") throws -> SyncSummary {
    var summary: SyncSummary = SyncSummary()
    guard !changes.isEmpty else { return summary }
    try database.write {
      summary.add(
        try Merger(connection: $0, database: database, userName: user).merge(changes),
        received: changes.count)
    }
    return summary
  }
}

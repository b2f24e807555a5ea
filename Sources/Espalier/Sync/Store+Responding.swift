import EspalierSQLite

extension Store: SyncTransport {
  /// Answers one round of a sync, as a peer. What it takes is durable once it returns.
  ///
  /// - Complexity: O(changes in and out × depth)
  public func response(to request: SyncRequest) async throws -> SyncResponse {
    try await database.offload { try self.answer(request) }
  }

  package func answer(_ request: SyncRequest) throws -> SyncResponse {
    try request.check()
    if request.changes.isEmpty {
      let response: SyncResponse? = try database.read { connection in
        let log = try LogRepository(user: request.user, on: connection)
        let writes = database.file.isWritable && log.needsRestamping(now: database.options.clock())
        return writes ? nil : try answer(request, from: log)
      }
      if let response { return response }
    }
    return try database.write { try answer(request, on: $0) }
  }

  /// The connection must hold the write lock.
  func answer(_ request: SyncRequest, on connection: Connection) throws -> SyncResponse {
    let log = try LogRepository(user: request.user, on: connection)
    try Restamper(connection: connection, database: database).restampIfNeeded(log)
    return try answer(request, from: log)
  }

  /// The request's changes are taken only if the sender then has the whole log. So its cursor
  /// covers them: they are not echoed, and a restore that loses them makes the cursor misfit.
  private func answer(_ request: SyncRequest, from found: LogRepository) throws -> SyncResponse {
    var log = found
    let connection = log.connection
    let start: Int64? = try log.sequence(of: request.cursor)
    var batch: LogRepository.Batch =
      request.kinds.contains(Change.markKind)
      ? try log.batch(after: start ?? 0, limit: request.limit)
      : LogRepository.Batch(end: try log.runs.end().sequence)
    if start != nil, !batch.hasMore, !request.changes.isEmpty {
      _ = try Merger(connection: connection, database: database, userName: request.user).merge(
        request.changes)
      if log.user == 0 { log = try LogRepository(user: request.user, on: connection) }
      batch.end = try ChangeLog.end(of: log.user, on: connection)
    }
    return SyncResponse(
      version: SyncFormat.version, id: request.id, kinds: SyncFormat.kinds, restarted: start == nil,
      more: batch.hasMore,
      cursor: try log.runs.cursor(at: batch.end).description, time: database.options.clock(),
      changes: batch.changes)
  }
}

extension SyncRequest {
  package var fitsInBatch: Bool { (try? SyncFormat.check(batch: changes)) != nil }

  func check() throws {
    try SyncFormat.check(version: version)
    try SyncFormat.check(batch: changes)
    guard limit >= 1 else {
      throw EspalierError(.invalidInput, "a request's limit must be at least 1")
    }
  }
}

/// One user's marks in a store, as a sync sees them: with no stamp that a peer would refuse.
package struct StoredReplica: Replica {
  let database: Database
  let user: String
  /// The one tree that takes part, or nil for all.
  private let tree: String?

  package init(user: String, only tree: String? = nil, in database: Database) {
    self.user = user
    self.tree = tree
    self.database = database
  }

  var trees: SyncedTrees { SyncedTrees(user: user, only: tree, database: database) }
  package var now: Int64 { database.options.clock() }

  package func read<Value>(_ body: (any DeviceLog) throws -> Value) throws -> Value {
    let value = try database.read { connection -> Value? in
      let log = try StoredLog(user: user, on: connection, in: database)
      return database.file.isWritable && log.needsRestamping ? .none : .some(try body(limited(log)))
    }
    return try value ?? write(body)
  }

  package func write<Value>(_ body: (any DeviceLog) throws -> Value) throws -> Value {
    try database.write { connection in
      let log = try StoredLog(user: user, on: connection, in: database)
      try log.restampIfNeeded()
      return try body(limited(log))
    }
  }

  package func offload<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws
    -> Value
  {
    try await database.offload(work)
  }

  /// The start of a sync with the peer that this store knows by a name.
  package func exchange(with peer: String, batchSize: Int = .max) throws -> SyncExchange {
    try database.requireWritable()
    return try SyncExchange(
      replica: self, user: user, peer: peer,
      batchSize: min(batchSize, database.options.syncBatchSize))
  }

  package func sync(through transport: some SyncTransport, peer: String, batchSize: Int)
    async throws
    -> SyncSummary
  {
    var run = SyncRun(
      try await offload { try exchange(with: peer, batchSize: batchSize) }, through: transport)
    var summary: SyncSummary = SyncSummary()
    var refusal: EspalierError? = nil
    // No room for marks is no reason to hold the trees back.
    do { summary = try await run.run() } catch let error as EspalierError
      where error.code == .quotaExceeded
    {
      refusal = error
    }
    try await trees.sync(through: transport, peer: peer, batchSize: batchSize, adding: &summary)
    guard let refusal else { return summary }
    let uploads = summary.trees.filter { $0.uploaded != nil }.map(\.tree)
    guard !uploads.isEmpty else { throw refusal }
    throw EspalierError(refusal.code, "it uploaded \(listed(uploads)), and \(refusal)")
  }

  /// Syncs with another store on this device.
  func sync(with other: Database) throws -> SyncSummary {
    let path = try database.peerName(of: other)
    let peer = StoredReplica(user: user, in: other)
    var exchange = try exchange(with: path)
    while let request = exchange.request { try exchange.receive(peer.answer(request)) }
    var summary = exchange.summary
    try trees.sync(with: other, peer: path, adding: &summary)
    return summary
  }

  func limited(_ log: StoredLog) -> any DeviceLog {
    tree.map { TreeMarkLog(whole: log, tree: $0) } ?? log
  }

  func answer(_ request: SyncRequest) throws -> SyncResponse {
    try request.check()
    func answer(_ log: any DeviceLog) throws -> SyncResponse { try log.answer(request, now: now) }
    return try request.changes.isEmpty ? read(answer) : write(answer)
  }

  /// How much of a peer's log this store has, and whether it has anything for the peer.
  package func progress(with peer: String) async throws -> (cursor: String, hasUnsent: Bool) {
    try await offload {
      try read { log in
        let progress = try log.progress(with: peer)
        return (
          progress.cursor ?? Cursor.start.description, try progress.sent != log.lastSequence()
        )
      }
    }
  }
}

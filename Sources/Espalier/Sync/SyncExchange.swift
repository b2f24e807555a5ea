import EspalierSQLite

/// One sync, from the side that starts it, a round at a time. It knows no transport.
package struct SyncExchange: Sendable {
  /// More restarts than this mean a peer that is being replaced again and again, or is broken.
  private static let restartLimit: Int = 5

  /// What to send next, or nil when both sides have everything.
  package private(set) var request: SyncRequest?
  package private(set) var summary: SyncSummary = SyncSummary()

  private let database: Database
  private let user: String
  private let peer: String
  /// As stored.
  private var progress: LogRepository.Progress = LogRepository.Progress()
  /// The one set that is being offered, if not all are. The stored progress then stays behind.
  private var offered: MarkSet?
  /// How much of this store's log, or of that set, the peer has.
  private var sent: Int64 = 0
  /// The end of this store's log at the last round.
  private var logEnd: Cursor = .start
  /// How much of this store's log the peer has, if it takes the request's changes.
  private var sending: Int64 = 0
  /// The entries of this store's log that came from the peer.
  private var known: Set<Int64> = []
  private var restarts: Int = 0
  private var batchSize: Int

  package init(store: Store, user: String, peer: String, batchSize: Int = .max) throws {
    self.batchSize = max(min(batchSize, store.database.options.syncBatchSize), 1)
    try Limits.checkIdentifier("the peer's name", bytes: peer.utf8.count)
    try store.database.requireWritable()
    (database, self.user, self.peer) = (store.database, user, peer)
    let needsRestamping = try store.database.read { connection in
      let log = try LogRepository(user: user, on: connection)
      try resume(log)
      return log.needsRestamping(now: database.options.clock())
    }
    guard needsRestamping else { return }
    try store.database.write { connection in
      let log = try LogRepository(user: user, on: connection)
      try Restamper(connection: connection, database: database).restampIfNeeded(log)
      try resume(log)
    }
  }

  /// Stores the response's changes together with both cursors. If it throws, the exchange is over.
  package mutating func receive(_ response: SyncResponse) throws {
    try SyncFormat.check(version: response.version)
    try SyncFormat.check(batch: response.changes)
    guard let request: SyncRequest = request, response.id == request.id else {
      throw EspalierError(
        .invalidInput, "the peer answered another request than the one sent; sync again")
    }
    try Limits.checkIdentifier("the peer's cursor", bytes: response.cursor.utf8.count)
    guard response.kinds.contains(Change.markKind) else {
      throw EspalierError(.invalidInput, "the peer doesn't take marks; sync with one that does")
    }
    if response.restarted { restarts += 1 }
    guard restarts <= Self.restartLimit,
      !response.more || response.restarted || response.cursor != request.cursor
    else {
      throw EspalierError(
        .invalidInput, "the sync is making no progress: the peer keeps going back in its log")
    }
    summary.compareClocks(peer: response.time, own: database.options.clock())
    let database: Database = database
    if isIdle(response) {
      self.request = nil
      return
    }
    try database.write { try store(response, to: request, on: $0) }
  }

  /// Replaces a request that the peer found too large.
  mutating func halveBatch() throws {
    batchSize = max((request?.changes.count ?? 0) / 2, 1)
    try replaceRequest()
  }

  /// The sets with marks that the peer may lack.
  func unsentSets() throws -> [(set: MarkSet, tree: String)] {
    try database.read { try LogRepository(user: user, on: $0).sets(after: progress.sent) }
  }

  /// Starts again, to send only one set, or with nil all of them.
  mutating func offer(_ set: MarkSet?) throws {
    (offered, sent) = (set, progress.sent)
    try replaceRequest()
  }

  private mutating func replaceRequest() throws {
    let database: Database = database
    try database.read { connection in
      let log: LogRepository = try LogRepository(user: user, on: connection)
      if try log.runs.fits(logEnd) {
        try prepareRequest(log, sendsChanges: true)
      } else {
        try resume(log)
      }
    }
  }

  /// Whether there is nothing to store, not even a cursor.
  private func isIdle(_ response: SyncResponse) -> Bool {
    response.changes.isEmpty && !response.restarted && !response.more
      && response.cursor == progress.cursor ?? Cursor.start.description
      && progress.sent == logEnd.sequence
  }

  private mutating func store(
    _ response: SyncResponse, to request: SyncRequest, on connection: Connection
  ) throws {
    let before: LogRepository = try LogRepository(user: user, on: connection)
    // Another sync with this peer, or a restore of this store, has overtaken what is in memory.
    let isOvertaken: Bool = try before.progress(with: peer) != progress || !before.runs.fits(logEnd)
    let outcome: Merger.Outcome = try Merger(
      connection: connection, database: database, userName: user
    ).merge(response.changes)
    summary.add(outcome, received: response.changes.count)
    let log: LogRepository = try LogRepository(user: user, on: connection)
    guard !isOvertaken else { return try resume(log) }
    progress.cursor = response.cursor
    if response.restarted {
      (progress.sent, sent, known) = (0, 0, [])
    } else if !response.more {
      sent = sending
      // What is sent set by set goes once more with all the rest, and is counted then.
      if offered == nil { summary.sent += request.changes.count }
    }
    known.formUnion(outcome.sequences)
    try prepareRequest(log, sendsChanges: !response.more)
    if !response.more, self.request?.changes.isEmpty == true {
      sent = sending
      self.request = nil
    }
    if offered == nil { progress.sent = sent }
    try log.save(progress, with: peer)
  }

  private mutating func resume(_ log: LogRepository) throws {
    (progress, known) = (try log.progress(with: peer), [])
    sent = progress.sent
    // A new peer may hold most of these marks, as a copy does, so it is heard first.
    try prepareRequest(log, sendsChanges: progress.cursor != nil)
  }

  private mutating func prepareRequest(_ log: LogRepository, sendsChanges: Bool) throws {
    let batch: LogRepository.Batch =
      sendsChanges
      ? try log.batch(after: sent, in: offered, skipping: known, limit: batchSize)
      : LogRepository.Batch(end: sent)
    (sending, logEnd) = (batch.end, try log.runs.end())
    request = SyncRequest(
      id: String(UInt64.random(in: 0...UInt64.max), radix: 16),
      user: user,
      kinds: SyncFormat.kinds, cursor: progress.cursor, limit: batchSize, changes: batch.changes)
  }
}

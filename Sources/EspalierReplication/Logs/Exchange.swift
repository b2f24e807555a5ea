import EspalierBase

/// One sync, from the side that starts it, a round at a time. It knows no transport, and no SQL.
package struct SyncExchange: Sendable {
  /// What to send next, or nil when both sides have everything.
  package private(set) var request: SyncRequest?
  package private(set) var summary: SyncSummary = SyncSummary()

  let replica: any Replica
  private let user: String
  private let peer: String
  /// As stored.
  private var progress: PeerProgress = PeerProgress()
  /// The lanes that are being offered, if not all are. The stored progress then stays behind.
  private var offered: LogPart?
  /// How much of this store's log, or of those lanes, the peer has.
  private var sent: Int64 = 0
  /// The end of this store's log at the last round.
  private var logEnd: Cursor = .start
  /// How much of this store's log the peer has, if it takes the request's changes.
  private var sending: Int64 = 0
  /// The entries of this store's log that came from the peer.
  private var known: Set<Int64> = []
  private var restarts: Int = 0
  private var batchSize: Int

  package init(replica: any Replica, user: String, peer: String, batchSize: Int) throws {
    try Limits.checkIdentifier("the peer's name", bytes: peer.utf8.count)
    self.replica = replica
    self.user = user
    self.peer = peer
    self.batchSize = max(batchSize, 1)
    try replica.read { try resume($0) }
  }

  /// Stores the response's changes together with both cursors. If it throws, the exchange is over.
  package mutating func receive(_ response: SyncResponse) throws {
    try SyncFormat.check(version: response.version)
    try SyncFormat.check(batch: response.changes)
    guard let request else { return }
    try SyncFormat.check(answered: response.id, sent: request.id)
    try Limits.checkIdentifier("the peer's cursor", bytes: response.cursor.utf8.count)
    guard response.kinds.contains(Change.markKind) else {
      throw EspalierError(.invalidInput, "the peer doesn't take marks; sync with one that does")
    }
    if response.restarted { restarts += 1 }
    try SyncFormat.requireProgress(
      !response.more || response.restarted || response.cursor != request.cursor, restarts: restarts)
    summary.compareClocks(peer: response.time, own: replica.now)
    if isIdle(response) {
      self.request = nil
      return
    }
    try replica.write { try store(response, to: request, in: $0) }
  }

  /// Replaces a request that the peer found too large.
  mutating func halveBatch() throws {
    batchSize = max((request?.changes.count ?? 0) / 2, 1)
    try replaceRequest()
  }

  /// A part for each lane with marks that the peer may lack, oldest first.
  func unsentLanes() throws -> [LogPart] {
    var parts: [Lane: LogPart] = [:]
    try replica.read { log in
      try log.scan(after: progress.sent) { sequence, change in
        let lane = Lane(of: change)
        parts[lane, default: LogPart(lanes: [lane], first: sequence)].last = sequence
        return true
      }
    }
    return parts.values.sorted { $0.first < $1.first }
  }

  /// Starts again, to send only some lanes, or with nil all of them.
  mutating func offer(_ part: LogPart?) throws {
    offered = part
    sent = progress.sent
    try replaceRequest()
  }

  private mutating func replaceRequest() throws {
    try replica.read { log in
      if try log.fits(logEnd) {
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
    _ response: SyncResponse, to request: SyncRequest, in log: any DeviceLog
  ) throws {
    // Another sync with this peer, or a restore of this store, has overtaken what is in memory.
    let isOvertaken = try log.progress(with: peer) != progress || !log.fits(logEnd)
    let outcome = try log.merge(response.changes)
    summary.add(outcome, received: response.changes.count)
    guard !isOvertaken else { return try resume(log) }
    progress.cursor = response.cursor
    if response.restarted {
      progress.sent = 0
      sent = 0
      known = []
    } else if !response.more {
      sent = sending
      // What is sent in some lanes goes once more with all the rest, and is counted then.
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

  private mutating func resume(_ log: any DeviceLog) throws {
    progress = try log.progress(with: peer)
    known = []
    sent = progress.sent
    // A new peer may hold most of these marks, as a copy does, so it is heard first.
    try prepareRequest(log, sendsChanges: progress.cursor != nil)
  }

  private mutating func prepareRequest(_ log: any DeviceLog, sendsChanges: Bool) throws {
    let batch =
      sendsChanges
      ? try log.batch(after: sent, in: offered, skipping: known, limit: batchSize)
      : Batch(end: sent)
    sending = batch.end
    logEnd = try log.end()
    request = SyncRequest(
      id: SyncFormat.makeRequestID(), user: user, kinds: SyncFormat.kinds,
      cursor: progress.cursor, limit: batchSize, changes: batch.changes)
  }
}

import EspalierBase

/// One sync of one log, from the side that starts it, a round at a time.
///
/// It holds the rules for marks and trees alike, and knows no transport, wire format or SQL. Each step is
/// lent the log inside a transaction. If a step throws, the exchange is over.
package struct Exchange<Entry: LogEntry>: Sendable {
  /// Which of this side's entries go to the peer. The peer's come in any case.
  package enum Scope: Sendable {
    case everything
    case nothing
    /// Some of the entries in a stretch of the log. The stored progress stays behind them.
    case part(Range<Int64>, includes: @Sendable (Entry) -> Bool)
  }

  /// What to send next, or nil when both sides have everything.
  package private(set) var offer: Offer<Entry>?
  /// The progress as it is stored.
  package private(set) var progress: PeerProgress = PeerProgress()
  /// How many changes the peer has taken.
  package private(set) var sentCount: Int = 0
  /// What the next offers hold.
  package var scope: Scope = .everything

  private var batchSize: Int
  /// How much of the scope the peer has.
  private var sent: Int64 = 0
  /// How much of the scope the peer has, if it takes the offer.
  private var sending: Int64 = 0
  /// The end of this side's log at the last step.
  private var logEnd: Cursor = .start
  /// The numbers of the entries that came from the peer.
  private var known: Set<Int64> = []
  private var restarts: Int = 0

  package init(batchSize: Int) {
    self.batchSize = max(batchSize, 1)
  }

  /// Starts from the stored progress, and makes the first offer.
  package mutating func resume(_ log: some PeerLog<Entry>) throws {
    if try isOvertaken(in: log) { known = [] }
    progress = try log.progress()
    sent = progress.sent
    // A new peer may hold most of this log, as a copy does, so it is heard first.
    try makeOffer(from: log, sendsChanges: progress.cursor != nil && !log.isUnsettled())
  }

  /// Checks an answer, and returns whether it brings anything to store, if only a cursor. An idle sync
  /// thus takes no write lock.
  package mutating func check(_ answer: Answer<Entry>) throws -> Bool {
    try answer.check(following: offer?.cursor, restarts: &restarts)
    return !answer.changes.isEmpty || answer.restarted || answer.more
      || answer.cursor != progress.cursor ?? Cursor.start.description
      || progress.sent != logEnd.sequence
  }

  /// Stores a checked answer's changes together with the progress, and makes the next offer.
  package mutating func store(_ answer: Answer<Entry>, in log: some PeerLog<Entry>) throws {
    // The changes lie past the stored cursor, or are here already, so dropping them loses nothing.
    guard try !isOvertaken(in: log) else { return try resume(log) }
    let stored = progress
    let startsOver = answer.restarted || progress.cursor == nil
    if startsOver {
      log.startOver()
      known = []
      sent = 0
      progress.sent = 0
    } else if !answer.more {
      sent = sending
      // A part goes once more with all the rest, and is counted then.
      if !isPartial { sentCount += offer?.changes.count ?? 0 }
    }
    progress.cursor = answer.cursor
    known.formUnion(try log.merge(answer.changes))
    if !answer.more { try log.settle() }
    try makeOffer(from: log, sendsChanges: !answer.more)
    if offer?.changes.isEmpty == true {
      sent = sending
      if !answer.more { offer = nil }
    }
    if !isPartial { progress.sent = sent }
    if startsOver || progress != stored { try log.save(progress) }
  }

  /// Halves the next offers if the peer found this one too large, and returns whether it has.
  package mutating func halveBatch(after refusal: EspalierError) -> Bool {
    guard refusal.code == .batchTooLarge, let count = offer?.changes.count, count > 1 else {
      return false
    }
    batchSize = count / 2
    return true
  }

  private var isPartial: Bool {
    if case .part = scope { true } else { false }
  }

  /// Whether another sync with this peer, a join or a restore has outdated what is in memory.
  private func isOvertaken(in log: some PeerLog<Entry>) throws -> Bool {
    try log.progress() != progress || !log.fits(logEnd)
  }

  private mutating func makeOffer(from log: some PeerLog<Entry>, sendsChanges: Bool) throws {
    let limit = sendsChanges ? batchSize : 0
    let known = known
    let batch =
      switch scope {
      case .everything:
        try log.batch(after: sent, limit: limit) { sequence, _ in !known.contains(sequence) }
      case .nothing:
        try log.batch(after: sent, limit: 0) { sequence, _ in !known.contains(sequence) }
      case .part(let stretch, let includes):
        try log.batch(after: sent, limit: limit, within: stretch) {
          !known.contains($0) && includes($1)
        }
      }
    sending = batch.end
    logEnd = try log.end()
    offer = Offer(
      cursor: progress.cursor, limit: batchSize, changes: batch.changes, hasMore: batch.hasMore)
  }
}

extension EspalierError {
  /// Whether a peer has no room for what it was sent. Its own changes can still come.
  package var isRefusalForRoom: Bool { code == .quotaExceeded || code == .batchTooLarge }
}

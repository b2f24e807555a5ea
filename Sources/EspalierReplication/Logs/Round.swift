import EspalierBase

/// The first half of a round of a sync, whichever wire format carries it.
package struct Offer<Entry: LogEntry>: Sendable {
  /// How much of the peer's log the sender has, or nil for none of it.
  package let cursor: String?
  /// The most changes to send back.
  package let limit: Int
  package let changes: [Entry]
  /// Whether the sender has further changes, which did not fit.
  package var hasMore: Bool = false
}

/// The peer's half of a round.
package struct Answer<Entry: LogEntry>: Sendable {
  /// How much of the peer's log the sender has, once it has stored `changes`.
  package let cursor: String
  package let changes: [Entry]
  /// Whether the offer's cursor didn't fit the peer's log, which is therefore sent from its start.
  package let restarted: Bool
  /// Whether more of the log lies past `cursor`. With this or `restarted`, the offer was not taken.
  package let more: Bool

  /// Refuses an answer that is malformed, or from a peer that would keep the rounds going forever.
  package func check(following sent: String?, restarts: inout Int) throws {
    guard (1...SyncFormat.cursorBytes).contains(cursor.utf8.count) else {
      throw EspalierError(
        .limitExceeded, "the peer's cursor must have 1 to \(SyncFormat.cursorBytes) bytes")
    }

    try SyncFormat.check(batch: changes)
    if restarted { restarts += 1 }
    try SyncFormat.requireProgress(!more || restarted || cursor != sent, restarts: restarts)
  }
}

extension NumberedLog {
  /// Answers one round, with the entries in `stretch` that the sender lacks.
  ///
  /// The offer's changes are merged only if the sender then has the whole log. So its cursor covers
  /// them: they are not echoed, and a restore that loses them makes the cursor misfit.
  func answer(
    _ offer: Offer<Entry>, within stretch: Range<Int64> = 1..<Int64.max,
    merge: ([Entry]) throws -> Void
  ) throws -> Answer<Entry> {
    let start = try sequence(of: offer.cursor)
    var batch = try batch(after: start ?? 0, limit: offer.limit, within: stretch)
    if start != nil, !batch.hasMore, !offer.changes.isEmpty {
      try merge(offer.changes)
      batch.end = try lastSequence()
    }
    return Answer(
      cursor: try cursor(at: batch.end).description, changes: batch.changes,
      restarted: start == nil, more: batch.hasMore)
  }
}

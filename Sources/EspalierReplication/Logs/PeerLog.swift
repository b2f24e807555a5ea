/// A device's log together with what it remembers of one peer, for the length of a transaction.
package protocol PeerLog<Entry>: NumberedLog {
  func progress() throws -> PeerProgress

  func save(_ progress: PeerProgress) throws

  /// Stores the peer's changes, and returns the numbers of the entries that need not go back to it.
  /// A log that remembers those itself leaves them out of its scans instead.
  func merge(_ changes: [Entry]) throws -> [Int64]

  /// Forgets which entries came from the peer, which may have lost any of them.
  func startOver()

  /// Whether the log has entries to write before it is sent, which depend on all that the peer has.
  func isUnsettled() throws -> Bool

  /// Writes those entries.
  func settle() throws
}

extension PeerLog {
  package func isUnsettled() -> Bool { false }

  package func settle() {}
}

/// How far the syncs with one peer have come. The two parts are only ever saved together.
package struct PeerProgress: Equatable, Sendable {
  /// How much of the peer's log this side has, or nil before the first sync.
  package var cursor: String?
  /// How much of this side's log the peer has.
  package var sent: Int64

  package init(cursor: String? = nil, sent: Int64 = 0) {
    self.cursor = cursor
    self.sent = sent
  }
}

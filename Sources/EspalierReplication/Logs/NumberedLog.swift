/// A log whose entries are numbered from 1, as one transaction sees it.
package protocol NumberedLog {
  /// The number of the newest entry that was ever written, or 0.
  func lastSequence() throws -> Int64

  /// The cursor of a peer that has the entries through `sequence`.
  func cursor(at sequence: Int64) throws -> Cursor

  /// Whether this log, up to the cursor, is the one that the cursor was made from.
  func fits(_ cursor: Cursor) throws -> Bool
}

extension NumberedLog {
  package func end() throws -> Cursor {
    try cursor(at: lastSequence())
  }

  /// The sequence number of a cursor, or nil if it is no cursor of this log.
  package func sequence(of text: String?) throws -> Int64? {
    guard let cursor = text.map(Cursor.init) ?? .start, try fits(cursor) else { return nil }
    return cursor.sequence
  }

  /// For a log in which each entry has one cursor.
  package func fits(_ cursor: Cursor) throws -> Bool {
    try cursor == .start
      || (cursor.sequence <= lastSequence() && self.cursor(at: cursor.sequence) == cursor)
  }
}

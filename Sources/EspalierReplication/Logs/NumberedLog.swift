/// What a log holds and a message carries: a mark, or a change to a tree's nodes.
package protocol LogEntry: Sendable {
  /// How much of a batch's room for text it takes.
  var bytes: Int { get }
}

/// A log whose entries are numbered from 1, as one transaction sees it.
package protocol NumberedLog<Entry> {
  associatedtype Entry: LogEntry

  /// Visits the entries after `sequence` in order, while `body` returns true.
  func scan(after sequence: Int64, while body: (Int64, Entry) throws -> Bool) throws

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

  /// Compares the cursor with the log's own at that place, which suits a log with one for each entry.
  package func fits(_ cursor: Cursor) throws -> Bool {
    try cursor == .start
      || (cursor.sequence <= lastSequence() && self.cursor(at: cursor.sequence) == cursor)
  }
}

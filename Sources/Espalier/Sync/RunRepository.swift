import EspalierSQLite

/// Where an open store last left each user's log. If the log still ends there, its run goes on.
final class RunMemory: @unchecked Sendable {
  private let lock: RecursiveLock = RecursiveLock()
  private var ends: [Int64: Cursor] = [:]

  subscript(user: Int64) -> Cursor? {
    get { lock.withLock { ends[user] } }
    set { lock.withLock { ends[user] = newValue } }
  }
}

/// The runs of one user's change log.
struct RunRepository {
  /// A peer whose cursor is in an older run than these starts over.
  private static let runsKept: Int = 10_000

  let connection: Connection
  let user: Int64

  func cursor(at sequence: Int64) throws -> Cursor {
    let run: Int64 = try connection.integer(
      "SELECT id FROM run WHERE user = ? AND first_sequence <= ? ORDER BY first_sequence DESC LIMIT 1",
      user, sequence)
    return Cursor(run: run, sequence: sequence)
  }

  func end() throws -> Cursor {
    try cursor(at: ChangeLog.end(of: user, on: connection))
  }

  /// Whether this log, up to the cursor, is the one that the cursor was made from.
  func fits(_ cursor: Cursor) throws -> Bool {
    try cursor == .start
      || (cursor.sequence <= ChangeLog.end(of: user, on: connection)
        && self.cursor(at: cursor.sequence) == cursor)
  }

  /// Records that the entries after `oldEnd`, through `newEnd`, were just written.
  func extend(from oldEnd: Int64, to newEnd: Int64, memory: RunMemory) throws {
    var run: Int64 = memory[user]?.run ?? 0
    if try memory[user] != cursor(at: oldEnd) {
      run = .random(in: 1...Int64.max)
      try connection.execute("INSERT OR REPLACE INTO run VALUES (?, ?, ?)", user, oldEnd &+ 1, run)
      if run % 128 == 0 { try prune(keeping: Self.runsKept) }
    }
    memory[user] = Cursor(run: run, sequence: newEnd)
  }

  /// The old runs become one with a new id. No cursor from before fits it, and later ones can.
  func prune(keeping count: Int) throws {
    let before: Int = connection.totalChanges
    try connection.execute(
      """
      DELETE FROM run WHERE user = ?1 AND first_sequence > 1 AND first_sequence <= (
        SELECT first_sequence FROM run WHERE user = ?1 ORDER BY first_sequence DESC LIMIT 1 OFFSET ?2)
      """, user, count)
    if connection.totalChanges != before { try renameFirst() }
  }

  /// After this, no earlier cursor fits.
  func replaceAll() throws {
    try connection.execute("DELETE FROM run WHERE user = ?", user)
    try renameFirst()
  }

  private func renameFirst() throws {
    try connection.execute(
      "INSERT OR REPLACE INTO run VALUES (?, 1, ?)", user, Int64.random(in: 1...Int64.max))
  }
}

import EspalierSQLite

/// The runs of one user's change log.
struct RunRepository {
  /// A peer whose cursor is in an older run than these starts over.
  private static let runsKept: Int = 10_000

  let connection: Connection
  let user: Int64

  func cursor(at sequence: Int64) throws -> Cursor {
    let run = try connection.integer(
      "SELECT id FROM run WHERE user = ? AND first_sequence <= ? ORDER BY first_sequence DESC LIMIT 1",
      user, sequence)
    return Cursor(run: run, sequence: sequence)
  }

  /// Records that the entries after `oldEnd`, through `newEnd`, were just written. The run goes on
  /// if the log ended where this store, since it was opened, last left it.
  func extend(from oldEnd: Int64, to newEnd: Int64, ends: Locked<[Int64: Cursor]>) throws {
    let left = ends.withLock { $0[user] }
    var run = left?.run ?? 0
    if try left != cursor(at: oldEnd) {
      run = try start(at: oldEnd &+ 1)
      if run % 128 == 0 { try prune(keeping: Self.runsKept) }
    }
    ends.withLock { $0[user] = Cursor(run: run, sequence: newEnd) }
  }

  /// The old runs become one with a new id. No cursor from before fits it, and later ones can.
  func prune(keeping count: Int) throws {
    let before = connection.totalChanges
    try connection.execute(
      """
      DELETE FROM run WHERE user = ?1 AND first_sequence > 1 AND first_sequence <= (
        SELECT first_sequence FROM run WHERE user = ?1 ORDER BY first_sequence DESC LIMIT 1 OFFSET ?2)
      """, user, count)
    if connection.totalChanges != before { try start(at: 1) }
  }

  /// After this, no earlier cursor fits.
  func replaceAll() throws {
    try removeAll()
    try start(at: 1)
  }

  func removeAll() throws {
    try connection.execute("DELETE FROM run WHERE user = ?", user)
  }

  @discardableResult
  private func start(at sequence: Int64) throws -> Int64 {
    let run = Int64.random(in: 1...Int64.max)
    try connection.execute(
      "INSERT OR REPLACE INTO run (user, first_sequence, id) VALUES (?, ?, ?)", user, sequence, run)
    return run
  }
}

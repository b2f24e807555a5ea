import EspalierSQLite

/// Reads one user's change log.
struct LogRepository {
  /// Which mark an entry stands for, by the key of its node.
  struct Entry {
    let flag: Flag
    let node: Int64
    let reach: Reach
  }

  /// Selects the entries of the marks that are not dead for good, as those older than their tree-wide mark
  /// are. Any other dead mark can come back to life when its node moves.
  private static let liveEntries: SQL = """
    SELECT log.sequence, tree.name, log.node, log.flag, log.reach, mark.value
    FROM change_log AS log
    CROSS JOIN mark ON mark.profile = log.profile AND mark.flag = log.flag AND mark.node = log.node
      AND mark.reach = log.reach
    CROSS JOIN profile ON profile.key = log.profile
    CROSS JOIN tree ON tree.key = profile.tree
    LEFT JOIN mark AS whole ON whole.profile = log.profile AND whole.flag = log.flag
      AND whole.node = '' AND whole.reach = 1
    WHERE log.user = ?1 AND log.sequence > ?2 AND mark.value >> 1 >= ifnull(whole.value, 0) >> 1
    """
  private static let inFirstFormat: SQL = "\(liveEntries) ORDER BY log.sequence"
  private static let syncedEntries: SQL =
    "\(liveEntries) AND (profile.unsynced >> log.flag) & 1 = 0 ORDER BY log.sequence"

  let connection: Connection
  /// The user's key. It is 0, which matches no row, for a user whom the store doesn't know.
  let user: Int64

  func lastSequence() throws -> Int64 {
    try connection.integer("SELECT last_sequence FROM user WHERE key = ?", user)
  }

  /// Visits the changes that sync, after `sequence` while `body` returns true.
  func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws {
    try connection.scan(
      connection.hasFirstFormat() ? Self.inFirstFormat : Self.syncedEntries, user, sequence
    ) { row in
      try body(
        row.int64(0),
        Change(
          tree: row.string(1), node: NodeID(row.string(2)), flag: row.flag(3), reach: row.reach(4),
          value: row.mark(5)))
    }
  }

  /// A profile's entries after `sequence` whose nodes exist, or nil if there are over `limit`.
  func entries(profile: Int64, tree: Int64, after sequence: Int64, limit: Int) throws -> [Entry]? {
    let entries = try connection.all(
      """
      SELECT log.flag, node.key, log.reach FROM change_log AS log
      CROSS JOIN node ON node.tree = ? AND node.id = log.node
      WHERE log.user = ? AND log.sequence > ? AND log.profile = ?
      LIMIT ?
      """, tree, user, sequence, profile, limit + 1
    ) { Entry(flag: $0.flag(0), node: $0.int64(1), reach: $0.reach(2)) }
    return entries.count > limit ? nil : entries
  }
}

import EspalierSQLite

/// Reads one user's change log for a peer, and keeps the cursors of the syncs that this store starts.
struct LogRepository {
  struct Batch {
    var changes: [Change] = []
    /// The sequence number that it reaches.
    var end: Int64
    var hasMore: Bool = false
  }

  /// How far the syncs with one peer have come. The two parts are only ever saved together.
  struct Progress: Equatable {
    var cursor: String?
    var sent: Int64 = 0
  }

  /// A mark is dead for good if its stamp is older than that of its tree-wide mark. Any other dead
  /// mark can come back to life, when its node moves.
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
      AND (?3 ISNULL OR (log.profile = ?3 AND log.flag = ?4))
    ORDER BY log.sequence
    """

  let connection: Connection
  /// 0, which matches no row, for a user whom the store doesn't know.
  let user: Int64
  private let newestStamp: Int64

  init(user name: String, on connection: Connection) throws {
    try Limits.checkIdentifier("the user's name", bytes: name.utf8.count)
    self.connection = connection
    (user, newestStamp) =
      try connection.first("SELECT key, newest_stamp FROM user WHERE name = ?", name) {
        ($0.int64(0), $0.int64(1))
      } ?? (0, 0)
  }

  func needsRestamping(now: Int64) -> Bool {
    newestStamp > StampClock.horizon(now: now)
  }

  var runs: RunRepository { RunRepository(connection: connection, user: user) }

  /// The sequence number of a cursor, or nil if it is no cursor of this log.
  func sequence(of text: String?) throws -> Int64? {
    guard let cursor: Cursor = text.map(Cursor.init) ?? .start, try runs.fits(cursor) else {
      return nil
    }
    return cursor.sequence
  }

  /// The sets that have entries after `sequence`, with the names of their trees.
  func sets(after sequence: Int64) throws -> [(set: MarkSet, tree: String)] {
    try connection.all(
      """
      SELECT log.profile, log.flag, tree.name
      FROM (SELECT DISTINCT profile, flag FROM change_log WHERE user = ? AND sequence > ?) AS log
      CROSS JOIN profile ON profile.key = log.profile CROSS JOIN tree ON tree.key = profile.tree
      """, user, sequence
    ) { (MarkSet(profile: $0.int64(0), flag: $0.flag(1)), $0.string(2)) }
  }

  /// Visits the changes after `sequence`, of one set or of all, while `body` returns true.
  func scan(
    after sequence: Int64, in set: MarkSet? = nil, skipping known: Set<Int64> = [],
    while body: (Int64, Change) throws -> Bool
  ) throws {
    try connection.scan(Self.liveEntries, user, sequence, set?.profile, set?.flag) { row in
      try known.contains(row.int64(0))
        || body(
          row.int64(0),
          Change(
            tree: row.string(1), node: NodeID(row.string(2)), flag: row.flag(3),
            reach: row.reach(4), value: row.mark(5)))
    }
  }

  func batch(
    after sequence: Int64, in set: MarkSet? = nil, skipping known: Set<Int64> = [], limit: Int
  ) throws -> Batch {
    var batch: Batch = Batch(end: try ChangeLog.end(of: user, on: connection))
    guard sequence < batch.end else { return batch }
    var bytes: Int = 0
    try scan(after: sequence, in: set, skipping: known) { sequence, change in
      bytes += change.textBytes
      batch.hasMore =
        batch.changes.count >= min(limit, SyncFormat.batchChanges) || bytes > SyncFormat.batchBytes
      if batch.hasMore { batch.end = sequence - 1 } else { batch.changes.append(change) }
      return !batch.hasMore
    }
    return batch
  }

  func progress(with peer: String) throws -> Progress {
    try connection.first("SELECT cursor, sent FROM peer WHERE user = ? AND name = ?", user, peer) {
      Progress(cursor: $0.string(0), sent: $0.int64(1))
    } ?? Progress()
  }

  func save(_ progress: Progress, with peer: String) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO peer VALUES (?, ?, ?, ?)", user, peer, progress.cursor, progress.sent)
  }

  /// Has every exchange start over, whichever side starts it.
  func forgetPeers() throws {
    try connection.execute("DELETE FROM peer WHERE user = ?", user)
    try runs.replaceAll()
  }
}

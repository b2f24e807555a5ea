import EspalierSQLite

/// The checks that cover a whole store at once.
struct FileAudit {
  private static let logMatchesMark: SQL = """
    log.sequence = mark.sequence AND log.profile = mark.profile AND log.flag = mark.flag
      AND log.node = mark.node AND log.reach = mark.reach
    """
  private static let strayEntries: SQL = """
    change_log AS log WHERE NOT EXISTS (SELECT 1 FROM mark WHERE \(logMatchesMark))
    """
  private static let unloggedMarks: SQL = """
    mark JOIN profile ON profile.key = mark.profile
    WHERE mark.sequence IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM change_log AS log WHERE log.user = profile.user AND \(logMatchesMark))
    """
  private static let newestByUser: SQL = """
    (SELECT profile.user, max(value) >> 1 AS stamp, ifnull(max(sequence), 0) AS sequence
      FROM mark JOIN profile ON profile.key = mark.profile GROUP BY profile.user) AS newest
    """

  /// The bounds are those of `StampClock`.
  private static let clockIsOutOfRange: SQL =
    "min(newest_stamp, learned_at) < 0 OR max(newest_stamp >> 19, learned_at) > (1 << 43) - 2"
  private static let ownerlessCaches: [(table: String, rows: SQL)] = [
    ("block", "block WHERE parent NOT IN (SELECT key FROM node)"),
    ("tally", "tally WHERE profile NOT IN (SELECT key FROM profile)"),
  ]

  let connection: Connection
  let faults: FaultList

  /// Whether SQLite finds its own structures sound. If not, no other check can be trusted.
  func checkPages() throws -> Bool {
    let problems: [String] = try connection.all("PRAGMA integrity_check(20)") { $0.string(0) }
    guard problems != ["ok"] else { return true }
    for problem in problems { faults.add("the file: \(problem)", repairable: false) }
    return false
  }

  func checkNodeCount(reached: Int) throws {
    let lost: Int = Int(try connection.integer("SELECT count(*) FROM node")) - reached
    guard lost != 0 else { return }
    faults.add(
      "\(counted(lost, "node")) cannot be reached from the top: a parent is missing, in another tree, too "
        + "deep or part of a cycle", repairable: false)
  }

  /// What belongs to nothing would come to belong to whatever takes that key next.
  func checkOwners() throws {
    for (table, rows) in Self.ownerlessCaches {
      try count("rows of \(table) that belong to nothing", in: rows)
    }
    try count(
      "marks that belong to no user",
      in:
        "mark WHERE profile NOT IN (SELECT profile.key FROM profile JOIN user ON user.key = profile.user)",
      repairable: false)
  }

  func checkData() throws {
    try count(
      "nodes with data that is not JSON", in: "node WHERE data NOTNULL AND NOT json_valid(data)",
      repairable: false)
  }

  static func removeOwnerlessCaches(on connection: Connection) throws {
    for (_, rows) in ownerlessCaches { try connection.execute("DELETE FROM \(rows)") }
  }

  func checkChangeLog() throws {
    try count("change log entries without a mark", in: Self.strayEntries)
    try count("marks that are missing from the change log", in: Self.unloggedMarks)
    try count(
      "users with a clock or a log that is behind their marks",
      in: """
        user JOIN \(Self.newestByUser) ON newest.user = user.key
        WHERE newest.stamp > newest_stamp OR newest.sequence > last_sequence
        """)
    try count("users with a clock that is out of range", in: "user WHERE \(Self.clockIsOutOfRange)")
  }

  func checkStamps(now: Int64) throws {
    let users = try connection.integer(
      "SELECT count(*) FROM user WHERE newest_stamp > ? AND NOT (\(Self.clockIsOutOfRange))",
      StampClock.horizon(now: now))
    if users > 0 { faults.add("users with stamps over 100 years ahead of the clock: \(users)") }
  }

  static func rebuildChangeLog(now: Int64, on connection: Connection) throws {
    try connection.execute("DELETE FROM \(strayEntries)")
    try connection.execute(
      """
      INSERT OR IGNORE INTO change_log
      SELECT profile.user, mark.sequence, mark.profile, mark.flag, mark.node, mark.reach
      FROM \(unloggedMarks)
      """)
    try connection.execute(
      "UPDATE user SET newest_stamp = 0, learned_at = ? WHERE \(clockIsOutOfRange)", now)
    try connection.execute(
      """
      UPDATE user SET newest_stamp = max(newest_stamp, newest.stamp),
        last_sequence = max(last_sequence, newest.sequence)
      FROM \(newestByUser) WHERE newest.user = user.key
      """)
  }

  private func count(_ fault: String, in rows: SQL, repairable: Bool = true) throws {
    let count: Int64 = try connection.integer("SELECT count(*) FROM \(rows)")
    if count > 0 { faults.add("\(fault): \(count)", repairable: repairable) }
  }
}

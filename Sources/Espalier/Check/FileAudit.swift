import EspalierSQLite

/// The checks that cover a whole store at once.
struct FileAudit {
  let connection: Connection
  let faults: FaultList

  /// Whether SQLite finds its own structures sound. If not, no other check can be trusted.
  func checkPages() throws -> Bool {
    let problems = try connection.all("PRAGMA integrity_check(20)") { $0.string(0) }
    guard problems != ["ok"] else { return true }
    for problem in problems { faults.add("the file: \(problem)", repairable: false) }
    return false
  }

  func checkNodeCount(reached: Int) throws {
    let lost = Int(try connection.integer("SELECT count(*) FROM node")) - reached
    guard lost != 0 else { return }
    faults.add(
      "\(counted(lost, "node")) cannot be reached from the top: a parent is missing, in another tree, too "
        + "deep or part of a cycle", repairable: false)
  }

  /// Looks for rows that belong to nothing. They would come to belong to whatever takes that key next.
  func checkOwners() throws {
    for (table, rows) in Self.ownerlessCaches(on: connection) {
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
    for (_, rows) in ownerlessCaches(on: connection) {
      try connection.execute("DELETE FROM \(rows)")
    }
  }

  func checkChangeLog() throws {
    try count("change log entries without a mark", in: ChangeLog.strayEntries)
    try count("marks that are missing from the change log", in: ChangeLog.unloggedMarks)
    try count(
      "users with a clock or a log that is behind their marks",
      in: """
        user JOIN \(ChangeLog.newestByUser) ON newest.user = user.key
        WHERE newest.stamp > newest_stamp OR newest.sequence > last_sequence
        """)
    try count(
      "users with a clock that is out of range", in: "user WHERE \(ChangeLog.clockIsOutOfRange)")
  }

  func checkStamps(now: Int64) throws {
    let users = try connection.integer(
      "SELECT count(*) FROM user WHERE newest_stamp > ? AND NOT (\(ChangeLog.clockIsOutOfRange))",
      StampClock.horizon(now: now))
    if users > 0 { faults.add("users with stamps over 100 years ahead of the clock: \(users)") }
  }

  private static func ownerlessCaches(on connection: Connection) -> [(table: String, rows: SQL)] {
    let blocks: SQL = "block WHERE parent NOT IN (SELECT key FROM node)"
    let tallies: SQL = "tally WHERE profile NOT IN (SELECT key FROM profile)"
    guard connection.hasTable("view_node") else { return [("block", blocks), ("tally", tallies)] }
    return [
      ("view_node", "view_node WHERE key >> 40 NOT IN (SELECT key FROM tree_view)"),
      ("block", "\(blocks) AND parent NOT IN (SELECT key FROM view_node)"), ("tally", tallies),
    ]
  }

  private func count(_ fault: String, in rows: SQL, repairable: Bool = true) throws {
    let count = try connection.integer("SELECT count(*) FROM \(rows)")
    if count > 0 { faults.add("\(fault): \(count)", repairable: repairable) }
  }
}

import EspalierSQLite

/// Brings back the stamps that a store made while its clock was so fast that no peer takes them.
/// They get fresh ones in their old order, above all others, so no flag changes.
struct Restamper {
  let connection: Connection
  let database: Database

  func restampAllUsers() throws {
    for name in try ProfileRepository(connection: connection).userNames() {
      try restampIfNeeded(LogRepository(user: name, on: connection))
    }
  }

  func restampIfNeeded(_ log: LogRepository) throws {
    let now = database.options.clock()
    guard log.needsRestamping(now: now) else { return }
    let far = try takeMarks(of: log.user, past: StampClock.horizon(now: now))
    try connection.execute(
      """
      UPDATE user SET learned_at = max(?2, 0), newest_stamp = (SELECT ifnull(max(value), 0) >> 1
        FROM profile CROSS JOIN mark ON mark.profile = profile.key WHERE profile.user = ?1)
      WHERE key = ?1
      """, log.user, now)
    try ChangeLog.appending(user: log.user, on: connection, memory: database.runs) { changes in
      var stamps: (old: Int64, new: Int64) = (0, 0)
      for (key, value) in far {
        if value.stamp != stamps.old { stamps = (value.stamp, try changes.nextStamp(now: now)) }
        try changes.merge(key, value: MarkValue(stamp: stamps.new, isOn: value.isOn))
      }
    }
    for profile in try ProfileRepository(connection: connection).all(user: log.user) {
      try connection.execute("DELETE FROM collected WHERE profile = ?", profile.key)
      try Recount.rebuild(profile, on: connection)
      try Journal(connection: connection).record(.everything, tree: profile.tree)
    }
    // Marks that lost to the old stamps may beat the new ones, so every exchange starts over.
    try log.forgetPeers()
  }

  /// Removes them, and returns them oldest first.
  private func takeMarks(of user: Int64, past stamp: Int64) throws -> [(MarkKey, MarkValue)] {
    let far: SQL = "profile IN (SELECT key FROM profile WHERE user = ?1) AND value >> 1 > ?2"
    let marks = try connection.all(
      "SELECT profile, flag, node, reach, value FROM mark WHERE \(far) ORDER BY value", user, stamp
    ) { row in
      let set = MarkSet(profile: row.int64(0), flag: row.flag(1))
      return (MarkKey(set: set, node: NodeID(row.string(2)), reach: row.reach(3)), row.mark(4))
    }
    try connection.execute(
      "DELETE FROM change_log WHERE user = ?1 AND sequence IN (SELECT sequence FROM mark WHERE \(far))",
      user, stamp)
    try connection.execute("DELETE FROM mark WHERE \(far)", user, stamp)
    return marks
  }
}

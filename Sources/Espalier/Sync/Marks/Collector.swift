import EspalierSQLite

/// Deletes the marks that a tree-wide mark has made dead for good. It runs with a sync, so that
/// expand-all itself stays one small write.
struct Collector {
  let connection: Connection
  let user: Int64

  /// The sets whose tree-wide mark is newer than their last collection. `flag IN (0, 1)` would
  /// build a temporary table, which costs more than a second query.
  private func due(_ flag: Flag) throws -> [(profile: Profile, flag: Flag, whole: MarkValue)] {
    try connection.all(
      """
      SELECT profile.key, profile.tree, mark.flag, mark.value FROM profile
      CROSS JOIN mark ON mark.profile = profile.key AND mark.flag = ? AND node = '' AND reach = 1
      LEFT JOIN collected ON collected.profile = mark.profile AND collected.flag = mark.flag
      WHERE profile.user = ? AND mark.sequence NOTNULL AND mark.value > ifnull(collected.value, 0)
      """, flag, user
    ) { (Profile(key: $0.int64(0), user: user, tree: $0.int64(1)), $0.flag(2), $0.mark(3)) }
  }

  func collect() throws {
    for (profile, flag, whole) in try Flag.allCases.flatMap(due) {
      try connection.execute(
        "INSERT OR REPLACE INTO collected (profile, flag, value) VALUES (?, ?, ?)", profile.key,
        flag, whole)
      // Defaults stay: they are not sent, and an import would only put them back.
      guard whole.stamp > 1,
        try connection.marks.removeAll(
          of: profile, flag: flag, stamped: 1...whole.stamp - 1)
      else { continue }
      try Recount.rebuild(profile, flags: [flag], on: connection)
    }
  }
}

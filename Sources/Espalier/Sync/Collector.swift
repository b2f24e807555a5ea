import EspalierSQLite

/// Deletes the marks that a tree-wide mark has made dead for good. It runs with a sync, so that
/// expand-all itself stays one small write.
struct Collector {
  /// Defaults are not sent, and an import would only put them back.
  private static let deadMarks: SQL =
    "profile = ?1 AND flag = ?2 AND sequence NOTNULL AND value >> 1 < ?3 >> 1"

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
        "INSERT OR REPLACE INTO collected VALUES (?, ?, ?)", profile.key, flag, whole)
      let before: Int = connection.totalChanges
      try connection.execute(
        "DELETE FROM change_log WHERE user = ?4 AND sequence IN (SELECT sequence FROM mark WHERE \(Self.deadMarks))",
        profile.key, flag, whole, user)
      guard connection.totalChanges != before else { continue }
      try connection.execute("DELETE FROM mark WHERE \(Self.deadMarks)", profile.key, flag, whole)
      try Recount.rebuild(profile, flags: [flag], on: connection)
    }
  }
}

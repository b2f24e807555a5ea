import EspalierSQLite

/// The rows in which the log and the marks disagree, for a check, and the way to mend them.
extension ChangeLog {
  private static let logMatchesMark: SQL = """
    log.sequence = mark.sequence AND log.profile = mark.profile AND log.flag = mark.flag
      AND log.node = mark.node AND log.reach = mark.reach
    """
  static let strayEntries: SQL = """
    change_log AS log WHERE NOT EXISTS (SELECT 1 FROM mark WHERE \(logMatchesMark))
    """
  static let unloggedMarks: SQL = """
    mark JOIN profile ON profile.key = mark.profile
    WHERE mark.sequence IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM change_log AS log WHERE log.user = profile.user AND \(logMatchesMark))
    """
  static let newestByUser: SQL = """
    (SELECT profile.user, max(value) >> 1 AS stamp, ifnull(max(sequence), 0) AS sequence
      FROM mark JOIN profile ON profile.key = mark.profile GROUP BY profile.user) AS newest
    """

  /// The condition that a user's clock lies outside the bounds of `StampClock`.
  static let clockIsOutOfRange: SQL =
    "min(newest_stamp, learned_at) < 0 OR max(newest_stamp >> 19, learned_at) > (1 << 43) - 2"

  static func rebuild(now: Int64, on connection: Connection) throws {
    try connection.execute("DELETE FROM \(strayEntries)")
    try connection.execute(
      """
      INSERT OR IGNORE INTO change_log (user, sequence, profile, flag, node, reach)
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
}

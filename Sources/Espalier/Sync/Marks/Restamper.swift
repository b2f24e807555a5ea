import EspalierSQLite

/// Brings back the stamps that a store made while its clock was so fast that no peer takes them.
/// They get fresh ones in their old order, above all others, so no flag changes.
struct Restamper {
  private static let usersMarks: SQL =
    "profile CROSS JOIN mark ON mark.profile = profile.key WHERE profile.user = ?"

  let transaction: Transaction

  private var connection: Connection { transaction.connection }

  func restamp(user: Int64) throws {
    let now = transaction.now
    let horizon = StampClock.horizon(now: now)
    let profiles = try connection.profiles.all(user: user)
    let far = try self.marks(of: user, past: horizon)
    for profile in profiles {
      for flag in Flag.allCases {
        try connection.marks.removeAll(of: profile, flag: flag, stamped: (horizon + 1)...Int64.max)
      }
    }
    let newest = try connection.integer("SELECT max(value) >> 1 FROM \(Self.usersMarks)", user)
    try ChangeLog.writing(user: user, in: transaction) { log in
      log.setClockBack(to: newest, now: now)
      var stamps: (old: Int64, new: Int64) = (0, 0)
      let marks = try far.map { key, value in
        if value.stamp != stamps.old { stamps = (value.stamp, try log.nextStamp(now: now)) }
        return (key: key, value: MarkValue(stamp: stamps.new, isOn: value.isOn))
      }
      try connection.marks.merge(marks, into: &log)
    }
    for profile in profiles {
      try connection.execute("DELETE FROM collected WHERE profile = ?", profile.key)
      try Recount.rebuild(profile, on: connection)
      try connection.journal.record(.everything, tree: profile.tree)
    }
    // Marks that lost to the old stamps may beat the new ones.
    try PeerRepository(connection: connection, user: user).startOver()
  }

  /// A user's marks with stamps past this one, oldest first.
  private func marks(of user: Int64, past stamp: Int64) throws -> [(MarkKey, MarkValue)] {
    try connection.all(
      "SELECT profile, flag, node, reach, value FROM \(Self.usersMarks) AND value >> 1 > ? ORDER BY value",
      user, stamp
    ) { row in
      let set = MarkSet(profile: row.int64(0), flag: row.flag(1))
      return (MarkKey(set: set, node: NodeID(row.string(2)), reach: row.reach(3)), row.mark(4))
    }
  }
}

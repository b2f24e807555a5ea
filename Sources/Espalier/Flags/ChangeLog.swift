import EspalierSQLite

/// The one writer of the change log, and of the clock that is kept with each user's log.
struct ChangeLog {
  private static let insert: BatchStatement = BatchStatement(row: "(?1, ?, ?, ?, ?, ?)") {
    "INSERT OR FAIL INTO change_log (user, sequence, profile, flag, node, reach) VALUES \($0)"
  }

  let connection: Connection
  /// The entries that are still to be written.
  private var pending: [(sequence: Int64, key: MarkKey)] = []
  private(set) var clock: StampClock
  private let user: Int64
  private var lastSequence: Int64

  /// Runs `body`, then saves the clock and the end of the log.
  static func writing<Value>(
    user: Int64, in transaction: Transaction, _ body: (inout ChangeLog) throws -> Value
  ) throws -> Value {
    let connection = transaction.connection
    var log = try ChangeLog(user: user, connection: connection)
    let oldEnd = log.lastSequence
    let value = try body(&log)
    try log.writePending()

    if log.lastSequence != oldEnd {
      try RunRepository(connection: connection, user: user).extend(
        from: oldEnd, to: log.lastSequence, ends: transaction.database.logEnds)
    }
    try connection.execute(
      "UPDATE user SET newest_stamp = ?, learned_at = ?, last_sequence = ? WHERE key = ?",
      log.clock.newest, log.clock.learnedAt, log.lastSequence, user)
    return value
  }

  /// Logs every user's marks on an id anew, so that they go to each peer once more.
  static func resend(marksOn id: NodeID, tree: Int64, in transaction: Transaction) throws {
    let connection = transaction.connection
    let marks = try connection.all(
      """
      SELECT user, profile.key, flag, reach, sequence FROM profile
      CROSS JOIN mark ON mark.profile = profile.key AND flag IN (0, 1) AND node = ?
      WHERE tree = ? AND sequence NOTNULL
      """, id, tree
    ) { row in
      let key = MarkKey(
        set: MarkSet(profile: row.int64(1), flag: row.flag(2)), node: id, reach: row.reach(3))
      return (user: row.int64(0), key: key, sequence: row.int64(4))
    }
    for (user, key, sequence) in marks {
      let next = try writing(user: user, in: transaction) {
        try $0.append(key, replacing: sequence)
      }
      try connection.execute(
        "UPDATE mark SET sequence = ? WHERE profile = ? AND flag = ? AND node = ? AND reach = ?",
        next,
        key.set.profile, key.set.flag, key.node, key.reach)
    }
  }

  /// Drops the entries of marks that are gone.
  static func remove(_ sequences: [Int64], of user: Int64, on connection: Connection) throws {
    for sequence in sequences {
      try connection.execute(
        "DELETE FROM change_log WHERE user = ? AND sequence = ?", user, sequence)
    }
  }

  /// Drops a user's whole log, with its runs.
  static func removeAll(of user: Int64, on connection: Connection) throws {
    try connection.execute("DELETE FROM change_log WHERE user = ?", user)
    try RunRepository(connection: connection, user: user).removeAll()
  }

  private init(user: Int64, connection: Connection) throws {
    self.connection = connection
    self.user = user
    let state = try connection.first(
      "SELECT newest_stamp, learned_at, last_sequence FROM user WHERE key = ?", user
    ) { (clock: StampClock(newest: $0.int64(0), learnedAt: $0.int64(1)), last: $0.int64(2)) }
    guard let state else { throw EspalierError.damaged("a profile's user is missing") }
    clock = state.clock
    lastSequence = state.last
  }

  mutating func nextStamp(now: Int64) throws -> Int64 {
    try clock.next(now: now)
  }

  /// Makes sure that later stamps beat one from elsewhere.
  mutating func observe(stamp: Int64, now: Int64) {
    clock.observe(stamp, now: now)
  }

  /// Lets later stamps be older than earlier ones.
  mutating func setClockBack(to stamp: Int64, now: Int64) {
    clock = StampClock(newest: stamp, learnedAt: max(now, 0))
  }

  /// Moves the log's end on, without an entry.
  mutating func skipEntry() {
    lastSequence &+= 1
  }

  /// Logs that a mark has changed, in place of its last entry. Returns the new entry's number.
  mutating func append(_ key: MarkKey, replacing old: Int64?) throws -> Int64 {
    if pending.count == BatchStatement.size || old ?? 0 >= pending.first?.sequence ?? .max {
      try writePending()
    }
    if let old { try Self.remove([old], of: user, on: connection) }
    lastSequence &+= 1
    pending.append((lastSequence, key))
    return lastSequence
  }

  private mutating func writePending() throws {
    try Self.insert.run(over: pending.indices, on: connection, sharing: [user]) { index, row in
      let (sequence, key) = pending[index]
      row.append(sequence)
      row.append(key.set.profile)
      row.append(Int64(key.set.flag.rawValue))
      row.append(nodeAndReachOf: key)
    }
    pending.removeAll(keepingCapacity: true)
  }
}

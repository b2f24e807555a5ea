import EspalierSQLite

/// Writes one user's marks, each with its entry in the change log.
struct ChangeLog {
  /// Which mark an entry stands for, by the key of its node.
  struct Entry {
    let flag: Flag
    let node: Int64
    let reach: Reach
  }

  /// The entry that holds a merged mark, and whether the merge wrote it.
  typealias Merged = (sequence: Int64, isNew: Bool)

  private let connection: Connection
  private let user: Int64
  private var clock: StampClock
  private var lastSequence: Int64

  /// Runs `body`, then saves the clock and the end of the log.
  static func appending<Value>(
    user: Int64, on connection: Connection, memory: RunMemory,
    _ body: (inout ChangeLog) throws -> Value
  ) throws -> Value {
    var log: ChangeLog = try ChangeLog(user: user, connection: connection)
    let oldEnd: Int64 = log.lastSequence
    let value: Value = try body(&log)
    if log.lastSequence != oldEnd {
      try RunRepository(connection: connection, user: user).extend(
        from: oldEnd, to: log.lastSequence, memory: memory)
    }
    try connection.execute(
      "UPDATE user SET newest_stamp = ?, learned_at = ?, last_sequence = ? WHERE key = ?",
      log.clock.newest, log.clock.learnedAt, log.lastSequence, user)
    return value
  }

  /// The sequence number of the user's newest entry.
  static func end(of user: Int64, on connection: Connection) throws -> Int64 {
    try connection.integer("SELECT last_sequence FROM user WHERE key = ?", user)
  }

  /// A profile's entries after `sequence` whose nodes exist, or nil if there are over `limit`.
  static func entries(
    of profile: Profile, after sequence: Int64, limit: Int, on connection: Connection
  ) throws -> [Entry]? {
    let entries: [Entry] = try connection.all(
      """
      SELECT log.flag, node.key, log.reach FROM change_log AS log
      CROSS JOIN node ON node.tree = ? AND node.id = log.node
      WHERE log.user = ? AND log.sequence > ? AND log.profile = ?
      LIMIT ?
      """, profile.tree, profile.user, sequence, profile.key, limit + 1
    ) {
      Entry(
        flag: $0.flag(0), node: $0.int64(1), reach: $0.reach(2))
    }
    return entries.count > limit ? nil : entries
  }

  private init(user: Int64, connection: Connection) throws {
    self.connection = connection
    self.user = user
    let state: (StampClock, Int64)? = try connection.first(
      "SELECT newest_stamp, learned_at, last_sequence FROM user WHERE key = ?", user
    ) { (StampClock(newest: $0.int64(0), learnedAt: $0.int64(1)), $0.int64(2)) }
    guard let state: (StampClock, Int64) = state else {
      throw EspalierError.damaged("a profile's user is missing")
    }
    (clock, lastSequence) = state
  }

  mutating func nextStamp(now: Int64) throws -> Int64 {
    try clock.next(now: now)
  }

  /// Makes sure that later stamps beat one from elsewhere.
  mutating func observe(stamp: Int64, now: Int64) {
    clock.observe(stamp, now: now)
  }

  /// Keeps the newer of this mark and the one that is there. Returns nil if that is the newer.
  @discardableResult
  mutating func merge(_ key: MarkKey, value: MarkValue) throws -> Merged? {
    let marks: MarkRepository = MarkRepository(connection: connection)
    if let old: (value: MarkValue, sequence: Int64) = try marks.find(key) {
      guard value > old.value else { return value == old.value ? (old.sequence, false) : nil }
      try connection.execute(
        "DELETE FROM change_log WHERE user = ? AND sequence = ?", user, old.sequence)
    }
    lastSequence &+= 1
    try marks.save(key, value: value, sequence: lastSequence)
    try connection.execute(
      "INSERT INTO change_log VALUES (?, ?, ?, ?, ?, ?)",
      user, lastSequence, key.set.profile, key.set.flag, key.node, key.reach)
    return (lastSequence, true)
  }
}

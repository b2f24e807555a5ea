import EspalierSQLite

/// One tree's history in a store, as far as it has not expired.
struct History {
  static let usualDays: Int = 30
  static let mostDays: Int = 36_500
  private static let day: Int64 = 86_400_000
  /// Selects the events of the tree `?1` that were learned after `?2`.
  static let events: SQL = """
    SELECT \(StoredEvent.columns) FROM step
    CROSS JOIN event ON event.tree = step.tree AND event.step = step.number
    WHERE step.tree = ?1 AND learned > ?2
    """

  let transaction: Transaction
  let tree: TreeRecord
  let keptDays: Int
  let now: Int64

  /// Opens a history. The store must have today's format.
  init(of tree: TreeRecord, in transaction: Transaction) throws {
    self.transaction = transaction
    self.tree = tree
    let days = try transaction.connection.integer(
      "SELECT keep_days FROM tree WHERE key = ?", tree.key)
    keptDays = min(max(Int(clamping: days), 0), Self.mostDays)
    now = min(max(transaction.now, 0), StampClock.lastMillisecond)
  }

  var connection: Connection { transaction.connection }

  /// The time up to which what was learned has expired.
  var cutoff: Int64 { keptDays == 0 ? .max : now - Int64(keptDays) * Self.day }

  /// Visits the events that pass some filters, newest first, while `body` returns true.
  func scan(
    of id: NodeID? = nil, since time: Timestamp? = nil, by author: String? = nil,
    while body: (StoredEvent) throws -> Bool
  ) throws {
    try connection.scan(
      """
      \(Self.events) AND node = ifnull(?3, node) AND time >= ?4 AND (?5 ISNULL OR author = ?5)
      ORDER BY step.number DESC, event.number DESC
      """, tree.key, cutoff, id, time?.millisecondsSince1970 ?? .min, author
    ) { try body(StoredEvent($0)) }
  }

  /// A step's events in their order. It has none if it has expired, or never was.
  func events(ofStep number: Int) throws -> [StoredEvent] {
    try connection.all(
      "\(Self.events) AND step.number = ?3 ORDER BY event.number", tree.key, cutoff, number,
      decode: StoredEvent.init)
  }

  /// Visits the events of the later steps that stand: those that are not undone, and undo none of the
  /// steps from that one on.
  func forEachStandingEvent(after number: Int, _ body: (StoredEvent) throws -> Void) throws {
    try connection.each(
      """
      \(Self.events) AND step.number > ?3 AND ifnull(undoes, -1) < ?3 AND NOT is_undone
      ORDER BY step.number, event.number
      """, tree.key, cutoff, number
    ) { try body(StoredEvent($0)) }
  }

  func hasSteps(ofOthersThan user: String) throws -> Bool {
    try connection.integer(
      "SELECT EXISTS (SELECT 1 FROM step WHERE tree = ? AND learned > ? AND author <> ?)", tree.key,
      cutoff, user) == 1
  }

  /// Notes that a step is undone. If it is an undo itself, the step that it had undone stands again, and so on.
  func hasEvents() throws -> Bool {
    try connection.integer("SELECT EXISTS (SELECT 1 FROM event WHERE tree = ?)", tree.key) == 1
  }

  func markUndone(_ number: Int) throws {
    var next: Int? = number
    var isUndone = true
    while let step = next {
      next =
        try connection.first(
          "UPDATE step SET is_undone = ? WHERE tree = ? AND number = ? RETURNING undoes", isUndone,
          tree.key, step
        ) { $0.isNull(0) || $0.int(0) >= step ? nil : $0.int(0) } ?? nil
      isUndone.toggle()
    }
  }

  /// Whether the store has a step with this number and time, and so the one that an undo was made for.
  func hasStep(_ number: Int, takenAt time: Int64) throws -> Bool {
    try connection.integer(
      "SELECT count(*) FROM step WHERE tree = ? AND number = ? AND time = ?", tree.key, number, time
    ) > 0
  }

  func setKeptDays(_ days: Int) throws {
    guard (0...Self.mostDays).contains(days) else {
      throw EspalierError(
        .invalidInput, "a tree's trash and history are kept for 0 to \(Self.mostDays) days")
    }
    try connection.execute("UPDATE tree SET keep_days = ? WHERE key = ?", days, tree.key)
  }
}

extension Transaction {
  /// A tree's history, or nil if the tree has never been written to in today's format.
  func history(ofTreeNamed name: String) throws -> History? {
    guard try connection.hasThirdFormat(), let tree = try trees.find(name) else { return nil }
    return try History(of: tree, in: self)
  }
}

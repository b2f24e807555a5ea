import EspalierSQLite

/// A tree's log in a store, for the length of a transaction. It is that log's one writer, and knows
/// nothing of nodes, so it is all that a hub needs.
package final class StoredTreeLog: TreeLog {
  static let columns: SQL =
    "key, name, origin, base_bytes, log_bytes, newest_stamp, learned_at, last_sequence"
  static let changeColumns: SQL = "node, field, value, order_key, stamp, stamps"

  let transaction: Transaction
  package let key: Int64
  package let name: String
  package private(set) var origin: String
  package private(set) var baseBytes: Int
  package private(set) var logBytes: Int
  private(set) var clock: StampClock
  private var last: Int64
  private var savedLast: Int64

  init(_ row: Statement, in transaction: Transaction) {
    self.transaction = transaction
    key = row.int64(0)
    name = row.string(1)
    origin = row.string(2)
    baseBytes = row.int(3)
    logBytes = row.int(4)
    clock = StampClock(newest: row.int64(5), learnedAt: row.int64(6))
    last = row.int64(7)
    savedLast = row.int64(7)
  }

  var connection: Connection { transaction.connection }
  var now: Int64 { min(max(transaction.now, 0), StampClock.lastMillisecond) }
  private var runs: RunRepository { RunRepository(connection: connection, treeLog: key) }

  package func lastSequence() -> Int64 { last }

  package func cursor(at sequence: Int64) throws -> Cursor {
    try runs.cursor(at: sequence)
  }

  package func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    try scan(after: sequence, skipping: -1 ... -1, while: body)
  }

  /// Visits the entries after `sequence` that have none of a peer's tags, while `body` returns true.
  func scan(
    after sequence: Int64, skipping peerTags: ClosedRange<Int64>,
    while body: (Int64, TreeChange) throws -> Bool
  ) throws {
    try connection.scan(
      """
      SELECT \(Self.changeColumns), sequence FROM tree_change INDEXED BY tree_change_by_sequence
      WHERE log = ? AND sequence > ? AND source NOT BETWEEN ? AND ? ORDER BY sequence
      """, key, sequence, peerTags.lowerBound, peerTags.upperBound
    ) { try body($0.int64(6), TreeChange($0)) }
  }

  package func merge(_ changes: [TreeChange]) throws {
    try merge(changes, peerTag: 0) { _, _ in }
  }

  /// Merges changes, and tells `didTake` of each that is news here, with the value that it replaces.
  func merge(
    _ changes: [TreeChange], peerTag: Int64, didTake: (TreeChange, TreeChange?) throws -> Void
  ) throws {
    clock.observe(changes.lazy.map(\.newestStamp).max() ?? 0, now: now)
    for change in changes {
      let slot = change.slot
      let old = try entry(of: change.node, slot: slot)
      if old.map(change.beats) ?? true {
        try write(change, in: slot, replacing: old, peerTag: peerTag)
        try didTake(change, old)
      } else if peerTag != 0, old?.beats(change) == false {
        try connection.execute(
          "UPDATE tree_change SET source = ? WHERE log = ? AND node = ? AND field = ?", peerTag,
          key,
          change.node, slot)
      }
    }
    try save()
  }

  /// Stamps and logs a change that is made here. It counts only after `save()`.
  func record(_ unstamped: TreeChange, hasOwnTag: Bool = false) throws {
    var change = unstamped
    change.stamp = try clock.next(now: transaction.now)
    let slot = change.slot
    let old = change.field == .removal ? nil : try entry(of: change.node, slot: slot)
    if let old {
      change.stamps = Array(([old.stamp] + old.stamps).prefix(TreeChange.ancestryLimit))
    }
    try write(change, in: slot, replacing: old, hasOwnTag: hasOwnTag)
  }

  func save() throws {
    guard last != savedLast else { return }
    try runs.extend(from: savedLast, to: last, ends: transaction.database.treeLogEnds)
    try connection.execute(
      """
      UPDATE tree_log SET log_bytes = ?, newest_stamp = ?, learned_at = ?, last_sequence = ?
      WHERE key = ?
      """, logBytes, clock.newest, clock.learnedAt, last, key)
    savedLast = last
  }

  func entry(of node: NodeID, slot: String) throws -> TreeChange? {
    try connection.first(
      "SELECT \(Self.changeColumns) FROM tree_change WHERE log = ? AND node = ? AND field = ?", key,
      node, slot, decode: TreeChange.init)
  }

  /// Drops every entry and every peer's progress.
  func clear() throws {
    try connection.execute("DELETE FROM tree_change WHERE log = ?", key)
    try connection.execute("DELETE FROM tree_peer WHERE log = ?", key)
  }

  func setBase(_ base: BaseManifest) throws {
    origin = base.origin
    baseBytes = base.bytes
    try connection.execute(
      "UPDATE tree_log SET origin = ?, base_bytes = ? WHERE key = ?", origin, baseBytes, key)
    for (number, hash) in base.hashes.enumerated() {
      try connection.execute(
        "INSERT INTO base_chunk (log, number, hash) VALUES (?, ?, ?)", key, number, hash)
    }
  }

  /// Gives the stamps past a horizon fresh ones, in their old order and above all others, so that
  /// nothing that is shown changes.
  func restamp(past horizon: Int64) throws {
    var changes: [TreeChange] = []
    var newest: Int64 = 0
    try scan(after: 0) { _, change in
      if change.newestStamp > horizon { changes.append(change) }
      newest = ([change.stamp] + change.stamps).filter { $0 <= horizon }.reduce(newest, max)
      return true
    }
    clock = StampClock(newest: newest, learnedAt: now)
    var fresh: [Int64: Int64] = [:]
    for stamp in Set(changes.flatMap { [$0.stamp] + $0.stamps }).sorted() where stamp > horizon {
      fresh[stamp] = try clock.next(now: now)
      try connection.execute(
        "UPDATE struck SET stamp = ? WHERE log = ? AND stamp = ?", fresh[stamp], key, stamp)
    }
    for old in changes {
      var change = old
      change.stamp = fresh[old.stamp] ?? old.stamp
      change.stamps = old.stamps.map { fresh[$0] ?? $0 }
      try connection.execute(
        "DELETE FROM tree_change WHERE log = ? AND node = ? AND field = ?", key, old.node, old.slot)
      try write(change, in: change.slot, replacing: old)
    }
    // The clock is saved with the log's end. Values that lost to the old stamps may beat the new ones.
    last += 1
    try save()
    try connection.execute("DELETE FROM tree_peer WHERE log = ?", key)
    try runs.replaceAll()
  }

  private func write(
    _ change: TreeChange, in slot: String, replacing old: TreeChange?, peerTag: Int64 = 0,
    hasOwnTag: Bool = false
  ) throws {
    last &+= 1
    logBytes &+= change.bytes - (old?.bytes ?? 0)
    try connection.execute(
      """
      INSERT OR REPLACE INTO tree_change
        (log, node, field, sequence, stamp, source, has_own_tag, order_key, stamps, value)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, key, change.node, slot, last, change.stamp, peerTag, hasOwnTag,
      change.order.parts.stored,
      change.stamps.stored, change.value)
  }
}

extension TreeChange {
  /// Reads the columns of `StoredTreeLog.changeColumns`.
  init(_ row: Statement) throws {
    try self.init(
      node: NodeID(row.string(0)), field: Field(stored: row.string(1)),
      value: row.optionalString(2), order: OrderKey(row.integers(3)), stamp: row.int64(4),
      stamps: row.integers(5))
  }
}

extension [Int64] {
  fileprivate var stored: String { map { String($0) }.joined(separator: ",") }
}

extension Statement {
  func integers(_ column: Int32) -> [Int64] {
    bytes(column).split(separator: UInt8(ascii: ",")).compactMap { Int64(Bytes(rebasing: $0).text) }
  }
}

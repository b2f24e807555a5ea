import EspalierSQLite

/// A tree's log in a store, for the length of a transaction. It is that log's one writer, and knows
/// nothing of nodes, so it is all that a hub needs.
package final class StoredTreeLog: LogTables {
  /// The columns that it is read from. A store of format 2 lacks the later ones until its first write.
  static let columns: SQL =
    "\(earlierColumns), text_bytes, base_nodes, last_step, last_tag, steps, instance, roles_revision"
  static let earlierColumns: SQL =
    "key, name, origin, log_bytes, newest_stamp, learned_at, last_sequence"
  /// How many numbers each log has for its rows. A row's key is its number, past those of the earlier logs.
  static let span: Int64 = 1 << 36

  private static let rowColumns: SQL = "key - ?1, node, body, peer_tag, own FROM tree_entry"
  private static let rowsOfNode: SQL =
    "SELECT \(rowColumns) INDEXED BY tree_entry_by_node WHERE node = ?2 AND key BETWEEN ?1 AND ?3"
  /// The time that is bound, or if that is not later, one past the newest revision of the owner's logs.
  private static let nextRevision: SQL =
    "max(?, (SELECT max(revision) + 1 FROM tree_log AS other WHERE other.owner = tree_log.owner))"
  private static let insert: BatchStatement = BatchStatement(row: "(?, ?, ?, ?, ?)") {
    "INSERT OR FAIL INTO tree_entry (key, node, peer_tag, own, body) VALUES \($0)"
  }

  let transaction: Transaction
  package let key: Int64
  package let name: String
  package private(set) var origin: String
  package var size: LogSize
  package var arrivedCount: Int
  /// How many steps this store has taken in the tree.
  var steps: Int64
  /// On a hub, what tells the tree from others that have had its name.
  package let instance: String
  package private(set) var rolesRevision: Int64
  /// Whether its entries are still in the tables of format 2, which nothing but the upgrade reads.
  let needsUpgrade: Bool
  private var clock: StampClock
  private var last: Int64
  private var savedLast: Int64
  private var lastStep: Int64
  private var lastTag: Int64

  init(_ row: Statement, needsUpgrade: Bool, in transaction: Transaction) {
    self.transaction = transaction
    self.needsUpgrade = needsUpgrade
    key = row.int64(0)
    name = row.string(1)
    origin = row.string(2)
    size = LogSize(text: row.int(7), total: row.int(3))
    clock = StampClock(newest: row.int64(4), learnedAt: row.int64(5))
    last = row.int64(6)
    savedLast = row.int64(6)
    arrivedCount = row.int(8)
    lastStep = row.int64(9)
    lastTag = row.int64(10)
    steps = row.int64(11)
    instance = row.string(12)
    rolesRevision = row.int64(13)
  }

  package var connection: Connection { transaction.connection }
  var now: Int64 { min(max(transaction.now, 0), StampClock.lastMillisecond) }
  /// What its rows' keys count from.
  var firstKey: Int64 { (key &- 1) &* Self.span }
  var lastKey: Int64 { firstKey &+ Self.span &- 1 }

  private var runs: RunRepository { RunRepository(connection: connection, treeLog: key) }

  package var newestStamp: Int64 {
    get { clock.newest }
    set { if newValue != clock.newest { clock = StampClock(newest: newValue, learnedAt: now) } }
  }

  func nextStamp() throws -> Int64 {
    try clock.next(now: transaction.now)
  }

  /// The time for a step that is taken here. It differs from the last one's, since it tells the two apart.
  func nextStepTime() -> Int64 {
    let now = now
    lastStep = (lastStep - 1_000...lastStep).contains(now) ? lastStep + 1 : now
    return lastStep
  }

  func nextPeerTag() -> Int64 {
    lastTag &+= 1
    return lastTag
  }

  package func nextSequence() -> Int64 {
    last &+= 1
    return last
  }

  package func lastSequence() -> Int64 { last }

  package func cursor(at sequence: Int64) throws -> Cursor {
    try runs.cursor(at: sequence)
  }

  package func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    try connection.scan(
      "SELECT key - ?1, node, body FROM tree_entry WHERE key > ?1 + ?2 AND key <= ?3 ORDER BY key",
      firstKey, sequence, lastKey
    ) { try body($0.int64(0), TreeChange(node: $0.nodeKey(1), body: Array($0.blob(2)))) }
  }

  /// Visits the rows after `sequence` that lack a peer's tag, while `body` returns true.
  func scanRows(
    after sequence: Int64 = 0, skipping peerTag: Int64 = -1, while body: (LogRow) throws -> Bool
  )
    throws
  {
    try connection.scan(
      "SELECT \(Self.rowColumns) WHERE key > ?1 + ?2 AND key <= ?3 AND peer_tag <> ?4 ORDER BY key",
      firstKey, sequence, lastKey, peerTag
    ) { try body(LogRow($0)) }
  }

  /// Visits all rows by their keys and bodies, which it only lends. `row` makes a copy of one.
  func scanBodies(_ body: (NodeKey, Bytes, _ row: () throws -> LogRow) throws -> Void) throws {
    try connection.each(
      "SELECT \(Self.rowColumns) WHERE key > ?1 AND key <= ?2 ORDER BY key", firstKey, lastKey
    ) { row in try body(row.nodeKey(1), row.blob(2)) { try LogRow(row) } }
  }

  func rows(of node: NodeKey) throws -> [LogRow] {
    guard last > 0 else { return [] }
    return try connection.all(
      Self.rowsOfNode,
      firstKey, node, lastKey, decode: LogRow.init)
  }

  package func rows(of keys: [NodeKey]) throws -> [LogRow] {
    try keys.flatMap(rows(of:))
  }

  /// The rows whose keys are of one kind, other than hashes.
  func rows(ofKind kind: NodeKey.Kind, limit: Int = -1) throws -> [LogRow] {
    try connection.all(
      """
      SELECT \(Self.rowColumns) INDEXED BY tree_entry_by_node
      WHERE node > ?2 AND node < ?3 AND +key BETWEEN ?1 AND ?4 LIMIT ?5
      """, firstKey, [kind.rawValue], [kind.rawValue + 1], lastKey, limit, decode: LogRow.init)
  }

  package func write(changed: [LogRow], added: [LogRow]) throws {
    for row in changed {
      if row.body.isEmpty {
        try connection.execute("DELETE FROM tree_entry WHERE key = ?", firstKey + row.sequence)
      } else {
        try connection.execute(
          "UPDATE tree_entry SET node = ?, peer_tag = ?, own = ?, body = ? WHERE key = ?", row.node,
          row.peerTag, row.ownEntries, row.body, firstKey + row.sequence)
      }
    }
    try Self.insert.run(over: added.indices, on: connection) { index, parameters in
      parameters.append(firstKey &+ added[index].sequence)
      parameters.append(added[index].node.bytes)
      parameters.append(added[index].peerTag)
      parameters.append(added[index].ownEntries)
      parameters.append(added[index].body)
    }
  }

  /// Appends changes as they are, without a merge. Whoever reads them drops those that are beaten.
  func append(_ parts: [[TreeChange]], peerTag: Int64) throws {
    // Keys come in no order, so the whole index is written to. In the usual cache, its pages would spill.
    let cache = try connection.integer("PRAGMA cache_size")
    try connection.execute(script: "PRAGMA cache_size = -65536")
    defer { try? connection.execute(script: "PRAGMA cache_size = \(cache)") }
    for changes in parts {
      let rows = changes.map {
        LogRow(sequence: nextSequence(), node: $0.node, body: $0.body, peerTag: peerTag)
      }
      size.total += rows.reduce(0) { $0 + $1.bytes }
      try write(changed: [], added: rows)
    }
  }

  package func save() throws {
    if last != savedLast {
      try runs.extend(from: savedLast, to: last, ends: transaction.database.treeLogEnds)
    }
    try connection.execute(
      """
      UPDATE tree_log SET text_bytes = ?, log_bytes = ?, base_nodes = ?, newest_stamp = ?, learned_at = ?,
        last_sequence = ?, last_step = ?, last_tag = ?, steps = ?, revision = \(Self.nextRevision)
      WHERE key = ?
      """, size.text, size.total, arrivedCount, clock.newest, clock.learnedAt, last, lastStep,
      lastTag, steps, WallClock.microsecondsSince1970(), key)
    savedLast = last
  }

  /// Moves its revision on, so that those who follow the logs look at it again.
  func revise() throws {
    try connection.execute(
      "UPDATE tree_log SET revision = \(Self.nextRevision) WHERE key = ?",
      WallClock.microsecondsSince1970(), key)
  }

  /// Moves its revision on for a change of its members, and returns that.
  @discardableResult
  package func reviseRoles() throws -> Int64 {
    try revise()
    try connection.execute("UPDATE tree_log SET roles_revision = revision WHERE key = ?", key)
    rolesRevision = try connection.integer("SELECT revision FROM tree_log WHERE key = ?", key)
    return rolesRevision
  }

  package func renumber() throws {
    try save()
    try runs.replaceAll()
    try connection.execute("UPDATE tree_peer SET cursor = 'none' WHERE log = ?", key)
  }

  package func didForget() {
    connection.hasForgotten = true
  }

  /// Drops every row and every peer's progress.
  func clear() throws {
    size.total -= Int(
      try connection.integer(
        "SELECT sum(length(body) + ?) FROM tree_entry WHERE key BETWEEN ? AND ?", LogRow.overhead,
        firstKey,
        lastKey))
    try connection.execute("DELETE FROM tree_entry WHERE key BETWEEN ? AND ?", firstKey, lastKey)
    try connection.execute("DELETE FROM tree_peer WHERE log = ?", key)
    try save()
  }

  /// Starts the numbers of its rows again, for the upgrade.
  func restartNumbers() {
    last = 0
    savedLast = 0
    size = LogSize()
  }

  func setBase(_ base: BaseManifest) throws {
    origin = base.origin
    try connection.execute("UPDATE tree_log SET origin = ? WHERE key = ?", origin, key)
    for (number, end) in base.ends.enumerated() {
      try connection.execute(
        "INSERT INTO base_chunk (log, number, end_rank) VALUES (?, ?, ?)", key, number, end)
    }
  }
}

/// The base, as it arrives and as a hub keeps it.
extension StoredTreeLog {
  package func manifest() throws -> BaseManifest {
    BaseManifest(
      origin: origin,
      ends: try connection.all("SELECT end_rank FROM base_chunk WHERE log = ? ORDER BY number", key)
      {
        $0.int(0)
      })
  }

  package func pieces(holding ranks: ClosedRange<Int>) throws -> [BasePiece] {
    try connection.all(
      """
      SELECT first_rank, body FROM base_piece WHERE log = ?1 AND first_rank <= ?3
        AND first_rank >= (SELECT max(first_rank) FROM base_piece WHERE log = ?1 AND first_rank <= ?2)
      ORDER BY first_rank
      """, key, ranks.lowerBound, ranks.upperBound
    ) { BasePiece(firstRank: $0.int(0), bytes: Array($0.blob(1))) }
  }

  package func write(_ pieces: [BasePiece]) throws {
    for piece in pieces {
      try connection.execute(
        "INSERT INTO base_piece (log, first_rank, body) VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET body = ?3",
        key, piece.firstRank, piece.bytes)
    }
  }
}

extension LogRow {
  fileprivate init(_ row: Statement) throws {
    try self.init(
      sequence: row.int64(0), node: row.nodeKey(1), body: Array(row.blob(2)), peerTag: row.int64(3),
      ownEntries: row.int64(4))
  }
}

extension Statement {
  func nodeKey(_ column: Int32) throws -> NodeKey {
    try NodeKey(bytes: blob(column))
  }
}

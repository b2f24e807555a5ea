import EspalierSQLite

/// The cached counts of one set of marks.
struct TallyRepository {
  typealias Delta = (position: Int64, delta: Int)

  struct Entry: Climbable {
    let node: NodeRecord
    let tally: Tally

    var parent: Int64 { node.parent }
  }

  private static let byKeys: ForEachTable<BatchStatement> = ForEachTable { table in
    BatchStatement(row: "(?1, ?2, ?)") {
      withTallies(from: "(VALUES \($0)) CROSS JOIN \(table.places) ON node.key = column3")
    }
  }
  private static let byKey: ForEachTable<SQL> = nodesWithTallies(where: "node.key = ?3")
  private static let byPlace: ForEachTable<SQL> = nodesWithTallies(
    where: "node.parent = ?3 AND node.position = ?4")
  private static let branches: ForEachTable<SQL> = nodesWithTallies(
    where: "node.parent = ?3 AND (node.size > 1 OR node.lazy)")
  /// Selects the children of at least some height. The size is in the index, and spares most reads of heights.
  private static let tall: ForEachTable<SQL> = nodesWithTallies(
    where: "node.parent = ?3 AND node.size > ?4 AND node.height >= ?4")
  private static let atKey: SQL =
    "profile = ?1 AND flag = ?2 AND parent = ?3 AND tier = 0 AND position = ?4"
  private static let atPlace: SQL = "SELECT \(Tally.columns) FROM tally WHERE \(atKey)"
  private static let liveInRange: SQL = """
    tally.profile = ?1 AND tally.flag = ?2 AND tally.parent = ?3 AND tally.tier = ?4
      AND tally.position >= ?5 AND tally.position < ?6 AND max(own, below, inside) > ?7
    """
  private static let liveSum: SQL = "SELECT sum(delta) FROM tally WHERE \(liveInRange)"
  private static let liveDeltas: SQL =
    "SELECT position, delta FROM tally WHERE \(liveInRange) ORDER BY position"
  /// Selects the children with live tallies. Without the plus, SQLite copies the range over to the nodes, and
  /// scans it for each tally.
  private static let liveNodes: ForEachTable<SQL> = ForEachTable {
    """
    SELECT \(NodeRecord.columns), \(Tally.columns) FROM tally
    CROSS JOIN \($0.places) ON node.parent = tally.parent AND node.position = +tally.position
    WHERE \(liveInRange) LIMIT ?8
    """
  }

  private static let update: SQL =
    "UPDATE OR FAIL tally SET own = ?5, below = ?6, inside = ?7, nested = ?8, delta = ?9 WHERE \(atKey)"
  /// Updates only the counts, which spares the index of marks.
  private static let updateCounts: SQL =
    "UPDATE OR FAIL tally SET inside = ?7, nested = ?8, delta = ?9 WHERE \(atKey)"
  private static let delete: SQL = "DELETE FROM tally WHERE \(atKey)"
  private static let insert: BatchStatement = BatchStatement(
    row: "(?1, ?2, ?, 0, ?, ?, ?, ?, ?, ?)"
  ) {
    "INSERT OR IGNORE INTO tally (profile, flag, parent, tier, position, own, below, inside, nested, delta) VALUES \($0)"
  }

  let connection: Connection
  let set: MarkSet

  func entry(key: Int64) throws -> Entry {
    try NodeRepository.existing(
      connection.first(Self.byKey[key], set.profile, set.flag, key, decode: Self.entry))
  }

  /// The entries for those of the keys that a node has. The keys are all of one space.
  func entries(keys: [Int64]) throws -> [Entry] {
    var entries: [Entry] = []
    try Self.byKeys[keys.first ?? 0].run(
      over: keys.indices, on: connection, sharing: set.columns
    ) {
      $1.append(keys[$0])
    } body: {
      entries.append(try Self.entry($0))
    }
    return entries
  }

  func entry(parent: Int64, position: Int64) throws -> Entry {
    try NodeRepository.existing(
      connection.first(
        Self.byPlace[parent], set.profile, set.flag, parent, position, decode: Self.entry))
  }

  func tally(for node: NodeRecord) throws -> Tally? {
    try connection.first(Self.atPlace, set.profile, set.flag, node.parent, node.position) {
      try Tally($0, from: 0)
    }
  }

  func branches(under parent: Int64) throws -> [Entry] {
    try connection.all(Self.branches[parent], set.profile, set.flag, parent, decode: Self.entry)
  }

  func children(of parent: Int64, atLeastAsHighAs height: Int) throws -> [Entry] {
    try connection.all(Self.tall[parent], set.profile, set.flag, parent, height, decode: Self.entry)
  }

  /// The children that hold a mark newer than `floor`, on them or under them.
  func children(of parent: Int64, newerThan floor: MarkValue, limit: Int = -1) throws -> [Entry] {
    try connection.all(
      Self.liveNodes[parent], set.profile, set.flag, parent, 0, Block.start, Int64.max, floor,
      limit,
      decode: Self.entry)
  }

  func sumOfDeltas(in range: SiblingRange, newerThan floor: MarkValue) throws -> Int {
    try connection.first(
      Self.liveSum, set.profile, set.flag, range.parent, range.tier, range.start, range.end, floor
    ) { try $0.count(0) } ?? 0
  }

  func deltas(in range: SiblingRange, newerThan floor: MarkValue) throws -> [Delta] {
    try connection.all(
      Self.liveDeltas, set.profile, set.flag, range.parent, range.tier, range.start, range.end,
      floor
    ) { ($0.int64(0), try $0.count(1)) }
  }

  /// Updates a tally, or else inserts it. An upsert would copy each page that it changes to a statement journal.
  func save(_ tally: Tally, parent: Int64, position: Int64, keepsMarks: Bool = false) throws {
    let before = connection.totalChanges
    try connection.execute(
      keepsMarks ? Self.updateCounts : Self.update, set.profile, set.flag, parent, position,
      tally.marks.own,
      tally.marks.below, tally.inside, tally.nested, tally.delta)
    if connection.totalChanges == before { try insert([(tally, parent, position)]) }
  }

  /// Saves tallies that are most likely new.
  func saveNew(_ tallies: [(tally: Tally, parent: Int64, position: Int64)]) throws {
    let before = connection.totalChanges
    try insert(tallies)
    guard connection.totalChanges - before < tallies.count else { return }
    for (tally, parent, position) in tallies { try save(tally, parent: parent, position: position) }
  }

  private func insert(_ tallies: [(tally: Tally, parent: Int64, position: Int64)]) throws {
    try Self.insert.run(
      over: tallies.indices, on: connection, sharing: set.columns
    ) { index, row in
      let (tally, parent, position) = tallies[index]
      row.append(parent)
      row.append(position)
      row.append(tally.marks.own.rawValue)
      row.append(tally.marks.below.rawValue)
      row.append(tally.inside.rawValue)
      row.append(Int64(tally.nested))
      row.append(Int64(tally.delta))
    }
  }

  /// Adds to a block's delta, which starts again from 0 if it had no mark newer than `floor`.
  func add(_ change: Int, newest: MarkValue, to block: BlockKey, floor: MarkValue) throws {
    try connection.execute(
      """
      INSERT INTO tally (profile, flag, parent, tier, position, own, below, inside, nested, delta)
      VALUES (?1, ?2, ?3, ?4, ?5, 0, 0, ?6, 0, ?7)
      ON CONFLICT DO UPDATE SET delta = iif(inside > ?8, delta, 0) + ?7, inside = max(inside, ?6)
      """, set.profile, set.flag, block.parent, block.tier, block.position, newest, change, floor)
  }

  func zeroBlocks(under parent: Int64) throws {
    try connection.execute(
      "UPDATE tally SET delta = 0 WHERE profile = ? AND flag = ? AND parent = ? AND tier > 0",
      set.profile, set.flag, parent)
  }

  func all() throws -> [BlockKey: Tally] {
    var tallies: [BlockKey: Tally] = [:]
    try connection.each(
      "SELECT parent, tier, position, \(Tally.columns) FROM tally WHERE profile = ? AND flag = ?",
      set.profile, set.flag
    ) { row in
      // Unchecked, since a check must be able to report an impossible count.
      tallies[BlockKey(parent: row.int64(0), tier: row.int(1), position: row.int64(2))] = Tally(
        marks: MarkPair(own: row.mark(3), below: row.mark(4)), inside: row.mark(5),
        nested: row.int(6), delta: row.int(7))
    }
    return tallies
  }

  func remove(for node: NodeRecord) throws {
    try connection.execute(Self.delete, set.profile, set.flag, node.parent, node.position)
  }

  /// Removes the tallies under a node. The nodes must still be there.
  func removeAll(under key: Int64) throws {
    try connection.execute(
      """
      WITH RECURSIVE marked (key) AS (
        SELECT ?3
        UNION ALL
        SELECT node.key FROM marked
        CROSS JOIN tally ON profile = ?1 AND flag = ?2 AND tally.parent = marked.key AND tier = 0
        CROSS JOIN \(NodeTable.holding(key).places) ON node.parent = tally.parent AND node.position = tally.position
      )
      DELETE FROM tally WHERE profile = ?1 AND flag = ?2 AND parent IN marked
      """, set.profile, set.flag, key)
  }

  func removeAll() throws {
    try connection.execute(
      "DELETE FROM tally WHERE profile = ? AND flag = ?", set.profile, set.flag)
  }

  private static func nodesWithTallies(where condition: SQL) -> ForEachTable<SQL> {
    ForEachTable { "\(withTallies(from: $0.places)) WHERE \(condition)" }
  }

  private static func withTallies(from nodes: SQL) -> SQL {
    """
    SELECT \(NodeRecord.columns), \(Tally.columns) FROM \(nodes)
    LEFT JOIN tally ON tally.profile = ?1 AND tally.flag = ?2
      AND tally.parent = ifnull(node.parent, 0) AND tally.tier = 0
      AND tally.position = node.position
    """
  }

  private static func entry(_ row: Statement) throws -> Entry {
    Entry(node: try NodeRecord(row), tally: try Tally(row, from: NodeRecord.columnCount))
  }
}

struct BlockKey: Hashable {
  let parent: Int64
  let tier: Int
  let position: Int64
}

import EspalierSQLite

/// Reads the adjacency table. What reads only places and counts, or a node by its key, reads a view too.
struct NodeRepository {
  private static let byKey: ForEachTable<SQL> = ForEachTable { "\(records(in: $0)) WHERE key = ?" }
  private static let countByKey: ForEachTable<SQL> = ForEachTable {
    "SELECT count(*) FROM \($0.places) WHERE key = ?"
  }

  private static let inFull: SQL = "SELECT \(NodeRecord.columns), id, name, data, page FROM node"

  /// Looks up the ids of many keys. Each row has its index, so that the results may come in any order.
  private static let idsOfKeys: BatchStatement = BatchStatement(row: "(?, ?)") {
    "SELECT column1, id FROM (VALUES \($0)) LEFT JOIN node ON key = column2"
  }
  private static let keysOfIDs: BatchStatement = BatchStatement(row: "(?1, ?, ?)") {
    "SELECT column2, key FROM (VALUES \($0)) CROSS JOIN node ON tree = column1 AND id = column3"
  }
  /// Selects a node and those with children, to some levels under it. It reads the index alone, but for the
  /// height of a large branch, which may spare it looking through the leaves.
  private static let parents: ForEachTable<SQL> = ForEachTable {
    """
    WITH RECURSIVE parent (key, level, size) AS (
      SELECT key, 0, size FROM \($0.places) WHERE key = ?1
      UNION ALL
      SELECT node.key, level + 1, node.size FROM parent CROSS JOIN \($0.places) ON node.parent = parent.key
      WHERE level < ?2 AND node.size > 1 AND parent.size > 2
        AND (parent.size < 32 OR (SELECT height FROM \($0.places) WHERE key = parent.key) > 1)
      ORDER BY 1 LIMIT -1
    )
    """
  }

  let connection: Connection

  func record(key: Int64) throws -> NodeRecord {
    try Self.existing(connection.first(Self.byKey[key], key, decode: NodeRecord.init))
  }

  func lastKey() throws -> Int64 {
    try connection.integer("SELECT max(key) FROM node")
  }

  func exists(_ key: Int64) throws -> Bool {
    try connection.integer(Self.countByKey[key], key) > 0
  }

  /// The key that a node has in a space, or nil if that is a view's which leaves it out.
  func key(for key: Int64, in space: KeySpace) throws -> Int64? {
    let key = space.key(for: key)
    return try !space.isView || exists(key) ? key : nil
  }

  /// The key of a node's parent, which is 0 for an anchor, or nil if the tree has no such node.
  func parent(of key: Int64, tree: Int64) throws -> Int64? {
    try connection.first("SELECT parent FROM node WHERE key = ? AND tree = ?", key, tree) {
      $0.int64(0)
    }
  }

  /// Those of a tree's nodes from a key on whose parents come before that key.
  func tops(ofKeysFrom first: Int64, tree: Int64, limit: Int) throws -> [Int64] {
    try connection.all(
      "SELECT key FROM node WHERE key >= ?1 AND +tree = ?2 AND +parent < ?1 LIMIT ?3", first, tree,
      limit
    ) { $0.int64(0) }
  }

  /// The node's ancestors from the anchor down, then the node.
  func path(to key: Int64) throws -> [NodeRecord] {
    try climb(from: key, until: { _ in false }, reading: record).reversed()
  }

  /// The child with the greatest position less than `position`.
  func child(of parent: Int64, before position: Int64 = .max) throws -> NodeRecord? {
    try connection.first(
      "\(Self.records(in: .holding(parent))) WHERE parent = ? AND position < ? ORDER BY position DESC LIMIT 1",
      parent, position, decode: NodeRecord.init)
  }

  /// The child with the least position greater than `position`.
  func child(of parent: Int64, after position: Int64) throws -> NodeRecord? {
    try connection.first(
      "\(Self.records(in: .holding(parent))) WHERE parent = ? AND position > ? ORDER BY position LIMIT 1",
      parent, position, decode: NodeRecord.init)
  }

  func text(of key: Int64) throws -> NodeText {
    try Self.existing(text(of: key, tree: nil))
  }

  /// A node's text, or nil if there is no such node, or it is in another tree than the one given.
  func text(of key: Int64, tree: Int64?) throws -> NodeText? {
    try connection.first(
      "SELECT id, name, data FROM \(NodeTable.holding(key).rows) WHERE key = ? AND tree = ifnull(?, tree)",
      key, tree
    ) { NodeText(id: NodeID($0.string(0)), name: $0.string(1), data: $0.optionalString(2)) }
  }

  func loading(of node: NodeRecord) throws -> Loading {
    Loading(
      of: node,
      page: try connection.first(
        "SELECT page FROM node WHERE key = ?", KeySpace.tree.key(for: node.key)
      ) {
        $0.optionalString(0)
      } ?? nil)
  }

  func stored(_ id: NodeID, tree: Int64) throws -> StoredNode? {
    try connection.first(
      "\(Self.inFull) WHERE tree = ? AND id = ? AND id <> ''", tree, id, decode: StoredNode.init)
  }

  func storedChildren(of parent: Int64, from start: Int64 = Block.start) throws -> [StoredNode] {
    try connection.all(
      "\(Self.inFull) WHERE parent = ? AND position >= ? ORDER BY position", parent, start,
      decode: StoredNode.init)
  }

  /// A node's children from a position on, in their order.
  func children(of parent: Int64, from start: Int64 = Block.start) throws -> [NodeRecord] {
    try connection.all(
      "\(Self.records(in: .holding(parent))) WHERE parent = ? AND position >= ? ORDER BY position",
      parent, start,
      decode: NodeRecord.init)
  }

  /// Visits a tree's nodes with their parents' ids, and siblings in their order.
  func scanFamilies(tree: Int64, body: (StoredNode, _ parent: Bytes) throws -> Void) throws {
    try connection.each(
      """
      SELECT \(NodeRecord.columns), node.id, node.name, node.data, node.page, above.id
      FROM node CROSS JOIN node AS above ON above.key = node.parent
      WHERE +node.tree = ? ORDER BY node.parent, node.position
      """, tree
    ) { try body(StoredNode($0), $0.bytes(NodeRecord.columnCount + 4)) }
  }

  /// The lazy nodes that have some of their children.
  func partlyLoaded(tree: Int64) throws -> [Int64] {
    try connection.all("SELECT key FROM node WHERE tree = ? AND lazy AND children > 0", tree) {
      $0.int64(0)
    }
  }

  /// The lazy nodes that have none of their children.
  func unloaded(tree: Int64) throws -> [NodeID] {
    try connection.all("SELECT id FROM node WHERE tree = ? AND lazy AND children = 0", tree) {
      NodeID($0.string(0))
    }
  }

  /// The key of the node with an id, or nil if there is none. The anchor is no node.
  func key(of id: NodeID, tree: Int64) throws -> Int64? {
    guard id != .anchor else { return nil }
    return try connection.first("SELECT key FROM node WHERE tree = ? AND id = ?", tree, id) {
      $0.int64(0)
    }
  }

  func id(of key: Int64) throws -> NodeID {
    try Self.existing(
      connection.first("SELECT id FROM node WHERE key = ?", KeySpace.tree.key(for: key)) {
        NodeID($0.string(0))
      })
  }

  /// The key for each id, or nil where no node has it. The anchor's id gives its key.
  func keys(of ids: [NodeID], tree: Int64) throws -> [Int64?] {
    var keys = [Int64?](repeating: nil, count: ids.count)
    try Self.keysOfIDs.run(over: ids.indices, on: connection, sharing: [tree]) { index, row in
      row.append(Int64(index))
      row.append(ids[index].text)
    } body: {
      keys[$0.int(0)] = $0.int64(1)
    }
    return keys
  }

  func ids(of keys: [Int64]) throws -> [NodeID] {
    var ids = [NodeID](repeating: .anchor, count: keys.count)
    try Self.idsOfKeys.run(over: keys.indices, on: connection) { index, row in
      row.append(Int64(index))
      row.append(KeySpace.tree.key(for: keys[index]))
    } body: {
      ids[$0.int(0)] = NodeID(try Self.existing($0.optionalString(1)))
    }
    return ids
  }

  /// Visits each node of a tree, and its anchor, with its id, name and data.
  func scanAll(
    tree: Int64, body: (NodeRecord, _ id: Bytes, _ name: Bytes, _ data: Bytes) throws -> Void
  ) throws {
    try connection.each(
      "SELECT \(NodeRecord.columns), id, name, data FROM node WHERE tree = ?", tree
    ) { row in
      let text = NodeRecord.columnCount
      try body(NodeRecord(row), row.bytes(text), row.bytes(text + 1), row.bytes(text + 2))
    }
  }

  /// Visits the data of a tree's nodes and its anchor, and with `withNames` their ids and names too.
  func scanText(
    tree: Int64, withNames: Bool, body: (_ id: Bytes, _ name: Bytes, _ data: Bytes) throws -> Void
  ) throws {
    try connection.each(
      withNames
        ? "SELECT data, id, name FROM node WHERE tree = ?" : "SELECT data FROM node WHERE tree = ?",
      tree
    ) {
      try body(withNames ? $0.bytes(1) : .empty, withNames ? $0.bytes(2) : .empty, $0.bytes(0))
    }
  }

  func node(key: Int64) throws -> Node {
    let node = try connection.first(
      """
      WITH RECURSIVE lineage (key, level) AS (
        SELECT parent, 1 FROM node WHERE key = ?1
        UNION ALL
        SELECT node.parent, level + 1 FROM lineage JOIN node USING (key)
        WHERE node.parent IS NOT NULL
        LIMIT ?2
      )
      SELECT node.id, node.name, nullif(above.id, ''), (SELECT max(level) FROM lineage),
        node.children, node.size, node.data, node.lazy
      FROM node JOIN node AS above ON above.key = node.parent
      WHERE node.key = ?1
      """, KeySpace.tree.key(for: key), Limits.depth, decode: Node.init)
    return try Self.existing(node)
  }

  /// The branches at most `depth` levels under a node.
  func branches(under key: Int64, depth: Int) throws -> [Int64] {
    func keys(_ select: SQL) throws -> [Int64] {
      try connection.all("\(Self.parents[key]) \(select)", key, min(depth, Limits.depth)) {
        $0.int64(0)
      }
    }
    let withChildren = try keys("SELECT key FROM parent WHERE level > 0")
    guard try record(key: key).subtree.lazies > 0 else { return withChildren }
    let table = NodeTable.holding(key).places
    return try withChildren
      + keys(
        """
        SELECT node.key FROM parent CROSS JOIN \(table) ON node.parent = parent.key AND node.size = 1 AND node.lazy
        WHERE level < ?2 AND (SELECT lazies FROM \(table) WHERE key = parent.key)
        """)
  }

  private static func records(in table: NodeTable) -> SQL {
    "SELECT \(NodeRecord.columns) FROM \(table.places)"
  }

  static func existing<Value>(_ value: Value?) throws -> Value {
    guard let value else { throw EspalierError.damaged("a node that another refers to is missing") }
    return value
  }
}

extension Node {
  /// Reads the columns id, name, parent's id, level, children, size, data and lazy.
  init(_ row: Statement) throws {
    self.init(
      id: NodeID(row.string(0)), name: row.string(1),
      parent: row.optionalString(2).map { NodeID($0) },
      level: row.int(3), childCount: try row.count(4), descendantCount: try row.count(5) - 1,
      data: row.optionalString(6), isLazy: row.bool(7))
  }
}

extension StoredNode {
  fileprivate init(_ row: Statement) throws {
    let record = try NodeRecord(row)
    let first = NodeRecord.columnCount
    self.init(
      record: record,
      text: NodeText(
        id: NodeID(row.string(first)), name: row.string(first + 1),
        data: row.optionalString(first + 2)),
      loading: Loading(of: record, page: row.optionalString(first + 3)))
  }
}

extension RepositoryProvider {
  var nodes: NodeRepository { NodeRepository(connection: connection) }
}

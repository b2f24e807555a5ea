import EspalierSQLite

/// The adjacency table.
struct NodeRepository {
  private static let byKey: SQL = "SELECT \(NodeRecord.columns) FROM node WHERE key = ?"

  let connection: Connection

  func record(key: Int64) throws -> NodeRecord {
    try Self.existing(connection.first(Self.byKey, key, decode: NodeRecord.init))
  }

  /// Nil if there is no such node. The anchor is no node.
  func key(of id: NodeID, tree: Int64) throws -> Int64? {
    guard id != .anchor else { return nil }
    return try connection.first("SELECT key FROM node WHERE tree = ? AND id = ?", tree, id) {
      $0.int64(0)
    }
  }

  func id(of key: Int64) throws -> NodeID {
    try Self.existing(
      connection.first("SELECT id FROM node WHERE key = ?", key) { NodeID($0.string(0)) })
  }

  /// Visits the key and the name of each node of a tree.
  func scanNames(tree: Int64, body: (Int64, Bytes) throws -> Void) throws {
    // The plus keeps SQLite from visiting the whole table in the order of an index.
    try connection.each("SELECT key, name FROM node WHERE tree = ? AND +parent NOTNULL", tree) {
      try body($0.int64(0), $0.bytes(1))
    }
  }

  func node(key: Int64) throws -> Node {
    let node: Node? = try connection.first(
      """
      WITH RECURSIVE lineage (key, level) AS (
        SELECT parent, 1 FROM node WHERE key = ?1
        UNION ALL
        SELECT node.parent, level + 1 FROM lineage JOIN node USING (key)
        WHERE node.parent IS NOT NULL
        LIMIT ?2
      )
      SELECT node.id, node.name, nullif(above.id, ''), (SELECT max(level) FROM lineage),
        node.children, node.size, node.data
      FROM node JOIN node AS above ON above.key = node.parent
      WHERE node.key = ?1
      """, key, Limits.depth
    ) { row in
      Node(
        id: NodeID(row.string(0)), name: row.string(1),
        parent: row.optionalString(2).map { NodeID($0) }, level: row.int(3),
        childCount: try row.count(4), descendantCount: try row.count(5) - 1,
        data: row.optionalString(6))
    }
    return try Self.existing(node)
  }

  /// The branches at most `depth` levels under a node.
  func branches(under key: Int64, depth: Int) throws -> [Int64] {
    try connection.all(
      """
      WITH RECURSIVE branch (key, level) AS (
        SELECT ?1, 0
        UNION ALL
        SELECT node.key, level + 1 FROM branch JOIN node ON node.parent = branch.key
        WHERE level < ?2 AND (node.size > 1 OR node.lazy)
      )
      SELECT key FROM branch WHERE level > 0
      """, key, min(depth, Limits.depth)
    ) { $0.int64(0) }
  }

  func saveCounts(_ subtree: Subtree, tiers: Int, key: Int64) throws {
    try connection.execute(
      """
      UPDATE node SET children = ?, size = ?, leaves = ?, lazies = ?, height = ?, tiers = ?
      WHERE key = ?
      """,
      subtree.children, subtree.size, subtree.leaves, subtree.lazies, subtree.height, tiers, key)
  }

  static func existing<Value>(_ value: Value?) throws -> Value {
    guard let value: Value = value else {
      throw EspalierError.damaged("a node that another refers to is missing")
    }
    return value
  }
}

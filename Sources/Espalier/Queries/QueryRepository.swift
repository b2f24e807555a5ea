import EspalierSQLite

/// The SQL of the queries that ignore the flags.
struct QueryRepository {
  /// A node whose level, and whose parent's id, are still to be found.
  struct Row: Climbable {
    let key: Int64
    let parent: Int64
    let position: Int64
    let id: NodeID
    let name: String
    let data: String?
    private let children: Int
    private let size: Int
    let isLazy: Bool

    init(_ row: Statement) throws {
      key = row.int64(0)
      parent = row.int64(1)
      position = row.int64(7)
      id = NodeID(row.string(2))
      name = row.string(3)
      data = row.optionalString(4)
      children = try row.count(5)
      size = try row.count(6)
      isLazy = row.bool(8)
    }

    var hasChildren: Bool { children > 0 }
    var isLeaf: Bool { children == 0 && !isLazy }
    var place: Place { Place(key: key, parent: parent, position: position) }

    func node(under parent: Node?) -> Node {
      Node(
        id: id, name: name, parent: parent?.id, level: (parent?.level ?? 0) + 1,
        childCount: children, descendantCount: size - 1, data: data, isLazy: isLazy)
    }
  }

  /// A node that a walk has come to. Its text is valid until the next.
  struct Visit {
    let statement: Statement
    /// Levels below the node that the walk started under, from 1.
    let depth: Int

    var key: Int64 { statement.int64(0) }
    var place: Place { Place(key: key, parent: statement.int64(1), position: statement.int64(7)) }
    var id: Bytes { statement.bytes(2) }
    var name: Bytes { statement.bytes(3) }
    var data: Bytes { statement.bytes(4) }
    var hasChildren: Bool { statement.bool(5) }
    var descendantCount: Int { statement.int(6) - 1 }
    var isLazy: Bool { statement.bool(8) }
    var isLeaf: Bool { !hasChildren && !isLazy }
    /// In a view, its packed sums.
    var sums: Bytes { statement.blob(9) }

    func row() throws -> Row { try Row(statement) }
  }

  static let columns: SQL = """
    node.key, node.parent, node.id, node.name, node.data, node.children, node.size, node.position, \
    node.lazy
    """

  private static let placeByKey: ForEachTable<SQL> = ForEachTable {
    "SELECT key, parent, position FROM \($0.places) WHERE key = ?"
  }
  private static let visitByKey: ForEachTable<SQL> = ForEachTable {
    "SELECT \(columns), \($0.sums) FROM \($0.rows) WHERE key = ?"
  }

  private static let rowsByKey: BatchStatement = BatchStatement(row: "(?)") {
    "SELECT \(columns) FROM (VALUES \($0)) CROSS JOIN node ON key = column1"
  }

  let connection: Connection
  let tree: TreeRecord
  let treeName: String
  /// The store that lends a second connection for long reads, or nil if this one must do them all. It outlives
  /// the transaction, and counting its references would slow every query.
  unowned(unsafe) var lender: Database?

  var nodes: NodeRepository { connection.nodes }

  init(connection: Connection, tree: TreeRecord, treeName: String) {
    self.connection = connection
    self.tree = tree
    self.treeName = treeName
  }

  /// Opens a tree for queries, or returns nil if it has never been written to.
  init?(connection: Connection, treeName: String) throws {
    guard let tree = try connection.trees.find(treeName) else { return nil }
    self.init(connection: connection, tree: tree, treeName: treeName)
  }

  /// Opens a tree in a transaction that only reads, and so can share its work with a second connection.
  init?(reading transaction: Transaction, treeName: String) throws {
    try self.init(connection: transaction.connection, treeName: treeName)
    lender = transaction.database
  }

  /// The key of the node with an id, or for nil the anchor's.
  func key(of id: NodeID?) throws -> Int64 {
    try id.map { try row(of: $0).key } ?? tree.anchor
  }

  func row(of id: NodeID) throws -> Row {
    let row = try connection.first(
      "SELECT \(Self.columns) FROM node WHERE id = ? AND tree = ? AND +parent NOTNULL", id,
      tree.key, decode: Row.init)
    guard let row else { throw EspalierError.noNode(id, tree: treeName) }
    return row
  }

  func row(key: Int64) throws -> Row {
    try NodeRepository.existing(
      connection.first("SELECT \(Self.columns) FROM node WHERE key = ?", key, decode: Row.init))
  }

  /// Reads the nodes with some keys, in that order. It stops early once they hold a few megabytes.
  func firstRows(of keys: ArraySlice<Int64>) throws -> [Row] {
    var rows: [Row] = []
    rows.reserveCapacity(keys.count)
    var bytes = 0
    while rows.count < keys.count, bytes < 4 << 20 {
      let batch = keys.indices.dropFirst(rows.count).prefix(BatchStatement.size)
      try Self.rowsByKey.run(over: batch, on: connection) {
        $1.append(keys[$0])
      } body: { statement in
        let row = try Row(statement)
        bytes += row.name.utf8.count + (row.data?.utf8.count ?? 0)
        rows.append(row)
      }
      guard keys.startIndex + rows.count == batch.upperBound else {
        throw EspalierError.damaged("an index names a missing node")
      }
    }
    return rows
  }

  func count(under key: Int64, depth: Int, leavesOnly: Bool) throws -> Int {
    Int(
      try connection.integer(
        """
        WITH RECURSIVE walk (key, depth, height, count) AS (
          SELECT ?1, 0, ?2 + 1, 0
          UNION ALL
          SELECT node.key, depth + 1, node.height,
            CASE WHEN depth + 1 + node.height <= ?2 THEN iif(?3, leaves, size) ELSE NOT ?3 END
          FROM walk CROSS JOIN \(NodeTable.holding(key).places) ON node.parent = walk.key
          WHERE depth < ?2 AND depth + walk.height > ?2
        )
        SELECT sum(count) FROM walk
        """, key, min(depth, Limits.depth), leavesOnly))
  }

  func place(of key: Int64) throws -> Place {
    try NodeRepository.existing(
      connection.first(
        Self.placeByKey[key], key, decode: Place.init))
  }

  /// The place that a node has in a key space, or nil if that is a view's which leaves it out.
  func place(of row: Row, in space: KeySpace) throws -> Place? {
    let key = space.key(for: row.key)
    return space.isView
      ? try connection.first(Self.placeByKey[key], key, decode: Place.init) : row.place
  }

  /// Visits one node as a walk would.
  func visit(_ key: Int64, depth: Int, _ body: (Visit) throws -> Void) throws {
    try connection.each(Self.visitByKey[key], key) {
      try body(Visit(statement: $0, depth: depth))
    }
  }
}

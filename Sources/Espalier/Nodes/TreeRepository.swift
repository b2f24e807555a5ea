import EspalierSQLite

struct TreeRecord: Equatable {
  let key: Int64
  /// The key of the row above the top nodes.
  let anchor: Int64
}

struct TreeRepository {
  private static let selection: SQL = """
    SELECT tree.key, node.key, tree.name FROM tree
    CROSS JOIN node ON node.tree = tree.key AND node.id = ''
    """

  let connection: Connection

  func find(_ name: String) throws -> TreeRecord? {
    try connection.first("\(Self.selection) WHERE tree.name = ?", name, decode: Self.record)
  }

  func findOrCreate(_ name: String) throws -> TreeRecord {
    if let tree = try find(name) { return tree }
    try Limits.checkIdentifier("the tree's name", bytes: name.utf8.count)
    try connection.execute("INSERT INTO tree (name) VALUES (?)", name)
    let key = connection.lastInsertedKey
    return TreeRecord(
      key: key, anchor: try NodeWriter(connection: connection).insertAnchor(tree: key))
  }

  func all() throws -> [(name: String, record: TreeRecord)] {
    try connection.all("\(Self.selection) ORDER BY tree.name") { ($0.string(2), Self.record($0)) }
  }

  func names() throws -> [String] {
    try connection.all("\(Self.selection) WHERE node.children > 0 ORDER BY tree.name") {
      $0.string(2)
    }
  }

  private static func record(_ row: Statement) -> TreeRecord {
    TreeRecord(key: row.int64(0), anchor: row.int64(1))
  }
}

extension RepositoryProvider {
  var trees: TreeRepository { TreeRepository(connection: connection) }
}

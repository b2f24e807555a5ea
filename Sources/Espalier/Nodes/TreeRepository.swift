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

  /// The title of a plain tree.
  func title(of name: String) throws -> String? {
    guard try connection.hasThirdFormat() else { return nil }
    return try connection.first("SELECT title FROM tree WHERE name = ? AND title NOTNULL", name) {
      $0.string(0)
    }
  }

  func setTitle(_ title: String?, of name: String) throws {
    try connection.execute("UPDATE tree SET title = nullif(?, '') WHERE name = ?", title, name)
  }

  /// How the source of the tree's last import was read.
  func reading(of name: String) throws -> String? {
    guard try connection.hasThirdFormat() else { return nil }
    return try connection.first("SELECT reading FROM tree WHERE name = ? AND reading NOTNULL", name)
    {
      $0.string(0)
    }
  }

  func setReading(_ reading: String?, of name: String) throws {
    try connection.execute(
      "UPDATE tree SET reading = ?1 WHERE name = ?2 AND reading IS NOT ?1", reading, name)
  }

  /// Whether a plain tree is what was kept of one that has ended on its hub.
  func isKeptCopy(_ name: String) throws -> Bool {
    try connection.hasThirdFormat()
      && connection.integer("SELECT is_kept FROM tree WHERE name = ?", name) == 1
  }

  func markAsKeptCopy(_ name: String) throws {
    try connection.execute("UPDATE tree SET is_kept = 1 WHERE name = ?", name)
  }

  /// Drops what only a plain tree has.
  func clearPlainFacts(of name: String) throws {
    try connection.execute("UPDATE tree SET title = NULL, is_kept = 0 WHERE name = ?", name)
  }

  /// Forgets the name of a tree that has only ever had marks, once those are gone.
  func removeIfUnused(_ tree: TreeRecord) throws {
    let isUsed = try connection.integer(
      """
      SELECT EXISTS (SELECT 1 FROM profile WHERE tree = ?1) OR EXISTS (SELECT 1 FROM node WHERE parent = ?2)
        OR EXISTS (SELECT 1 FROM step WHERE tree = ?1) OR EXISTS (SELECT 1 FROM journal WHERE tree = ?1)
        OR EXISTS (SELECT 1 FROM tree_log WHERE owner = '' AND name = (SELECT name FROM tree WHERE key = ?1))
      """, tree.key, tree.anchor)
    guard isUsed == 0 else { return }
    try NodeWriter(connection: connection).remove(key: tree.anchor)
    try connection.execute("DELETE FROM tree WHERE key = ?", tree.key)
  }

  private static func record(_ row: Statement) -> TreeRecord {
    TreeRecord(key: row.int64(0), anchor: row.int64(1))
  }
}

extension RepositoryProvider {
  var trees: TreeRepository { TreeRepository(connection: connection) }
}

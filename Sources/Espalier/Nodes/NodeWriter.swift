import EspalierSQLite

/// The statements that write the adjacency table. They keep no cache right: write through a
/// `NodeEditor`, which does.
struct NodeWriter {
  private static let subtree: ForEachTable<SQL> = ForEachTable {
    """
    WITH RECURSIVE subtree (key, size) AS (
      SELECT key, size FROM \($0.places) WHERE key = ?
      UNION ALL
      SELECT node.key, node.size FROM subtree CROSS JOIN \($0.places) ON node.parent = subtree.key
      WHERE subtree.size > 1
    )
    """
  }
  private static let counts: ForEachTable<SQL> = ForEachTable {
    "UPDATE \($0.places) SET children = ?, size = ?, leaves = ?, lazies = ?, height = ?, tiers = ? WHERE key = ?"
  }
  private static let place: ForEachTable<SQL> = ForEachTable {
    "UPDATE \($0.places) SET parent = ?, position = ? WHERE key = ?"
  }

  let connection: Connection

  /// Adds the row above a new tree's top nodes, and returns its key.
  func insertAnchor(tree: Int64) throws -> Int64 {
    try connection.execute(
      "INSERT INTO node (position, tree, id, name) VALUES (0, ?, '', '')", tree)
    return connection.lastInsertedKey
  }

  /// Adds a childless node, and returns its key.
  func insert(_ text: NodeText, isLazy: Bool, tree: Int64, parent: Int64, position: Int64) throws
    -> Int64
  {
    let subtree = Subtree(isLazy: isLazy)
    try connection.execute(
      """
      INSERT INTO node (parent, position, leaves, lazies, lazy, tree, id, name, data)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, parent, position, subtree.leaves, subtree.lazies, isLazy, tree, text.id, text.name,
      text.data)
    return connection.lastInsertedKey
  }

  func saveCounts(_ subtree: Subtree, tiers: Int, key: Int64) throws {
    try connection.execute(
      Self.counts[key],
      subtree.children, subtree.size, subtree.leaves, subtree.lazies, subtree.height, tiers, key)
  }

  func savePlace(parent: Int64, position: Int64, key: Int64) throws {
    try connection.execute(
      Self.place[key], parent, position, key)
  }

  func save(_ text: NodeText, key: Int64) throws {
    try connection.execute(
      "UPDATE node SET name = ?, data = ? WHERE key = ?", text.name, text.data, key)
  }

  func save(_ loading: Loading, key: Int64, isAnchor: Bool = false) throws {
    let (isLazy, page) = loading.columns(isAnchor: isAnchor)
    guard !KeySpace(of: key).isView else {
      return try connection.execute("UPDATE view_node SET lazy = ? WHERE key = ?", isLazy, key)
    }
    try connection.execute("UPDATE node SET lazy = ?, page = ? WHERE key = ?", isLazy, page, key)
  }

  /// Gives the children in a range new positions, in their order.
  func reposition(in range: SiblingRange, to positions: [Int64]) throws {
    let keys = try connection.all(
      "SELECT key FROM \(NodeTable.holding(range.parent).places) WHERE parent = ? AND position >= ? AND position < ? ORDER BY position",
      range.parent, range.start, range.end
    ) { $0.int64(0) }
    for (key, position) in zip(keys, positions) {
      try savePlace(parent: range.parent, position: position, key: key)
    }
  }

  /// Removes one row with its blocks, and leaves its children to the caller.
  func remove(key: Int64) throws {
    try connection.blocks.removeAll(under: key)
    try connection.execute("DELETE FROM node WHERE key = ?", key)
  }

  func removeSubtree(key: Int64, keepingTop: Bool = false) throws {
    try connection.execute(
      "\(Self.subtree[key]) DELETE FROM block WHERE parent IN (SELECT key FROM subtree WHERE size > 1)",
      key)
    try connection.execute(
      "\(Self.subtree[key]) DELETE FROM \(NodeTable.holding(key).places) WHERE key IN (SELECT key FROM subtree) AND key <> ?",
      key,
      keepingTop ? key : 0)
  }

  func removeAll(in tree: TreeRecord) throws {
    try connection.execute(
      "DELETE FROM block WHERE (SELECT tree FROM node WHERE key = block.parent) = ?", tree.key)
    try connection.execute("DELETE FROM node WHERE tree = ? AND key <> ?", tree.key, tree.anchor)
    try saveCounts(Subtree(), tiers: 0, key: tree.anchor)
    try save(.plain, key: tree.anchor)
  }
}

import EspalierSQLite

/// Removes all of a tree, or of a user, at once.
struct Removals {
  let connection: Connection
  let database: Database

  private var logs: TreeLogRepository { TreeLogRepository(on: connection, in: database) }

  func removeTree(named name: String) throws {
    let wasSynced = try logs.removeAll(named: name)
    let hadNodes = try connection.trees.find(name).map(removeNodes) ?? false
    guard try wasSynced || hadNodes || logs.removeFromHub(name) else {
      throw EspalierError(.nameNotFound, "there is no tree \(quoted(name))")
    }
  }

  /// Returns whether there were any.
  @discardableResult
  func removeNodes(of tree: TreeRecord) throws -> Bool {
    guard try connection.nodes.record(key: tree.anchor).subtree.children > 0 else { return false }
    try NodeWriter(connection: connection).removeAll(in: tree)
    try connection.nameIndex.catchUp()
    try connection.unlisted(in: tree).removeAll()
    try Recount.rebuild(tree: tree.key, on: connection)
    try connection.journal.record(.everything, as: .replaced, tree: tree.key)
    return true
  }

  func removeUser(named name: String) throws {
    let trees = try connection.profiles.removeUser(named: name)
    guard try logs.removeUser(named: name) || trees != nil else {
      throw EspalierError(.nameNotFound, "there is no user \(quoted(name))")
    }
    for tree in trees ?? [] { try connection.journal.record(.everything, tree: tree) }
  }
}

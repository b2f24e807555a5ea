import EspalierSQLite

/// Removes all of a tree, or of a user, at once.
struct Removals {
  let connection: Connection

  func removeTree(named name: String) throws {
    guard let tree = try connection.trees.find(name),
      try connection.nodes.record(key: tree.anchor).subtree.children > 0
    else { throw EspalierError(.nameNotFound, "there is no tree \(quoted(name))") }
    try NodeWriter(connection: connection).removeAll(in: tree)
    try connection.unlisted(in: tree).removeAll()
    try Recount.rebuild(tree: tree.key, on: connection)
    try connection.journal.record(.everything, as: .replaced, tree: tree.key)
  }

  func removeUser(named name: String) throws {
    guard let trees = try connection.profiles.removeUser(named: name) else {
      throw EspalierError(.nameNotFound, "there is no user \(quoted(name))")
    }
    for tree in trees { try connection.journal.record(.everything, tree: tree) }
  }
}

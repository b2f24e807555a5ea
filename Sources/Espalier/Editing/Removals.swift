import EspalierSQLite

/// Removes all of a tree, or of a user, at once.
struct Removals {
  let connection: Connection

  func removeTree(named name: String) throws {
    guard let tree = try TreeRepository(connection: connection).find(name),
      try NodeRepository(connection: connection).record(key: tree.anchor).subtree.children > 0
    else { throw EspalierError(.nameNotFound, "there is no tree \(quoted(name))") }
    try NodeWriter(connection: connection).removeAll(in: tree)
    try Recount.rebuild(tree: tree.key, on: connection)
    try Journal(connection: connection).record(.everything, tree: tree.key)
  }

  func removeUser(named name: String) throws {
    guard let trees = try ProfileRepository(connection: connection).removeUser(named: name) else {
      throw EspalierError(.nameNotFound, "there is no user \(quoted(name))")
    }
    for tree in trees { try Journal(connection: connection).record(.everything, tree: tree) }
  }
}

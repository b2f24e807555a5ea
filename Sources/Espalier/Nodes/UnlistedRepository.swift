import EspalierSQLite

/// The children that a node had before a reload, and that its pages have not listed so far.
struct UnlistedRepository {
  let connection: Connection
  let tree: Int64

  func children(of parent: NodeID) throws -> Set<NodeID> {
    Set(
      try connection.all("SELECT child FROM unlisted WHERE tree = ? AND parent = ?", tree, parent) {
        NodeID($0.string(0))
      })
  }

  func set(_ children: [NodeID], of parent: NodeID) throws {
    try connection.execute("DELETE FROM unlisted WHERE tree = ? AND parent = ?", tree, parent)
    for child in children {
      try connection.execute(
        "INSERT INTO unlisted (tree, parent, child) VALUES (?, ?, ?)", tree, parent, child)
    }
  }

  func removeAll() throws {
    try connection.execute("DELETE FROM unlisted WHERE tree = ?", tree)
  }
}

extension Connection {
  func unlisted(in tree: TreeRecord) -> UnlistedRepository {
    UnlistedRepository(connection: self, tree: tree.key)
  }
}

import EspalierSQLite

/// The ids that the source of a tree lists as deleted, which are kept to explain a miss.
struct DeletedIDs {
  private static let insert: BatchStatement = BatchStatement(row: "(?1, ?)") {
    "INSERT OR IGNORE INTO deleted_id (tree, id) VALUES \($0)"
  }

  let connection: Connection
  let tree: Int64

  func contains(_ id: NodeID) throws -> Bool {
    try connection.hasTable("deleted_id")
      && connection.integer("SELECT 1 FROM deleted_id WHERE tree = ? AND id = ?", tree, id) == 1
  }

  func replace(with ids: [NodeID]) throws {
    try connection.execute("DELETE FROM deleted_id WHERE tree = ?", tree)
    let order = ids.indicesSorted(byID: \.self)
    try Self.insert.run(over: order.indices, on: connection, sharing: [tree]) {
      $1.append(ids[order[$0]].text)
    }
  }
}

import EspalierSQLite

/// The conflicts that a store lists for a synced tree. Those of hidden nodes are left out.
struct ConflictRepository {
  let synced: SyncedTree

  private var connection: Connection { synced.connection }

  func add(lost value: TreeChange) throws {
    try connection.execute(
      "INSERT INTO lost_value (log, node, field, value) VALUES (?, ?, ?, ?)", synced.log.key,
      value.node, value.field.name, value.value)
  }

  /// The lost values, oldest first, and then the others by id.
  func all() throws -> [Conflict] {
    let lost = try connection.all(
      """
      SELECT lost.node, field, value FROM lost_value AS lost
      CROSS JOIN node ON node.id = lost.node AND node.tree = ? WHERE log = ? ORDER BY lost.rowid
      """, synced.tree.key, synced.log.key
    ) {
      Conflict(.lost, node: NodeID($0.string(0)), field: $0.string(1), value: $0.optionalString(2))
    }
    let lasting = try connection.all(
      """
      SELECT id, standing & ~dismissed FROM tracked_node INDEXED BY tracked_by_standing
      WHERE log = ? AND standing > 1 ORDER BY id
      """, synced.log.key
    ) { row in
      MergeStatus(rawValue: row.int(1)).conflicts.map { Conflict($0, node: NodeID(row.string(0))) }
    }
    return lost + lasting.joined()
  }

  /// Drops the conflicts of a node, or with nil those of every node, and returns them.
  func clear(of node: NodeID?) throws -> [Conflict] {
    let dropped = try all().filter { node == nil || $0.node == node }
    try connection.execute(
      "DELETE FROM lost_value WHERE log = ? AND node = ifnull(?, node)", synced.log.key, node)
    let journal = EditJournal(connection: connection, tree: synced.tree.key)
    for id in Set(dropped.map(\.node)) {
      try connection.execute(
        "UPDATE tracked_node SET dismissed = standing WHERE log = ? AND id = ?", synced.log.key, id)
      guard let key = try connection.nodes.key(of: id, tree: synced.tree.key) else { continue }
      try journal.record(.edited, key, as: nil)
    }
    return dropped
  }
}

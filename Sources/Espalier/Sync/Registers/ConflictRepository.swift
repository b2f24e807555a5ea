import EspalierSQLite

/// The conflicts that a store lists for a synced tree.
struct ConflictRepository {
  let synced: SyncedTree

  private var connection: Connection { synced.connection }

  func add(_ lost: Conflict) throws {
    try connection.execute(
      """
      INSERT INTO lost_value (log, node, field, value, name, author, time, other_author, other_time)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, synced.log.key, lost.node, lost.field, lost.value, lost.name, lost.edit?.author,
      lost.edit?.time.millisecondsSince1970, lost.winner?.author,
      lost.winner?.time.millisecondsSince1970)
  }

  func edit(by author: Authorship?) throws -> Conflict.Edit? {
    guard let author, let name = try synced.name(ofAuthor: author.user) else { return nil }
    return Conflict.Edit(author: name, time: Timestamp(millisecondsSince1970: author.time))
  }

  /// The lost values, oldest first, and then the others by id.
  func all() throws -> [Conflict] {
    try lostValues() + lasting().flatMap(\.conflicts)
  }

  /// Drops the conflicts of a node, or with nil those of every node, and returns them.
  func clear(of id: NodeID?) throws -> [Conflict] {
    let dropped = try all().filter { id == nil || $0.node == id }
    try connection.execute(
      "DELETE FROM lost_value WHERE log = ? AND node = ifnull(?, node)", synced.log.key, id)
    let journal = EditJournal(connection: connection, tree: synced.tree)
    for id in Set(dropped.map(\.node)) {
      try connection.execute(
        "UPDATE tree_status SET dismissed = status WHERE log = ? AND node = ?", synced.log.key,
        synced.key(of: id))
      guard let key = try connection.nodes.key(of: id, tree: synced.tree.key) else { continue }
      try journal.record(.edited, key, as: nil)
    }
    return dropped
  }

  private func lostValues() throws -> [Conflict] {
    try connection.all(
      """
      SELECT lost.node, field, value, coalesce(node.name, lost.name), author, time, other_author, other_time,
        node.key ISNULL
      FROM lost_value AS lost LEFT JOIN node ON node.id = lost.node AND node.tree = ?
      WHERE log = ? ORDER BY lost.rowid
      """, synced.tree.key, synced.log.key
    ) { row in
      func edit(_ column: Int32) -> Conflict.Edit? {
        row.optionalString(column).map {
          Conflict.Edit(author: $0, time: Timestamp(millisecondsSince1970: row.int64(column + 1)))
        }
      }
      var conflict = Conflict(
        .lost, node: NodeID(row.string(0)), field: row.string(1), value: row.optionalString(2),
        name: row.optionalString(3), edit: edit(4), winner: edit(6))
      conflict.isRemoved = row.bool(8)
      return conflict
    }
  }

  /// The shown nodes whose conflicts last as long as their causes do, by id.
  private func lasting() throws -> [(id: NodeID, conflicts: [Conflict])] {
    let statuses = try connection.all(
      """
      SELECT node, status & ~dismissed FROM tree_status INDEXED BY tree_status_by_status
      WHERE log = ?1 AND status > ?2 AND NOT status & ?3
      """, synced.log.key, MergeStatus.doomed, MergeStatus.textless
    ) { (key: try $0.nodeKey(0), kinds: MergeStatus(rawValue: $0.int(1)).conflicts) }
    var removers: [NodeKey: Authorship?] = [:]
    return try statuses.filter { !$0.kinds.isEmpty }.map { key, kinds in
      let node = try synced.node(key)
      let id = try NodeRepository.existing(node.id)
      let conflicts = try kinds.map { kind in
        let author =
          try kind == .kept
          ? remover(of: node, knowing: &removers) : node.log[Entry.Slot(.place)]?.author
        return Conflict(kind, node: id, name: node.name, edit: try edit(by: author))
      }
      return (id, conflicts)
    }.sorted { $0.id.precedes($1.id) }
  }

  /// Who made the nearest removal that dooms a node.
  private func remover(of doomed: SyncedNode, knowing known: inout [NodeKey: Authorship?]) throws
    -> Authorship?
  {
    var node = doomed
    var path: Set<NodeKey> = []
    while known[node.key] == nil, !node.facts.isNamed, path.insert(node.key).inserted,
      let parent = node.facts.place?.parent, parent != .top
    {
      node = try synced.node(parent)
    }
    let author = known[node.key] ?? node.facts.naming.last?.author
    for key in path { known[key] = .some(author) }
    return author
  }
}

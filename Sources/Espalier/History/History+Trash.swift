import EspalierSQLite

/// The trash: the removals that have not been restored, and for a plain tree, the nodes that they took.
extension History {
  private static let removals: SQL = """
    SELECT \(StoredEvent.columns) FROM event INDEXED BY event_in_trash
    CROSS JOIN step ON step.tree = event.tree AND step.number = event.step
    WHERE event.tree = ?1 AND in_trash AND learned > ?2
    """
  private static let newestFirst: SQL = "ORDER BY step.number DESC, event.number DESC"

  /// The removals that took any nodes, newest first.
  func trash() throws -> [StoredEvent] {
    try connection.all(
      "\(Self.removals) AND count > 0 \(Self.newestFirst)", tree.key, cutoff,
      decode: StoredEvent.init)
  }

  /// The ids that the trash's own tables name: its nodes, and their parents and neighbours.
  func idsInTrash() throws -> [NodeID] {
    try connection.all(
      """
      WITH removal AS (SELECT * FROM event WHERE tree = ?1 AND in_trash)
      SELECT id FROM trash_node WHERE tree = ?1
      UNION SELECT node FROM removal UNION SELECT old FROM removal
      UNION SELECT previous FROM removal UNION SELECT next FROM removal
      """, tree.key
    ) { $0.id(0) }.compactMap { $0 == .anchor ? nil : $0 }
  }

  /// The removals of one node, newest first.
  func removals(of id: NodeID) throws -> [StoredEvent] {
    try connection.all(
      "\(Self.removals) AND node = ?3 \(Self.newestFirst)", tree.key, cutoff, id,
      decode: StoredEvent.init)
  }

  /// The removal that took a plain tree's node along with its top.
  func removal(holding id: NodeID) throws -> StoredEvent? {
    try connection.first(
      """
      \(Self.removals) AND EXISTS (
        SELECT 1 FROM trash_node AS gone
        WHERE gone.tree = ?1 AND gone.step = event.step AND gone.event = event.number AND id = ?3)
      \(Self.newestFirst)
      """, tree.key, cutoff, id, decode: StoredEvent.init)
  }

  /// Counts more nodes as part of a removal.
  func add(_ count: Int, to removal: StoredEvent) throws {
    try connection.execute(
      "UPDATE event SET count = count + ? WHERE tree = ? AND step = ? AND number = ?", count,
      tree.key,
      removal.step.number, removal.number)
  }

  func hasNodes(of removal: StoredEvent) throws -> Bool {
    try connection.integer(
      "SELECT EXISTS (SELECT 1 FROM trash_node WHERE tree = ? AND step = ? AND event = ?)",
      tree.key,
      removal.step.number, removal.number) == 1
  }

  /// The nodes that a removal took, in tree order. A synced tree's are mostly in its log instead.
  func nodes(of removal: StoredEvent) throws -> [SavedNode] {
    typealias Row = (key: Int64, text: NodeText, loading: Loading)
    try LargeMemory.require(300 * removal.event.count)
    var children: [Int64: [Row]] = [:]
    var pending: [(row: Row, parent: NodeID)] = []
    try connection.each(
      """
      SELECT key, parent, id, name, data, lazy, page FROM trash_node
      WHERE tree = ? AND step = ? AND event = ? ORDER BY position DESC
      """, tree.key, removal.step.number, removal.number
    ) { found in
      let text = NodeText(
        id: NodeID(found.string(2)), name: found.string(3), data: found.optionalString(4))
      let row = (
        found.int64(0), text, Loading(isLazy: found.bool(5), page: found.optionalString(6))
      )
      if text.id == removal.event.id {
        pending.append((row, .anchor))
      } else {
        children[found.int64(1), default: []].append(row)
      }
    }
    var saved: [SavedNode] = []
    while let (row, parent) = pending.popLast() {
      saved.append(SavedNode(text: row.text, parent: parent, loading: row.loading))
      pending += (children.removeValue(forKey: row.key) ?? []).map { ($0, row.text.id) }
    }
    return saved
  }

  /// Keeps nodes, which are in tree order, as those that a removal took.
  func keep(_ saved: [SavedNode], for removal: StoredEvent) throws {
    var keys: [NodeID: Int] = [:]
    for (key, node) in zip(1..., saved) {
      keys[node.text.id] = key
      try connection.execute(
        """
        INSERT INTO trash_node (tree, step, event, key, parent, position, lazy, id, name, data)
        VALUES (?, ?, ?, ?4, ?5, ?4, ?6, ?7, ?8, ?9)
        """, tree.key, removal.step.number, removal.number, key, keys[node.parent] ?? 0,
        node.loading.isPending, node.text.id, node.text.name, node.text.data)
    }
  }

  /// Takes a removal out of the trash, and leaves it in the history.
  func takeOut(_ removal: StoredEvent) throws {
    try connection.execute(
      "UPDATE event SET in_trash = 0 WHERE tree = ? AND step = ? AND number = ?", tree.key,
      removal.step.number, removal.number)
    try connection.execute(
      "DELETE FROM trash_node WHERE tree = ? AND step = ? AND event = ?", tree.key,
      removal.step.number,
      removal.number)
  }
}

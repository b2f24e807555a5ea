import EspalierSQLite

/// What a synced tree stores beside its log.
extension SyncedTree {
  enum SideTable {
    case memory, status, link, awaitedStrike

    fileprivate var name: SQL {
      switch self {
      case .memory: "tree_memory"
      case .status: "tree_status"
      case .link: "tree_link"
      case .awaitedStrike: "awaited_strike"
      }
    }
  }

  private static let subtreeRows: SQL = """
    WITH RECURSIVE subtree (key, size) AS (
      SELECT key, size FROM node WHERE key = ?2
      UNION ALL
      SELECT node.key, node.size FROM subtree CROSS JOIN node ON node.parent = subtree.key
      WHERE subtree.size > 1 ORDER BY 1 LIMIT -1
    )
    SELECT \(untrackedRank), \(rank(of: "node.parent")), id, name, lazy, data
    FROM subtree CROSS JOIN node ON node.key = subtree.key
    """

  func has(_ table: SideTable) throws -> Bool {
    if let known = mayHave[table] { return known }
    let found =
      try connection.integer("SELECT EXISTS (SELECT 1 FROM \(table.name) WHERE log = ?)", log.key)
      == 1
    mayHave[table] = found
    return found
  }

  // MARK: Entries and memory

  /// Merges entries into a node's, keeps the text that they replace in its memory, and saves it.
  ///
  /// - Parameter willForget: Is given the entries that were news, while the memory still has what they beat.
  @discardableResult
  func take(
    _ entries: [Entry], into node: SyncedNode, peerTag: Int64 = 0,
    willForget: ([NodeLog.Replacement]) throws -> Void = { _ in }
  ) throws -> [NodeLog.Replacement] {
    if node.facts.exists, let id = entries.first(where: { $0.kind == .id }),
      id.stamp > node.log[Entry.Slot(.id)]?.stamp ?? 0
    {
      try copyRemoval(holding: node)
    }
    let news = node.log.take(entries, peerTag: peerTag)
    for (new, old) in news {

      if let old, new.isBlank || new.source < old.source { node.remember(old) }
      if new.isPartOfRemoval, !node.log.isTop(ofRemoval: new.stamp) {
        try link([node.key], to: NodeKey(.undo, new.stamp))
      }
    }
    if !news.isEmpty { try refresh(node) }
    try willForget(news)
    try save(node, peerTag: peerTag)
    return news
  }

  /// Writes what has changed in a node's entries, its row of the base and its memory.
  func save(_ node: SyncedNode, peerTag: Int64 = 0, forgottenSince time: Int64? = nil) throws {
    node.pruneMemory()
    if node.isMemoryChanged { try saveMemory(of: node, since: time ?? log.now) }
    guard node.log.needsSaving else { return }
    if node.log.isBaseChanged { node.isTracked = false }
    try track(node)
    let rows = node.log.save(peerTag: peerTag, nextSequence: log.nextSequence)
    try log.write(changed: rows.changed, added: rows.added)
    log.size += rows.growth
  }

  func readMemory(of key: NodeKey) throws -> [Entry] {
    guard try has(.memory) else { return [] }
    return try connection.first(
      "SELECT body FROM tree_memory WHERE log = ? AND node = ?", log.key, key
    ) {
      try Entry.unpack($0.blob(0))
    } ?? []
  }

  /// Starts the time for which the memory of a node that is no longer shown is kept.
  func renewMemory(of node: SyncedNode) throws {
    if !node.remembered.isEmpty { try saveMemory(of: node, since: log.now) }
  }

  private func saveMemory(of node: SyncedNode, since time: Int64) throws {
    node.isMemoryChanged = false
    guard !node.remembered.isEmpty else {
      return try connection.execute(
        "DELETE FROM tree_memory WHERE log = ? AND node = ?", log.key, node.key)
    }
    mayHave[.memory] = true
    try connection.execute(
      "INSERT OR REPLACE INTO tree_memory (log, node, since, body) VALUES (?, ?, ?, ?)", log.key,
      node.key,
      time, Entry.pack(node.remembered.values.sorted { $0.slot < $1.slot }))
  }

  // MARK: The base

  /// Saves a node's row of the base. That must come before any change to its row of the adjacency table.
  func track(_ node: SyncedNode) throws {
    guard !node.isTracked, let base = node.log.base, let rank = node.key.rank else { return }
    try track(base, rank: rank)
    node.isTracked = true
  }

  func track(_ row: BaseRow, rank: Int) throws {
    try connection.execute(
      """
      INSERT INTO base_node (log, rank, parent, id_hash, body) VALUES (?, ?, ?, ?, ?5)
      ON CONFLICT DO UPDATE SET body = ?5
      """, log.key, rank, row.parent, row.idHash, row.packed(rank: rank, isStored: true))
  }

  /// Visits a shown subtree from the top down: the nodes of the base that are not tracked, and the ids of
  /// the others.
  func scanSubtree(
    _ key: Int64, untracked: (_ rank: Int, BaseRow.View) throws -> Void,
    others: (NodeID) throws -> Void
  ) throws {
    try connection.each(
      Self.subtreeRows, log.key, key
    ) { row in
      try row.isNull(0)
        ? others(NodeID(row.string(2))) : untracked(row.int(0), BaseRow.View(row, from: 1))
    }
  }

  // MARK: Statuses

  func readStatus(into node: SyncedNode) throws {
    guard try has(.status) else { return }
    try connection.each(
      "SELECT status, above FROM tree_status WHERE log = ? AND node = ?", log.key, node.key
    ) {
      node.status = MergeStatus(rawValue: $0.int(0))
      node.above = try $0.nodeKey(1)
    }
  }

  /// Stores a node's status, with the parent that its place names now.
  func setStatus(_ status: MergeStatus, of node: SyncedNode, above: NodeKey = .top) throws {
    defer {
      node.status = status
      node.above = above
    }
    guard !status.isEmpty else {
      guard !node.status.isEmpty else { return }
      return try connection.execute(
        "DELETE FROM tree_status WHERE log = ? AND node = ?", log.key, node.key)
    }
    let parent = node.facts.place?.parent ?? .top
    try track(node)
    // A removal looks only at tracked nodes for children that are not in the adjacency table under them.
    if parent.rank != nil { try track(self.node(parent)) }
    try writeStatus(status, of: node.key, parent: parent, above: above)
  }

  /// Stores whether a doomed node still counts as kept, after it has been written to.
  func reviewKept(_ node: SyncedNode) throws {
    guard node.status.contains(.kept) else { return }
    let others = node.status.subtracting([.doomed, .kept])
    try setStatus(node.facts.status(isDoomed: true, with: others), of: node, above: node.above)
  }

  /// Stores a status that is not empty. A conflict that ends is no longer dismissed, so it is listed if it
  /// comes back.
  func writeStatus(_ status: MergeStatus, of key: NodeKey, parent: NodeKey, above: NodeKey) throws {
    mayHave[.status] = true
    try connection.execute(
      """
      INSERT INTO tree_status (log, node, status, parent, above) VALUES (?, ?, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET status = ?3, dismissed = dismissed & ?3, parent = ?4, above = ?5
      """, log.key, key, status, parent, above)
  }

  /// The held children of a node that have a status.
  func childrenWithStatus(of parent: NodeKey) throws -> [(key: NodeKey, status: MergeStatus)] {
    guard try has(.status) else { return [] }
    return try connection.all(
      "SELECT node, status FROM tree_status INDEXED BY tree_status_by_parent WHERE log = ? AND parent = ?",
      log.key, parent
    ) { (try $0.nodeKey(0), MergeStatus(rawValue: $0.int(1))) }
  }

  /// The held nodes that a cycle or their depth has put at the top.
  func strays() throws -> [NodeKey] {
    guard try has(.status) else { return [] }
    return try connection.all(
      "SELECT node FROM tree_status INDEXED BY tree_status_by_status WHERE log = ? AND status >= ?",
      log.key,
      MergeStatus.cycle
    ) { try $0.nodeKey(0) }
  }
}

import EspalierSQLite

/// What a synced tree writes beside its log.
extension SyncedTree {
  private static let trackOne: SQL = """
    INSERT INTO tracked_node (log, id, rank, parent, lazy, name, data)
    SELECT ?1, ?2, iif(node.key ISNULL, NULL, \(rank)), above.id, node.lazy, node.name, node.data
    FROM (SELECT 1)
    LEFT JOIN node ON node.id = ?2 AND node.tree = ?3
    LEFT JOIN node AS above ON above.key = node.parent
    WHERE NOT EXISTS (SELECT 1 FROM tracked_node WHERE log = ?1 AND id = ?2)
    """

  /// Saves a node's row of the base, if it has one. This must come before any change to it.
  func track(_ id: NodeID) throws {
    try connection.execute(Self.trackOne, log.key, id, tree.key)
  }

  /// Tracks a subtree that is about to be hidden.
  func trackAsHidden(_ key: Int64) throws {
    try connection.execute(
      """
      WITH RECURSIVE subtree (key, id, size, parent) AS (
        SELECT node.key, node.id, node.size, above.id
        FROM node CROSS JOIN node AS above ON above.key = node.parent WHERE node.key = ?2
        UNION ALL
        SELECT node.key, node.id, node.size, subtree.id
        FROM subtree CROSS JOIN node ON node.parent = subtree.key WHERE subtree.size > 1
      )
      INSERT INTO tracked_node (log, id, rank, parent, lazy, name, data)
      SELECT ?1, node.id, \(Self.rank), subtree.parent, node.lazy, node.name, node.data
      FROM subtree CROSS JOIN node ON node.key = subtree.key WHERE true
      ON CONFLICT DO UPDATE SET standing = 0, dismissed = 0 WHERE standing > 0
      """, log.key, key)
  }

  /// Stores a node's status. A conflict that ends is no longer dismissed, so it is listed if it comes back.
  func save(_ mergeStatus: MergeStatus, of node: SyncedNode) throws {
    guard mergeStatus != node.mergeStatus else { return }
    try track(node.id)
    try connection.execute(
      "UPDATE tracked_node SET standing = ?1, dismissed = dismissed & ?1 WHERE log = ? AND id = ?",
      mergeStatus, log.key, node.id)
  }

  /// Strikes a stamp, and returns whether it was not struck before.
  @discardableResult
  func strike(_ stamp: Int64) throws -> Bool {
    let before = connection.totalChanges
    try connection.execute(
      "INSERT OR IGNORE INTO struck (log, stamp) VALUES (?, ?)", log.key, stamp)
    return connection.totalChanges != before
  }
}

extension Transaction {
  /// The tree with this name, if it is synced.
  func syncedTree(named name: String) throws -> SyncedTree? {
    guard let log = try treeLogs().find(name), let tree = try trees.find(name) else { return nil }
    return SyncedTree(log: log, tree: tree)
  }
}

extension SyncedTree: RemovedNodes {
  func lastParent(of id: NodeID) throws -> NodeID? {
    try node(id).place?.parent
  }
}

extension EspalierError {
  static func isSynced(tree: String) -> EspalierError {
    EspalierError(
      .treeIsSynced,
      "the tree \(quoted(tree)) is synced, so its nodes are everybody's, and can't be unloaded or come from a provider; import under a lazy node to load it",
      or: [.stopSyncing]
    )
  }
}

import EspalierSQLite

/// Reads a synced tree's nodes by id, shown or not, from its base and its registers.
///
/// A node is *tracked* from its first change on. Until then its row in the adjacency table is its row
/// of the base, and its key gives its rank.
struct SyncedTree {
  /// The rank of `node`, if it is not tracked, in the log `?1`.
  static let rank: SQL = """
    (SELECT rank + node.key - first_key FROM base_span
     WHERE log = ?1 AND first_key <= node.key ORDER BY first_key DESC LIMIT 1)
    """
  /// Whether `change`, of the log `?1`, is a struck register.
  static let isStruck: SQL = "EXISTS (SELECT 1 FROM struck WHERE log = ?1 AND stamp = change.stamp)"
  static let isRegister: SQL = "change.field NOT BETWEEN 'removal.' AND 'removal/'"

  private static let nodeByID: SQL = """
    SELECT \(NodeRecord.columns), above.id, tracked.standing, tracked.parent,
      iif(tracked.id ISNULL, \(rank), tracked.rank)
    FROM (SELECT 1)
    LEFT JOIN node ON node.id = ?2 AND node.tree = ?3
    LEFT JOIN node AS above ON above.key = node.parent
    LEFT JOIN tracked_node AS tracked ON tracked.log = ?1 AND tracked.id = ?2
    """
  private static let outlineOfChanges: SQL = """
    SELECT node, field, iif(field = 'place', value, NULL), order_key, stamp, '', \(isStruck), has_own_tag
    FROM tree_change AS change WHERE log = ?1 AND node = ?2
    """
  private static let registers: SQL = """
    SELECT node, field, value, '', stamp, '' FROM tree_change AS change
    WHERE log = ? AND node = ? AND \(isRegister)
    """
  private static let orderByKey: SQL = """
    SELECT node.id, coalesce(place.order_key, tracked.rank, \(rank)), place.has_own_tag FROM node
    LEFT JOIN tree_change AS place ON place.log = ?1 AND place.node = node.id AND place.field = 'place'
    LEFT JOIN tracked_node AS tracked ON tracked.log = ?1 AND tracked.id = node.id
    WHERE node.key = ?2
    """
  private static let struckChildren: SQL = """
    SELECT node FROM tree_change AS change INDEXED BY tree_change_by_parent
    WHERE log = ?1 AND field = 'place' AND value = ?2 AND \(isStruck)
    UNION ALL
    SELECT id FROM tracked_node INDEXED BY tracked_by_parent WHERE log = ?1 AND parent = ?2
      AND NOT EXISTS (SELECT 1 FROM tree_change WHERE log = ?1 AND node = id AND field = 'place')
    LIMIT ?3
    """

  let log: StoredTreeLog
  let tree: TreeRecord

  var transaction: Transaction { log.transaction }
  var connection: Connection { log.connection }

  func node(_ id: NodeID) throws -> SyncedNode {
    var node = SyncedNode(id: id)
    let isTracked = try connection.first(Self.nodeByID, log.key, id, tree.key) { row in
      let first = NodeRecord.columnCount
      let isTracked = !row.isNull(first + 1)
      if !row.isNull(0) {
        node.record = try NodeRecord(row)
        node.shownParent = NodeID(row.string(first))
      }
      node.mergeStatus = MergeStatus(rawValue: row.int(first + 1))
      if !row.isNull(first + 3) {
        node.setBase(
          parent: isTracked ? NodeID(row.string(first + 2)) : node.shownParent,
          rank: row.int64(first + 3))
      }
      return isTracked
    }
    guard isTracked == true else { return node }
    try connection.each(Self.outlineOfChanges, log.key, id) {
      try node.take(TreeChange($0), isStruck: $0.bool(6), hasOwnTag: $0.bool(7))
    }
    return node
  }

  /// The name, data and laziness of a node, which must be tracked.
  func contents(of id: NodeID) throws -> NodeContents {
    var contents =
      try connection.first(
        "SELECT name, lazy, data FROM tracked_node WHERE log = ? AND id = ?", log.key, id
      ) {
        NodeContents(name: $0.optionalString(0), isLazy: $0.bool(1), baseData: $0.optionalString(2))
      } ?? NodeContents()
    try connection.each(Self.registers, log.key, id) { try contents.take(TreeChange($0)) }
    return contents
  }

  /// What orders a shown node among its siblings.
  func order(of key: Int64) throws -> (id: NodeID, neighbour: OrderKey.Neighbour) {
    try NodeRepository.existing(
      connection.first(Self.orderByKey, log.key, key) {
        (
          NodeID($0.string(0)),
          OrderKey.Neighbour(key: OrderKey($0.integers(1)), hasOwnTag: $0.bool(2))
        )
      })
  }

  /// The children that share a doomed node's doom. All of them are tracked.
  func struckChildren(of id: NodeID, limit: Int = -1) throws -> [NodeID] {
    try connection.all(Self.struckChildren, log.key, id, limit) { NodeID($0.string(0)) }
  }

  /// The shown nodes that wait at the top for this one.
  func orphans(of id: NodeID) throws -> [NodeID] {
    try connection.all(
      """
      SELECT node FROM tree_change AS change INDEXED BY tree_change_by_parent
      CROSS JOIN tracked_node AS tracked ON tracked.log = change.log AND tracked.id = change.node
      WHERE change.log = ? AND field = 'place' AND value = ? AND standing & ?
      """, log.key, id, MergeStatus.orphan
    ) { NodeID($0.string(0)) }
  }

  /// The shown nodes that a cycle or their depth has put at the top.
  func strays() throws -> [NodeID] {
    try connection.all(
      "SELECT id FROM tracked_node INDEXED BY tracked_by_standing WHERE log = ? AND standing >= ? AND standing > 1",
      log.key, MergeStatus.cycle
    ) { NodeID($0.string(0)) }
  }

  func registers(stamped stamp: Int64) throws -> [TreeChange] {
    try connection.all(
      """
      SELECT \(StoredTreeLog.changeColumns) FROM tree_change AS change INDEXED BY tree_change_by_stamp
      WHERE log = ? AND stamp = ? AND \(Self.isRegister)
      """, log.key, stamp, decode: TreeChange.init)
  }

  /// The registers that are not struck, of a shown node and of those under it. With `whileStruck`, it
  /// goes no further down than a node whose own place is not struck.
  func unstruckRegisters(from key: Int64, whileStruck: Bool) throws -> [(
    node: NodeID, stamp: Int64
  )] {
    try connection.all(
      """
      WITH RECURSIVE subtree (key, id, size) AS (
        SELECT key, id, size FROM node WHERE key = ?2
        UNION ALL
        SELECT node.key, node.id, node.size FROM subtree CROSS JOIN node ON node.parent = subtree.key
        WHERE subtree.size > 1 AND (NOT ?3 OR subtree.key = ?2 OR NOT EXISTS (
          SELECT 1 FROM tree_change AS change
          WHERE log = ?1 AND node = subtree.id AND field = 'place' AND NOT \(Self.isStruck)))
      )
      SELECT change.node, change.stamp
      FROM subtree CROSS JOIN tree_change AS change ON change.log = ?1 AND change.node = subtree.id
      WHERE \(Self.isRegister) AND NOT \(Self.isStruck)
      """, log.key, key, whileStruck
    ) { (NodeID($0.string(0)), $0.int64(1)) }
  }

  func mergeStatus(of id: NodeID) throws -> MergeStatus {
    MergeStatus(
      rawValue: Int(
        try connection.integer(
          "SELECT standing FROM tracked_node WHERE log = ? AND id = ?", log.key, id)))
  }

  /// Where the base puts a node, if it has it. The node must be tracked.
  func basePlace(of id: NodeID) throws -> WrittenPlace? {
    try connection.first(
      "SELECT parent, rank FROM tracked_node WHERE log = ? AND id = ? AND +rank NOTNULL", log.key,
      id
    ) { WrittenPlace(parent: NodeID($0.string(0)), order: OrderKey([$0.int64(1)])) }
  }
}

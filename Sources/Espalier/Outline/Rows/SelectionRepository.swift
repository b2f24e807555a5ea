import EspalierSQLite

/// Lists and counts what is selected under an outline's root, skipping unselected subtrees.
///
/// The queries take the profile, the root's key and the mark that it passes down, in that order.
struct SelectionRepository {
  private static let passedDown: SQL = "max(walk.passed_down, ifnull(below, 0))"
  private static let ownFlag: SQL = "max(walk.passed_down, ifnull(own, 0)) & 1"

  /// `FlagReader.check` in SQL. Parameter 4 is whether selection cascades, and 6 is `mixedByLazyNodes`.
  private static let step: SQL = """
    depth + 1, node.position, node.key, \(passedDown),
    iif(?4 AND node.children > 0,
      (\(passedDown) & 1) * (leaves + lazies) + iif(inside > \(passedDown), nested, 0) = leaves + lazies,
      \(ownFlag)) AND NOT (?5 AND node.lazies > 0 AND node.key IN (SELECT value FROM json_each(?6)))
    """

  /// Walks through the selection. Parameter 5 is whether to stop at the highest nodes that are on.
  private static let walk: ForEachTable<SQL> = ForEachTable { table in
    """
    WITH RECURSIVE walk (depth, position, key, passed_down, is_on) AS (
      SELECT 0, 0, ?2, ?3, 0
      UNION ALL
      SELECT \(step) FROM walk CROSS JOIN \(table.places) ON node.parent = walk.key
      LEFT JOIN tally ON tally.profile = ?1 AND tally.flag = 1 AND tally.parent = node.parent
        AND tally.tier = 0 AND tally.position = node.position
      WHERE walk.passed_down & 1 AND NOT (?5 AND is_on)
      UNION ALL
      SELECT \(step) FROM \(liveChildren(in: table)) WHERE NOT walk.passed_down & 1 AND NOT (?5 AND is_on)
      ORDER BY 1 DESC, 2 LIMIT -1
    )
    """
  }

  private let connection: Connection
  private let reader: FlagReader
  private let tree: Int64
  private let root: FlagState
  private let cascades: Bool

  private var profile: Int64 { reader.tallies.set.profile }

  init?(snapshot: Snapshot) throws {
    guard let tree = snapshot.version.tree, let root = snapshot.version.root else { return nil }
    connection = snapshot.connection
    reader = snapshot.reader(.selected)
    self.tree = tree.key
    self.root = try reader.state(of: root)
    cascades = snapshot.version.settings.selection == .cascade
  }

  func forEach(topmost: Bool, _ body: (Node) throws -> Void) throws {
    try connection.each(
      """
      \(Self.walk[root.node.key])
      SELECT node.id, node.name, nullif(above.id, ''), ?7 + depth, node.children, node.size,
        node.data, node.lazy
      FROM walk CROSS JOIN \(NodeTable.holding(root.node.key).rows) ON node.key = walk.key
      CROSS JOIN node AS above ON above.key = \(NodeTable.nodeKey(of: "node.parent"))
      WHERE is_on AND (?5 OR NOT ?4 OR node.children = 0)
      """, profile, root.node.key, root.passedDown, cascades, topmost,
      topmost ? mixedByLazyNodes() : "[]", root.level
    ) { try body(Node($0)) }
  }

  func count(topmost: Bool) throws -> Int {
    guard root.node.subtree.children > 0 else { return 0 }
    guard topmost else {
      return cascades ? try root.selectedTips - selectedRests() : try flaggedNodes()
    }
    return Int(
      try connection.integer(
        "\(Self.walk[root.node.key]) SELECT sum(is_on) FROM walk", profile, root.node.key,
        root.passedDown,
        cascades, true, mixedByLazyNodes()))
  }

  private static func liveChildren(in table: NodeTable) -> SQL {
    """
    walk CROSS JOIN tally ON tally.profile = ?1 AND tally.flag = 1 AND tally.parent = walk.key
      AND tally.tier = 0 AND max(own, below, inside) > walk.passed_down
    CROSS JOIN \(table.places) ON node.parent = tally.parent AND node.position = tally.position
    """
  }

  /// The keys of the mixed lazy nodes and of their ancestors, as JSON.
  private func mixedByLazyNodes() throws -> String {
    var keys: Set<Int64> = []
    for key in cascades ? try reader.mixedLazyNodes(under: root) : [] {
      _ = try climb(
        from: key, until: { !keys.insert($0).inserted }, reading: connection.nodes.record)
    }
    return Array(keys).description
  }

  /// Counts the selected unloaded rests of partly loaded nodes. Each counts for a check, but is no node.
  private func selectedRests() throws -> Int {
    guard root.node.subtree.lazies > 0 else { return 0 }
    var known: [Int64: Bool] = [:]
    return try connection.nodes.partlyLoaded(tree: tree).map(KeySpace(of: root.node.key).key(for:))
      .count { key in
        guard let state = try reader.existingState(of: key) else { return false }
        return try state.node.subtree.children > 0 && state.passedDown.isOn
          && isNode(key, within: root.node.key, knowing: &known) { try reader.state(of: $0).node }
      }
  }

  /// Counts the selected nodes. It starts from all having the inherited flag, and corrects that at each live mark.
  private func flaggedNodes() throws -> Int {
    Int(
      try connection.integer(
        """
        WITH RECURSIVE walk (key, passed_down, correction) AS (
          SELECT ?2, ?3, (?3 & 1) * ?4
          UNION ALL
          SELECT node.key, \(Self.passedDown),
            (\(Self.ownFlag)) + (\(Self.passedDown) & 1) * (size - 1) - (walk.passed_down & 1) * size
          FROM \(Self.liveChildren(in: .holding(root.node.key)))
        )
        SELECT sum(correction) FROM walk
        """, profile, root.node.key, root.passedDown, root.node.subtree.size - 1))
  }
}

import EspalierSQLite

/// Lists a user's selection marks, oldest first, without those that a newer one above them has replaced.
struct RuleReader {
  let connection: Connection
  let profile: Profile

  func forEach(_ body: (SelectionRule) throws -> Void) throws {
    let set = profile.set(.selected)
    let whole =
      try connection.marks.find(MarkKey(set: set, node: .anchor, reach: .below))?.value ?? .absent
    var reader = FlagReader(connection: connection, set: set)
    try connection.each(
      """
      SELECT nullif(mark.node, ''), reach, value, node.key FROM mark
      LEFT JOIN node ON node.tree = ? AND node.id = mark.node
      WHERE profile = ? AND flag = 1 AND value >= ? ORDER BY value, mark.node, reach
      """, profile.tree, profile.key, whole
    ) { row in
      // A reader remembers all that it has read.
      if reader.knownCount > 50_000 { reader = FlagReader(connection: connection, set: set) }
      guard try row.isNull(3) || reader.state(of: row.int64(3)).inherited <= row.mark(2) else {
        return
      }
      try body(
        SelectionRule(
          id: row.optionalString(0).map { NodeID($0) },
          reach: row.reach(1) == .own ? .node : .below, isSelected: row.mark(2).isOn))
    }
  }
}

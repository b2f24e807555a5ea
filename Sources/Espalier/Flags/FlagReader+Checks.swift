import EspalierSQLite

/// Works out what checkboxes show.
///
/// A lazy node with nothing loaded counts as one tip, by its own flag. But if its children would inherit the
/// other flag, another device has made an exception inside it, and it is mixed.
extension FlagReader {
  private static let mixedLazyNodes: ForEachTable<SQL> = ForEachTable {
    """
    WITH RECURSIVE walk (key, passed_down, is_mixed) AS (
      SELECT ?2, ?3, 0
      UNION ALL
      SELECT node.key, max(passed_down, below),
        node.children = 0 AND (max(passed_down, own) & 1) <> (max(passed_down, below) & 1)
      FROM walk CROSS JOIN tally ON tally.profile = ?1 AND tally.flag = 1 AND tally.parent = walk.key
        AND tally.tier = 0 AND max(own, below, inside) > walk.passed_down
      CROSS JOIN \($0.places) ON node.parent = tally.parent AND node.position = +tally.position
      WHERE node.lazies > 0
    )
    SELECT key FROM walk WHERE is_mixed LIMIT ?4
    """
  }

  /// What a node's checkbox shows. `mayBeMixed` is false if an ancestor's is known not to be.
  func check(of state: FlagState, in mode: SelectionMode, mayBeMixed: Bool = true) throws
    -> Row.Check
  {
    guard mode == .cascade else { return state.isOn ? .on : .off }
    let selected = state.selectedTips
    let subtree = state.node.subtree
    guard selected == 0 || selected == subtree.tips else { return .mixed }
    if mayBeMixed, subtree.lazies > 0,
      try subtree.children == 0
        ? state.isOn != state.passedDown.isOn : !mixedLazyNodes(under: state, limit: 1).isEmpty
    {
      return .mixed
    }
    return selected == 0 ? .off : .on
  }

  /// The keys of the mixed lazy nodes under a node.
  ///
  /// - Complexity: O(marks in force that have a lazy node on or under them)
  func mixedLazyNodes(under state: FlagState, limit: Int = -1) throws -> [Int64] {
    guard state.node.subtree.lazies > 0, state.hasLiveMarksInside else { return [] }
    return try connection.all(
      Self.mixedLazyNodes[state.node.key], tallies.set.profile, state.node.key, state.passedDown,
      limit
    ) { $0.int64(0) }
  }
}

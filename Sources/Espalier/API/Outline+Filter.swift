extension Outline {
  /// The rows of a search, with this outline's checks. What is open, and the max level, play no part.
  ///
  /// - Parameters:
  ///   - range: Which of the filter's rows to give. They are numbered from 0.
  ///   - filter: The search. Make it again after the tree has changed. Until then, a node that has gone, or
  ///     no longer matches, has no row.
  /// - Complexity: O(rows + their ancestors) reads.
  public func rows(in range: some RangeExpression<Int>, filter: TreeFilter) throws -> [Row] {
    var rows: [Row] = []
    try forEachRow(in: range, filter: filter) { rows.append($0) }
    return rows
  }

  /// Passes the same rows as ``rows(in:filter:)`` to `body`, in constant memory.
  ///
  /// - Complexity: As ``rows(in:filter:)``.
  public func forEachRow(
    in range: some RangeExpression<Int>, filter: TreeFilter, _ body: (Row) throws -> Void
  ) throws {
    try reading { try $0.forEachRow(in: range.clamped(toCount: filter.count), of: filter, body) }
  }

  /// A node's number among the rows of a search, or nil if it is not one of them.
  ///
  /// - Complexity: O(rows of the filter)
  public func index(of id: NodeID, filter: TreeFilter) throws -> Int? {
    try reading { try $0.index(of: id, in: filter) }
  }

  /// Shows all the children of a branch among the rows of a search, whether they match or not. That
  /// changes only the filter: nothing is stored, and no children are loaded.
  ///
  /// - Returns: How the filter's rows have changed.
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the node has no row in the filter.
  /// - Complexity: O(rows of the filter + children)
  @discardableResult
  public func expand(_ id: NodeID, filter: inout TreeFilter) throws -> RowChanges {
    try reading { snapshot in
      let index = try snapshot.requireIndex(of: id, in: filter)
      return try filter.open(id, at: index, queries: NodeRepository.existing(snapshot.queries()))
    }
  }

  /// Undoes ``expand(_:filter:)`` for a branch and all under it. The matches under it stay.
  ///
  /// - Complexity: O(rows of the filter)
  @discardableResult
  public func collapse(_ id: NodeID, filter: inout TreeFilter) throws -> RowChanges {
    try reading {
      filter.close(at: try $0.requireIndex(of: id, in: filter), tree: $0.version.tree?.key ?? 0)
    }
  }

  /// Opens in a filter that has been made again those branches that were open in the one before.
  ///
  /// - Complexity: As ``expand(_:filter:)`` for each of them.
  public func restoreExpansion(of filter: inout TreeFilter, from earlier: TreeFilter) throws {
    for id in earlier.opened where try index(of: id, filter: filter) != nil {
      try expand(id, filter: &filter)
    }
  }

  /// Selects the matches of a search, and no node that it hides, in one transaction.
  ///
  /// In cascading selection a branch's check follows from the nodes under it, so a branch that matches is
  /// ticked only as far as they match too. Single selection refuses more than one match.
  ///
  /// - Parameters:
  ///   - filter: The search.
  ///   - id: A row of it to keep to, with the rows under that, or nil for all.
  /// - Returns: How this outline's own rows have changed.
  /// - Complexity: O(*d* log *s*) for each match.
  @discardableResult
  public func selectMatches(of filter: TreeFilter, under id: NodeID? = nil) throws -> RowChanges {
    try setSelected(true, matchesOf: filter, under: id)
  }

  /// Deselects the matches of a search, and no node that it hides. See ``selectMatches(of:under:)``.
  ///
  /// - Complexity: O(*d* log *s*) for each match.
  @discardableResult
  public func deselectMatches(of filter: TreeFilter, under id: NodeID? = nil) throws -> RowChanges {
    try setSelected(false, matchesOf: filter, under: id)
  }

  private func setSelected(_ isOn: Bool, matchesOf filter: TreeFilter, under id: NodeID?) throws
    -> RowChanges
  {
    try perform(.selected) { planner in
      let matches = try planner.snapshot.matches(in: filter, under: id)
      if isOn, matches.count > 1 { try planner.refuseInSingle("selecting every match") }
      let cascades = planner.settings.selection == .cascade
      return try planner.actions(
        on: matches.filter { try !cascades || !planner.node($0).node.isBranch }
      ) {
        try planner.setSelected(isOn, $0.node.key, recursively: false)
      }
    }
  }
}

import EspalierSQLite

extension Outline {
  /// Rows of a search, with this outline's checks. What is open, and the max level, play no part.
  ///
  /// - Parameters:
  ///   - range: Which of the filter's rows to give. They are numbered from 0.
  ///   - filter: Make it again after the tree has changed. Until then, a node that has gone has no row.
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
    try reading { snapshot in
      let nodes: NodeRepository = NodeRepository(connection: snapshot.connection)
      var selection: FlagReader = snapshot.reader(.selected)
      for index in range.clamped(toCount: filter.count) {
        // A reader remembers all that it has read.
        if index % 20_000 == 0 { selection = snapshot.reader(.selected) }
        let entry: TreeFilter.Entry = filter.entries[index]
        guard let state: FlagState = try selection.existingState(of: entry.key) else { continue }
        let (id, name, data): (NodeID, String, String?) = try nodes.text(of: entry.key)
        let parent: NodeID = state.node.isAnchor ? .anchor : try nodes.id(of: state.node.parent)
        try body(
          Row(
            index: index, id: id, name: name, parent: parent == .anchor ? nil : parent,
            level: Int(entry.level),
            isLeaf: !state.node.isBranch,
            isExpanded: index + 1 < filter.count && filter.entries[index + 1].level > entry.level,
            check: state.check(in: snapshot.version.settings.selection),
            childCount: state.node.subtree.children, data: data,
            loadState: state.node.isLazy ? .unloaded : .loaded))
      }
    }
  }

  /// A node's number among the rows of a search, or nil if it is not one of them.
  ///
  /// - Complexity: O(rows of the filter)
  public func index(of id: NodeID, filter: TreeFilter) throws -> Int? {
    try reading {
      try $0.key(of: id).flatMap { key in filter.entries.firstIndex { $0.key == key } }
    }
  }
}

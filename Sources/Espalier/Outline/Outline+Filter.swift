import EspalierSQLite

extension Outline {
  /// Rows of a search, with this outline's checks. What is open, and the max level, play no part.
  ///
  /// - Parameters:
  ///   - range: Which of the filter's rows to give. They are numbered from 0.
  ///   - filter: Make it again after the tree has changed. Until then, a node that has gone, or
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
    try reading { snapshot in
      let nodes: NodeRepository = NodeRepository(connection: snapshot.connection)
      let matcher = NameMatcher(filter.text)
      var selection: FlagReader = snapshot.reader(.selected)
      for index in range.clamped(toCount: filter.count) {
        // A reader remembers all that it has read.
        if index % 20_000 == 0 { selection = snapshot.reader(.selected) }
        let entry: TreeFilter.Entry = filter.entries[index]
        guard let text = try snapshot.text(ofRow: index, in: filter, matcher: matcher)
        else { continue }
        let state = try selection.state(of: entry.key)
        let parent: NodeID = state.node.isAnchor ? .anchor : try nodes.id(of: state.node.parent)
        try body(
          Row(
            index: index, id: text.id, name: text.name, parent: parent == .anchor ? nil : parent,
            level: Int(entry.level),
            isLeaf: !state.node.isBranch,
            isExpanded: filter.leadsOn(at: index),
            check: state.check(in: snapshot.version.settings.selection),
            childCount: state.node.subtree.children, data: text.data,
            loadState: state.node.isLazy ? .unloaded : .loaded))
      }
    }
  }

  /// A node's number among the rows of a search, or nil if it is not one of them.
  ///
  /// - Complexity: O(rows of the filter)
  public func index(of id: NodeID, filter: TreeFilter) throws -> Int? {
    try reading { snapshot in
      guard let key = try snapshot.key(of: id),
        let index = filter.entries.firstIndex(where: { $0.key == key })
      else { return nil }
      return try snapshot.text(ofRow: index, in: filter, matcher: NameMatcher(filter.text))
        .map { _ in index }
    }
  }
}

extension Snapshot {
  /// Nil if the node that the filter found has gone since, or no longer belongs in it.
  fileprivate func text(ofRow index: Int, in filter: TreeFilter, matcher: NameMatcher) throws
    -> NodeText?
  {
    let entry = filter.entries[index]
    guard let tree = version.tree?.key,
      var text = try NodeRepository(connection: connection).text(of: entry.key, tree: tree),
      TreeFilter.fingerprint(id: text.id, tree: tree) == entry.fingerprint,
      filter.leadsOn(at: index) || text.name.withUTF8(matcher.matches)
    else { return nil }
    return text
  }
}

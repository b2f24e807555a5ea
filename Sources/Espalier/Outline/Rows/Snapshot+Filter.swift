extension Snapshot {
  func forEachRow(in range: Range<Int>, of filter: TreeFilter, _ body: (Row) throws -> Void) throws
  {
    let matcher = NameMatcher(filter.text)
    var selection = reader(.selected)
    for index in range {
      // A reader remembers all that it has read.
      if index % 20_000 == 0 { selection = reader(.selected) }
      let entry = filter.entries[index]
      guard let text = try self.text(ofRow: index, in: filter, matcher: matcher) else { continue }
      let state = try selection.state(of: entry.key)
      let parent = state.node.isAnchor ? .anchor : try connection.nodes.id(of: state.node.parent)
      var row = try Row(
        index: index, id: text.id, name: text.name, parent: parent == .anchor ? nil : parent,
        level: Int(entry.level), isLeaf: !state.node.isBranch,
        isExpanded: filter.isFollowedByChild(at: index),
        check: selection.check(of: state, in: version.settings.selection),
        childCount: state.node.subtree.children, data: text.data,
        loadState: state.node.isLazy ? .unloaded : .loaded, sums: sums(of: entry.key))
      row.isPartial = !row.sums.isEmpty && state.node.subtree.lazies > 0
      try body(row)
    }
  }

  func index(of id: NodeID, in filter: TreeFilter) throws -> Int? {
    guard let key = try key(of: id),
      let index = filter.entries.firstIndex(where: {
        KeySpace.tree.key(for: $0.key) == KeySpace.tree.key(for: key)
      })
    else { return nil }
    return try text(ofRow: index, in: filter, matcher: NameMatcher(filter.text)).map { _ in index }
  }

  /// The matches that are still there, under a row or in the whole filter.
  func matches(in filter: TreeFilter, under id: NodeID?) throws -> [NodeID] {
    let matcher = NameMatcher(filter.text)
    let range =
      try id.map { try requireIndex(of: $0, in: filter) }.map {
        $0..<filter.subtree(at: $0).upperBound
      } ?? 0..<filter.count
    return try range.filter { filter.entries[$0].role == .match }.compactMap {
      try text(ofRow: $0, in: filter, matcher: matcher)?.id
    }
  }

  func requireIndex(of id: NodeID, in filter: TreeFilter) throws -> Int {
    guard let index = try index(of: id, in: filter) else {
      throw EspalierError(.nodeNotFound, "\(quoted(id)) is not among the rows of the search")
    }
    return index
  }

  /// The text of a row's node, or nil if that has gone since, or no longer belongs in the filter.
  private func text(ofRow index: Int, in filter: TreeFilter, matcher: NameMatcher) throws
    -> NodeText?
  {
    let entry = filter.entries[index]
    guard let tree = version.tree?.key,
      let text = try connection.nodes.text(of: entry.key, tree: tree),
      TreeFilter.fingerprint(id: text.id, tree: tree) == entry.fingerprint,
      entry.role != .match || filter.isFollowedByChild(at: index)
        || matcher.matches(node: text)
    else { return nil }
    return text
  }
}

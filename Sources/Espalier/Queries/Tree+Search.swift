extension Tree {
  /// The nodes whose name contains `text`, in any letter case and any script.
  ///
  /// They come in the order in which they are stored, which after an import is tree order.
  ///
  /// - Parameters:
  ///   - text: What to look for. No character in it is a wildcard.
  ///   - id: A node to search under, or nil for the whole tree.
  ///   - limit: The most nodes to give.
  /// - Complexity: O(nodes in the store), or O(nodes under `id`) if that is far less.
  public func nodes(matching text: String, under id: NodeID? = nil, limit: Int = .max) throws
    -> [Node]
  {
    var nodes: [Node] = []
    try forEachNode(matching: text, under: id, limit: limit) { nodes.append($0) }
    return nodes
  }

  /// Passes the same nodes as ``nodes(matching:under:limit:)`` to `body` as they are found.
  ///
  /// - Throws: `CancellationError` soon after its task is cancelled.
  /// - Complexity: As ``nodes(matching:under:limit:)``.
  public func forEachNode(
    matching text: String, under id: NodeID? = nil, limit: Int = .max,
    _ body: (Node) throws -> Void
  ) throws {
    try query(about: [id]) { queries in
      let top: NodeRecord = try queries.nodes.record(key: queries.key(of: id))
      guard limit > 0 else { return }
      var lineage: Lineage = Lineage(queries: queries)
      var remaining: Int = limit
      var known: [Int64: Bool] = [:]
      func found(_ row: QueryRepository.Row) throws -> Bool {
        if known.count > Lineage.capacity { known = [:] }
        if try top.isAnchor
          || isNode(row.parent, within: top.key, knowing: &known, reading: queries.nodes.record)
        {
          try body(lineage.node(row))
          remaining -= 1
        }
        return remaining > 0
      }
      let matcher: NameMatcher = NameMatcher(text)
      // A walk costs about ten times a scan for each node.
      if try top.subtree.size * 10 < queries.nodes.lastKey() {
        try queries.walk(under: top.key) { visit in
          try Task.checkCancellation()
          return try !matcher.matches(visit.name) || found(visit.row())
        }
      } else {
        try queries.scan(names: matcher.matches, while: found)
      }
    }
  }

  /// The next node in tree order whose name contains `text`, as for "Find Next". After the last node
  /// it goes on with the first, so it is nil only if none matches.
  ///
  /// - Parameters:
  ///   - text: What to look for, in any letter case.
  ///   - start: The node to look from, or nil for the beginning.
  ///   - includingStart: Whether `start` itself is looked at first, and not last.
  ///   - backwards: Whether to give the previous one instead.
  ///   - root: A node to search under, or nil for the whole tree.
  /// - Throws: `CancellationError` soon after its task is cancelled.
  /// - Complexity: O(distance) for a match within 2,000 nodes, and else O(nodes in the store).
  public func nextNode(
    matching text: String, from start: NodeID?, includingStart: Bool = false,
    backwards: Bool = false, under root: NodeID? = nil
  ) throws -> Node? {
    try query(about: [start ?? root]) { queries in
      var finder: MatchFinder = MatchFinder(
        queries: queries, root: try queries.key(of: root), text: text, isBackwards: backwards)
      return try finder.match(from: queries.key(of: start ?? root), includingStart: includingStart)
        .map(queries.nodes.node(key:))
    } ?? nil
  }
}

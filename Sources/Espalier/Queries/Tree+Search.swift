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
      func found(_ row: QueryRepository.Row) throws -> Bool {
        try Task.checkCancellation()
        if try top.isAnchor || lineage.isRow(row, under: top.key) {
          try body(lineage.node(row))
          remaining -= 1
        }
        return remaining > 0
      }
      let matcher: NameMatcher = NameMatcher(text)
      var tested: Int = 0
      // Once cancelled, any name passes, so that `found` gets to throw.
      let test: (Bytes) -> Bool = { name in
        tested &+= 1
        return matcher.matches(name) || (tested & 0xFFF == 0 && Task.isCancelled)
      }
      // A walk costs about ten times a scan for each node.
      if try top.subtree.size * 10 < queries.nodes.lastKey() {
        try queries.walk(under: top.key) { try !test($0.name) || found($0.row()) }
      } else {
        try queries.scan(names: test, while: found)
      }
    }
  }
}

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
    matching text: String, under id: NodeID? = nil, limit: Int = .max, _ body: (Node) throws -> Void
  ) throws {
    try query(about: [id]) { try $0.forEachNode(matching: text, under: id, limit: limit, body) }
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
      var finder = MatchFinder(
        queries: queries, root: try queries.key(of: root), text: text, isBackwards: backwards)
      return try finder.match(from: queries.key(of: start ?? root), includingStart: includingStart)
        .map(queries.nodes.node(key:))
    } ?? nil
  }

  /// Searches for the nodes whose name contains `text`, in any letter case. It can run on any
  /// thread, so that the outline that will show it is not held up.
  ///
  /// - Parameters:
  ///   - text: What to look for.
  ///   - root: The root of the outline that will show it, if that has one.
  /// - Throws: `CancellationError` soon after its task is cancelled.
  /// - Complexity: O(nodes in the store) time, and O(rows) memory.
  public func makeFilter(matching text: String, under root: NodeID? = nil) throws -> TreeFilter {
    try query(about: [root]) { try TreeFilter(text: text, root: $0.key(of: root), queries: $0) }
      ?? TreeFilter(text: text)
  }
}

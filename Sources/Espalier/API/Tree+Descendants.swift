extension Tree {
  /// A node's children in their order, or for nil the top nodes.
  ///
  /// - Complexity: O(depth + children) reads.
  public func children(of id: NodeID?) throws -> [Node] {
    try descendants(of: id, maxDepth: 1)
  }

  /// The nodes under a node in tree order, without the node itself.
  ///
  /// - Parameters:
  ///   - id: The node, or nil for the whole tree.
  ///   - maxDepth: How many levels to go down. 1 gives the children.
  ///   - leavesOnly: Whether to leave out the branches.
  /// - Complexity: O(depth of the node + nodes within `maxDepth`) reads.
  public func descendants(of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false) throws
    -> [Node]
  {
    var nodes: [Node] = []
    try forEachDescendant(of: id, maxDepth: maxDepth, leavesOnly: leavesOnly) { nodes.append($0) }
    return nodes
  }

  /// Passes the same nodes as ``descendants(of:maxDepth:leavesOnly:)`` to `body`, without holding them.
  ///
  /// - Complexity: As ``descendants(of:maxDepth:leavesOnly:)``.
  public func forEachDescendant(
    of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false, _ body: (Node) throws -> Void
  ) throws {
    try query(about: [id]) {
      try $0.forEachDescendant(of: id, maxDepth: maxDepth, leavesOnly: leavesOnly, body)
    }
  }

  /// The number of nodes that ``descendants(of:maxDepth:leavesOnly:)`` would give.
  ///
  /// - Complexity: O(1) reads if `maxDepth` reaches the bottom, and else at most the nodes within it.
  public func descendantCount(of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false) throws
    -> Int
  {
    try query(about: [id]) {
      try $0.descendantCount(under: $0.key(of: id), maxDepth: maxDepth, leavesOnly: leavesOnly)
    } ?? 0
  }

  /// Lends the nodes under `root`, or the whole tree, in one read transaction.
  package func withListing(under root: NodeID?, maxDepth: Int, _ body: (Listing) throws -> Void)
    throws
  {
    try query(about: [root]) {
      try body(Listing(queries: $0, root: $0.key(of: root), maxDepth: maxDepth))
    }
      ?? body(Listing(queries: nil, root: 0, maxDepth: maxDepth))
  }
}

extension Outline {
  /// Lends its visible rows, or else its selected nodes with their ancestors.
  package func withListing(ofSelection: Bool, maxDepth: Int, _ body: (Listing) throws -> Void)
    throws
  {
    if let root { _ = try tree.nodes([root]) }
    try reading { try body($0.listing(ofSelection: ofSelection, maxDepth: maxDepth)) }
  }
}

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
    try nodes(NodeQuery(under: id, maxDepth: maxDepth, leavesOnly: leavesOnly))
  }

  /// Passes the same nodes as ``descendants(of:maxDepth:leavesOnly:)`` to `body`, without holding them.
  ///
  /// - Complexity: As ``descendants(of:maxDepth:leavesOnly:)``.
  public func forEachDescendant(
    of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false, _ body: (Node) throws -> Void
  ) throws {
    try forEachNode(NodeQuery(under: id, maxDepth: maxDepth, leavesOnly: leavesOnly), body)
  }

  /// The number of nodes that ``descendants(of:maxDepth:leavesOnly:)`` would give.
  ///
  /// - Complexity: O(depth) reads if `maxDepth` reaches the bottom, and else at most the nodes within it.
  public func descendantCount(of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false) throws
    -> Int
  {
    try count(NodeQuery(under: id, maxDepth: maxDepth, leavesOnly: leavesOnly)).count
  }
}

extension NodeQuery {
  fileprivate init(under root: NodeID?, maxDepth: Int, leavesOnly: Bool) {
    self.init(under: root)
    self.maxDepth = maxDepth
    self.leavesOnly = leavesOnly
  }
}

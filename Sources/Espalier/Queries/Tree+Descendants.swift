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
    try query(about: [id]) { queries in
      let key: Int64 = try queries.key(of: id)
      var path: [Node?] = [id == nil ? nil : try queries.nodes.node(key: key)]
      try queries.walk(under: key, depth: maxDepth) { visit in
        path.removeLast(max(path.count - visit.depth, 0))
        let node: Node = try visit.row().node(under: path.last ?? nil)
        if !leavesOnly || visit.isLeaf { try body(node) }
        path.append(node)
        return true
      }
    }
  }

  /// The number of nodes that ``descendants(of:maxDepth:leavesOnly:)`` would give.
  ///
  /// - Complexity: O(1) reads if `maxDepth` reaches the bottom, and else at most the nodes within it.
  public func descendantCount(of id: NodeID?, maxDepth: Int = .max, leavesOnly: Bool = false) throws
    -> Int
  {
    try query(about: [id]) { queries in
      let top: NodeRecord = try queries.nodes.record(key: queries.key(of: id))
      guard top.subtree.children > 0, maxDepth > 0 else { return 0 }
      if maxDepth >= top.subtree.height {
        return leavesOnly ? top.subtree.leaves : top.subtree.size - 1
      }
      if maxDepth == 1, !leavesOnly { return top.subtree.children }
      return try queries.count(under: top.key, depth: maxDepth, leavesOnly: leavesOnly)
    } ?? 0
  }
}

extension Tree {
  /// A node's children in their order, or for nil the top nodes.
  ///
  /// - Complexity: O(depth + children) reads.
  public func children(of id: NodeID?) throws -> [Node] {
    try descendants(of: id, depth: 1)
  }

  /// The nodes under a node in tree order, without the node itself.
  ///
  /// - Parameters:
  ///   - id: The node, or nil for the whole tree.
  ///   - depth: How many levels to go down. 1 gives the children.
  ///   - leavesOnly: Whether to leave out the branches.
  /// - Complexity: O(depth of the node + nodes within `depth`) reads.
  public func descendants(of id: NodeID?, depth: Int = .max, leavesOnly: Bool = false) throws
    -> [Node]
  {
    var nodes: [Node] = []
    try forEachDescendant(of: id, depth: depth, leavesOnly: leavesOnly) { nodes.append($0) }
    return nodes
  }

  /// Passes the same nodes as ``descendants(of:depth:leavesOnly:)`` to `body`, without holding them.
  ///
  /// - Complexity: As ``descendants(of:depth:leavesOnly:)``.
  public func forEachDescendant(
    of id: NodeID?, depth: Int = .max, leavesOnly: Bool = false, _ body: (Node) throws -> Void
  ) throws {
    try query(about: [id]) { queries in
      let key: Int64 = try queries.key(of: id)
      var path: [Node?] = [id == nil ? nil : try queries.nodes.node(key: key)]
      try queries.walk(under: key, depth: depth) { visit in
        path.removeLast(max(path.count - visit.depth, 0))
        let node: Node = try visit.row().node(under: path.last ?? nil)
        if !leavesOnly || visit.isLeaf { try body(node) }
        path.append(node)
        return true
      }
    }
  }

  /// The number of nodes that ``descendants(of:depth:leavesOnly:)`` would give.
  ///
  /// - Complexity: O(1) reads if `depth` reaches the bottom, and else at most the nodes within it.
  public func descendantCount(of id: NodeID?, depth: Int = .max, leavesOnly: Bool = false) throws
    -> Int
  {
    try query(about: [id]) { queries in
      let top: NodeRecord = try queries.nodes.record(key: queries.key(of: id))
      guard top.subtree.children > 0, depth > 0 else { return 0 }
      if depth >= top.subtree.height {
        return leavesOnly ? top.subtree.leaves : top.subtree.size - 1
      }
      if depth == 1, !leavesOnly { return top.subtree.children }
      return try queries.count(under: top.key, depth: depth, leavesOnly: leavesOnly)
    } ?? 0
  }
}

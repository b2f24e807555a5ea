extension Tree {
  /// The nodes with these ids, in the same order.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if one of them is missing.
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func nodes(_ ids: [NodeID]) throws -> [Node] {
    try query(about: ids) { try $0.nodes(withIDs: ids) } ?? []
  }

  /// A node's ancestors from the top down, without the node itself.
  ///
  /// - Complexity: O(depth) reads.
  public func ancestors(of id: NodeID) throws -> [Node] {
    var found: [Node] = []
    try forEachLineage(of: [id]) { found = $1 }
    return found
  }

  /// Passes each id to `body` with its node's ancestors, from the top down.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound``, before any call of `body`, if one is missing.
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func forEachLineage(
    of ids: [NodeID], _ body: (_ id: NodeID, _ ancestors: [Node]) throws -> Void
  ) throws { try query(about: ids) { try $0.forEachLineage(of: ids, body) } }

  /// The lowest node that is, or is above, each of these. Nil if they lie under different top nodes.
  ///
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func commonAncestor(of ids: [NodeID]) throws -> Node? {
    try query(about: ids) { try $0.commonAncestor(of: ids) } ?? nil
  }
}

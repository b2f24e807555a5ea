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
    try commonAncestors(ofEach: [ids])[0]
  }

  /// Passes each id to `body` with the names from the top down to its node.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound``, before any call of `body`, if one is missing.
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func forEachPath(
    to ids: [NodeID], _ body: (_ id: NodeID, _ names: [String]) throws -> Void
  ) throws {
    try query(about: ids) { queries in
      var lineage = Lineage(queries: queries)
      try queries.forEachRow(of: ids) { try body($0, lineage.names(to: $1)) }
    }
  }

  /// Passes each id to `body` with chosen names from its path, such as those of its phylum and its genus.
  ///
  /// - Parameters:
  ///   - ids: The nodes.
  ///   - key: A key of the nodes' data, such as `rank`.
  ///   - values: The values of it to pick.
  ///   - body: Is given, for each value, the name of the lowest node on the path that has it, or nil.
  /// - Returns: Those of the values that no node of the tree has, which are likely to be typing mistakes.
  /// - Throws: Before any call of `body`, if a node is missing.
  /// - Complexity: As ``forEachPath(to:_:)``, plus up to a scan for each value that is on none of the paths.
  @discardableResult
  package func forEachPath(
    to ids: [NodeID], by key: String, picking values: [String],
    _ body: (_ id: NodeID, _ names: [String?]) throws -> Void
  ) throws -> [String] {
    try query(about: ids) { try $0.forEachLineage(of: ids, by: key, picking: values, body) } ?? []
  }

  /// The ``commonAncestor(of:)`` of each of many groups.
  ///
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  package func commonAncestors(ofEach groups: [[NodeID]]) throws -> [Node?] {
    try query(about: groups.first { !$0.isEmpty } ?? []) { queries in
      var lineage = Lineage(queries: queries)
      return try groups.map { try lineage.commonAncestor(of: $0.map(queries.key)) }
    } ?? groups.map { _ in nil }
  }
}

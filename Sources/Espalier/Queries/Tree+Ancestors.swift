extension Tree {
  /// The nodes with these ids, in the same order.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if one of them is missing.
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func nodes(_ ids: [NodeID]) throws -> [Node] {
    try query(about: ids) { queries in
      var lineage: Lineage = Lineage(queries: queries)
      return try ids.map { try lineage.node(queries.row(of: $0)) }
    } ?? []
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
  ) throws {
    try query(about: ids) { queries in
      var lineage: Lineage = Lineage(queries: queries)
      var parents: [Int64] = [Int64](repeating: 0, count: ids.count)
      for index in ids.indicesSorted(byID: \.self) {
        parents[index] = try queries.row(of: ids[index]).parent
      }
      for (id, parent) in zip(ids, parents) { try body(id, lineage.path(to: parent)) }
    }
  }

  /// The lowest node that is, or is above, each of these. Nil if they lie under different top nodes.
  ///
  /// - Complexity: A read for each node, and for each of their distinct ancestors.
  public func commonAncestor(of ids: [NodeID]) throws -> Node? {
    try query(about: ids) { queries in
      let keys: [Int64] = try ids.map(queries.key)
      guard let first: Int64 = keys.first else { return nil }
      let path: [Int64] = try queries.nodes.path(to: first).map(\.key)
      // For each node seen so far, the level at which its line meets the first node's.
      var meets: [Int64: Int] = Dictionary(path.enumerated().map { ($1, $0) }) { first, _ in first }
      var lowest: Int = path.count - 1
      for key in keys {
        let line: [NodeRecord] = try climb(
          from: key, until: { meets[$0] != nil }, reading: queries.nodes.record)
        let level: Int = try NodeRepository.existing(meets[line.last?.parent ?? key])
        for node in line { meets[node.key] = level }
        lowest = min(lowest, level)
      }
      return lowest == 0 ? nil : try queries.nodes.node(key: path[lowest])
    } ?? nil
  }

}

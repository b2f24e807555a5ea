extension Outline {
  /// A node's ancestors in this outline, from level 1 down, as for a breadcrumb.
  ///
  /// - Complexity: O(*d*)
  public func ancestors(of id: NodeID) throws -> [Node] {
    try reading { try $0.ancestors(of: id) }
  }

  /// The row that stands for a node: its own, or if it is hidden, that of its lowest visible ancestor.
  /// That is where a highlight belongs after a change. Nil if the outline has no such node.
  ///
  /// - Complexity: O(*d* log *s*)
  public func index(nearest id: NodeID) throws -> Int? {
    do {
      return try reading { try $0.index(nearest: id) }
    } catch let error as EspalierError where error.code == .nodeNotFound {
      return nil
    }
  }
}

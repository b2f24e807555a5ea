extension Outline {
  /// A node's ancestors in this outline, from level 1 down, as for a breadcrumb.
  ///
  /// - Complexity: O(*d*)
  public func ancestors(of id: NodeID) throws -> [Node] {
    try reading { try $0.ancestors(of: id) }
  }

  /// The rows of a row's ancestors, from level 1 down, as for sticky headers.
  ///
  /// - Complexity: O(*d* log *s*) for each of them.
  public func ancestorRows(ofRowAt index: Int) throws -> [Row] {
    try reading { try $0.ancestorIndexes(ofRow: index) }.map(row(at:))
  }

  /// A row's place among its siblings, from 0, and their number, as a screen reader says "3 of 12".
  ///
  /// - Complexity: O(*d* log *s*)
  public func siblingPlace(ofRowAt index: Int) throws -> (index: Int, count: Int) {
    try reading { try $0.siblingPlace(ofRow: index) }
  }

  /// The row that stands for a node: its own, or if it is hidden, that of its lowest visible ancestor.
  /// That is where a highlight belongs after a change. For a node that the view leaves out, it is the row that stands
  /// for its lowest ancestor in the view. Nil if the outline has no such node, or no such ancestor.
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

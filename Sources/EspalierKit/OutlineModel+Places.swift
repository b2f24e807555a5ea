import Espalier

// What a list widget asks about where rows stand.
@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
extension OutlineModel {
  /// The node that the user was last at, if one was stored. Pass it to ``index(nearest:)`` to scroll there.
  public var bookmark: NodeID? { lookUp { _ in try tree.bookmark() } }

  /// The row that stands for a node: its own, or that of its lowest visible ancestor. Nil if there is neither.
  ///
  /// - Complexity: O(depth), or during a search O(rows) for each ancestor that it tries.
  public func index(nearest id: NodeID) -> Int? {
    lookUp { outline in
      guard let filter = found?.filter else { return try outline.index(nearest: id) }
      for id in try [id] + tree.nodes.ancestors(of: id).reversed().map(\.id) {
        if let index = try outline.index(of: id, filter: filter) { return index }
      }
      return nil
    }
  }

  /// The rows of a row's ancestors, from level 1 down, as for sticky headers.
  ///
  /// - Complexity: O(depth) for each of them, or during a search O(rows).
  public func ancestorRows(ofRowAt index: Int) -> [Row] {
    guard rows.indices.contains(index) else { return [] }
    return found?.filter.ancestorIndexes(ofRowAt: index).map { rows[$0] }
      ?? lookUp { try $0.ancestorRows(ofRowAt: index) } ?? []
  }

  /// A row's place among its siblings, from 0, and their number, as a screen reader says "3 of 12".
  ///
  /// - Complexity: O(depth), or during a search O(rows).
  public func siblingPlace(ofRowAt index: Int) -> (index: Int, count: Int)? {
    guard rows.indices.contains(index) else { return nil }
    return found?.filter.siblingPlace(ofRowAt: index)
      ?? lookUp { try $0.siblingPlace(ofRowAt: index) }
  }

  /// The id of the node at a path, visible or not, for a widget that asks for children by their index.
  ///
  /// - Complexity: O(depth)
  public func id(at path: TreePath) -> NodeID? { lookUp { try $0.id(at: path) } }

  /// The number of children at a path. For the empty path, that is the number of level 1 nodes.
  ///
  /// - Complexity: O(depth)
  public func childCount(at path: TreePath) -> Int { lookUp { try $0.childCount(at: path) } ?? 0 }
}

/// A node as a child's place at each level, from level 1 down: `[0, 2]` is the third child of the
/// first top node. The empty path is the outline's root. A path may lead to a hidden node.
public typealias TreePath = [Int]

extension Outline {
  /// The path of the node in a row.
  ///
  /// - Complexity: O(*d* log *s*)
  public func path(ofRowAt index: Int) throws -> TreePath {
    try reading { try $0.ordinals(ofRow: index) }
  }

  /// The row number of the node at a path, or nil if it is hidden.
  ///
  /// - Complexity: O(*d* log *s*)
  public func index(at path: TreePath) throws -> Int? {
    try withNode(at: path) { try $1.index(of: $0.node.key) }
  }

  /// The id of the node at a path.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the path leads to no node, as do the others.
  /// - Complexity: O(*d* log *s*)
  public func id(at path: TreePath) throws -> NodeID {
    try withNode(at: path) { node, locator in
      try locator.open.connection.nodes.id(of: node.node.key)
    }
  }

  /// The number of children at a path. For the empty path, that is the number of level 1 nodes.
  ///
  /// - Complexity: O(*d* log *s*)
  public func childCount(at path: TreePath) throws -> Int {
    guard path.isEmpty else {
      return try withNode(at: path) { node, _ in node.node.subtree.children }
    }
    return try reading { try $0.locator()?.root.node.subtree.children ?? 0 }
  }

  /// Whether the node at a path is an open branch.
  ///
  /// - Complexity: O(*d* log *s*)
  public func isExpanded(at path: TreePath) throws -> Bool {
    try withNode(at: path) { node, _ in
      node.node.isBranch && node.isOn && path.count != settings.maxLevel
    }
  }

  /// Opens the branch at a path.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func expand(at path: TreePath, recursively: Bool = false) throws -> RowChanges {
    try expand([id(at: path)], recursively: recursively)
  }

  /// Closes the branch at a path.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func collapse(at path: TreePath, recursively: Bool = false) throws -> RowChanges {
    try collapse([id(at: path)], recursively: recursively)
  }

  private func withNode<Value>(at path: TreePath, _ body: (FlagState, RowLocator) throws -> Value)
    throws -> Value
  {
    try reading {
      let (node, locator) = try $0.node(at: path)
      return try body(node, locator)
    }
  }
}

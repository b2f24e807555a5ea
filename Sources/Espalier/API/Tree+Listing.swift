extension Tree {
  /// Lends the nodes under `root`, or the whole tree, in one read transaction.
  package func withListing(under root: NodeID?, maxDepth: Int, _ body: (Listing) throws -> Void)
    throws
  {
    try query(about: [root]) {
      try body(Listing(queries: $0, root: $0.key(of: root), maxDepth: maxDepth))
    }
      ?? body(Listing(queries: nil, root: 0, maxDepth: maxDepth))
  }

  /// Lends the rows that a user sees, or else the nodes that the user has selected, with their ancestors.
  package func withListing(
    under root: NodeID?, maxDepth: Int, of user: String, isSelection: Bool,
    _ body: (Listing) throws -> Void
  ) throws {
    if let root { _ = try nodes([root]) }
    try store.user(named: user).tree(named: name).outline(root: root).reading {
      try body($0.listing(ofSelection: isSelection, maxDepth: maxDepth))
    }
  }
}

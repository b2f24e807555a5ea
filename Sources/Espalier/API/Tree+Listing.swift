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

  /// Lends the nodes of a user's outline.
  package func withListing(
    under root: NodeID?, maxDepth: Int, of user: String, view: String?, scope: Listing.Scope,
    _ body: (Listing) throws -> Void
  ) throws {
    if let root { _ = try nodes([root]) }
    try store.user(named: user).tree(named: name).outline(root: root, view: view).reading {
      try body($0.listing(of: scope, maxDepth: maxDepth))
    }
  }
}

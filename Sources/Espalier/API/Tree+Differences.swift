extension Tree {
  /// Passes `body` each change that an import of a source in place of the stored nodes would make, and stores
  /// nothing. Removals come last.
  ///
  /// - Parameters:
  ///   - source: The new edition.
  ///   - parent: A node whose subtree the source is, or nil for the whole tree.
  ///   - body: Is given each difference.
  /// - Complexity: O(*n*) reads for *n* nodes, and little memory beside the source.
  public func forEachDifference(
    from source: TreeSource, under parent: NodeID? = nil, _ body: (NodeDifference) throws -> Void
  ) throws {
    try database.readSyncedTree(named: name) { synced, transaction in
      let connection = transaction.connection
      let queries = try QueryRepository(connection: connection, treeName: name)
      if let parent, queries == nil { throw EspalierError.noNode(parent, tree: name) }

      var source = source
      var top: NodeRecord?
      if let queries {
        let key = try queries.key(of: parent)
        let fitter = SourceFitter(tree: queries.tree, synced: synced, connection: connection)
        source =
          try parent == nil ? fitter.fit(source) : fitter.fit(source, under: key, replacing: true)
        top = try queries.nodes.record(key: key)
      }
      try SourceDiff(
        source: source, tree: queries?.tree, ignoresOrderOfKeys: synced != nil, on: connection
      )
      .run(under: top, body)
    }
  }
}

extension TreeSource {
  /// The figures of the tree that it describes.
  public var statistics: Tree.Statistics { Tree.Statistics(anchor: shape.subtree(of: 0)) }
}

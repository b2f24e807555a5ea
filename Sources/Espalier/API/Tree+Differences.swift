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

  /// How the source of the last import of the whole tree was read, if it came from a file.
  package func lastReading() throws -> String? {
    try database.read { try $0.trees.reading(of: name) }
  }

  /// Some nodes from all over a source, each with whether it is stored under the same parent, and with both its data.
  package func counterparts(ofSampleOf source: TreeSource, under top: NodeID?) throws
    -> [(isInPlace: Bool, data: String?, storedData: String?)]
  {
    try database.read { transaction in
      guard let tree = try transaction.trees.find(name) else { return [] }
      let count = source.records.count
      return try stride(from: 1, through: count, by: count / 500 + 1).map { rank in
        let text = source.text(rank: rank)
        let parent = source.parentID(ofRank: rank)
        let stored = try transaction.nodes.stored(text.id, tree: tree.key)
        let storedParent = try stored.map { try transaction.nodes.id(of: $0.record.parent) }
        return (
          storedParent == (parent == .anchor ? top ?? parent : parent), text.data, stored?.text.data
        )
      }
    }
  }
}

extension TreeSource {
  /// The figures of the tree that it describes.
  public var statistics: Tree.Statistics { Tree.Statistics(anchor: shape.subtree(of: 0)) }
}

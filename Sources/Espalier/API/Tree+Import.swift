extension Tree {
  /// Stores a source's nodes in this tree, in one durable transaction.
  ///
  /// - Parameters:
  ///   - source: The nodes.
  ///   - options: How to import them.
  ///   - progress: Called now and then with the fraction done. If it throws, nothing is stored.
  /// - Complexity: O(*n* log *n*) for *n* nodes, plus the marks that users hold in this tree.
  @discardableResult
  public func `import`(
    _ source: TreeSource, options: ImportOptions = ImportOptions(),
    progress: (Double) throws -> Void = { _ in }
  ) throws -> ImportSummary {
    try Importer(source: source, treeName: name, options: options, database: database).run(
      progress: progress)
  }
}

extension TreeSource {
  /// The figures of the tree that it describes.
  ///
  /// - Complexity: O(1)
  public var statistics: Tree.Statistics { Tree.Statistics(anchor: shape.slots[0].subtree) }
}

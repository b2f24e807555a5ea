extension Tree {
  /// Adds up a member of the nodes' data, and passes `body` each node that has a number in its subtree, in
  /// tree order. A number may be in quotes. A null or an empty string counts as none.
  ///
  /// - Parameters:
  ///   - key: The member's key.
  ///   - root: The node to start from, or nil for the top nodes.
  ///   - maxDepth: How many levels under `root` to pass on. Without one, 1 gives the top nodes.
  ///   - body: Is given each sum.
  /// - Throws: ``EspalierError/Code/invalidInput``, before any call of `body`, if a value is no number or
  ///   there are none.
  /// - Complexity: O(nodes in the store), or O(nodes under `root`) if that is far less. Its memory grows
  ///   with the nodes that have a number.
  @discardableResult
  public func forEachSum(
    of key: String, under root: NodeID? = nil, maxDepth: Int = .max,
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try requiringNumbers(under: root, "a value for the key \(quoted(key))") { queries in
      var summation = try Summation(under: root, queries: queries)
      try summation.addValues(of: key)
      return try summation.forEach(maxDepth: maxDepth, body)
    }
  }

  /// The same for numbers of your own, such as counts from a file. Those for one node add up, and those
  /// for nodes outside `root` are left out.
  ///
  /// - Parameters:
  ///   - root: The node to start from, or nil for the top nodes.
  ///   - maxDepth: How many levels under `root` to pass on.
  ///   - fill: Gives the numbers to a collector.
  ///   - missing: Is told of each reference that fits no node, or several. Unless it throws, as it does by
  ///     default, the rest are still added.
  ///   - body: Is given each sum.
  /// - Complexity: A read for each number, and for each distinct ancestor.
  @discardableResult
  public func forEachSum(
    under root: NodeID? = nil, maxDepth: Int = .max,
    adding fill: (inout AmountCollector) throws -> Void,
    missing: @escaping (EspalierError) throws -> Void = { throw $0 },
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try requiringNumbers(under: root, "any of the numbers") { queries in
      var collector = AmountCollector(
        try Summation(under: root, queries: queries),
        resolver: NodeResolver(connection: queries.connection, treeName: name), missing: missing)
      try fill(&collector)
      var summation = try collector.finish()
      return try summation.forEach(maxDepth: maxDepth, body)
    }
  }

  private func requiringNumbers(
    under root: NodeID?, _ numbers: String, _ sum: (QueryRepository) throws -> NodeSum.Summary?
  ) throws -> NodeSum.Summary {
    guard let summary = try query(about: [root], sum) ?? nil else {
      let place = root.map { "at or under \(quoted($0))" } ?? "of the tree \(quoted(name))"
      throw EspalierError(
        .invalidInput, "there is nothing to add up: no node \(place) has \(numbers)")
    }
    return summary
  }
}

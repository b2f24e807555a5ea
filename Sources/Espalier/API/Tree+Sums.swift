extension Tree {
  /// Adds up a member of the nodes' data, and passes `body` each node that has a number in its subtree, in
  /// tree order. A number may be in quotes. A null or an empty string counts as none.
  ///
  /// ```swift
  /// try tree.nodes.forEachSum(of: "balance", under: "4000", maxDepth: 1) { item in
  ///   lines.append("\(item.node.name): \(item.sum.text(decimals: 2))")
  /// }
  /// ```
  ///
  /// - Parameters:
  ///   - key: The member's key. One that no node has gives no sums.
  ///   - root: The node to start from, or nil for the top nodes.
  ///   - maxDepth: How many levels under `root` to pass on. Without one, 1 gives the top nodes.
  ///   - branchNumbers: What a branch's number stands for. Without it, that is added to those under it,
  ///     but numbers that look like subtotals are refused: those where no branch has less than its children.
  ///   - decimalMark: How the numbers in quotes are written. Without it they must be plain, and they are
  ///     refused if each point in them could part thousands, as in `5.500`.
  ///   - body: Is given each sum.
  /// - Throws: ``EspalierError/Code/invalidInput``, before any call of `body`, if a value is no number or
  ///   the numbers could be read in two ways.
  /// - Complexity: O(nodes in the store), or O(nodes under `root`) if that is far less and leaves no doubt
  ///   how to read the numbers. Its memory grows with the nodes that have a number.
  @discardableResult
  public func forEachSum(
    of key: String, under root: NodeID? = nil, maxDepth: Int = .max,
    branchNumbers: NodeSum.BranchNumbers? = nil, decimalMark: DecimalMark? = nil,
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try query(about: [root]) { queries in
      let summation = try Summation(under: root, branchNumbers: branchNumbers, queries: queries)
      let reader = KeyReader(key: key, mark: decimalMark, queries: queries)
      var amounts = try reader.amounts(within: summation.top)
      return try summation.forEach(
        of: &amounts, allAmounts: reader.allAmounts, maxDepth: maxDepth, body)
    } ?? NodeSum.Summary()
  }

  /// Adds up numbers of your own, such as counts from a file. Those for one node add up, and those
  /// for nodes outside `root` are left out.
  ///
  /// - Parameters:
  ///   - root: The node to start from, or nil for the top nodes.
  ///   - maxDepth: How many levels under `root` to pass on.
  ///   - branchNumbers: What a branch's number stands for. Without it, numbers that look like subtotals
  ///     are refused.
  ///   - fill: Gives the numbers to a collector.
  ///   - missing: Is told of each reference that fits no node, or several. Unless it throws, as it does by
  ///     default, the rest are still added.
  ///   - body: Is given each sum.
  /// - Complexity: A read for each number, and for each distinct ancestor.
  @discardableResult
  public func forEachSum(
    under root: NodeID? = nil, maxDepth: Int = .max, branchNumbers: NodeSum.BranchNumbers? = nil,
    adding fill: (inout AmountCollector) throws -> Void,
    missing: @escaping (EspalierError) throws -> Void = { throw $0 },
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try database.read { transaction in
      let connection = transaction.connection
      let queries = try QueryRepository(connection: connection, treeName: name)
      if let root, try queries?.key(of: root) == nil {
        throw EspalierError.noNode(root, tree: name)
      }
      var collector = AmountCollector(
        resolver: NodeResolver(connection: connection, treeName: name), missing: missing)
      try fill(&collector)
      let meaning = collector.holdsOnlyTallies ? branchNumbers ?? .own : branchNumbers
      var amounts = try collector.finish()
      guard let queries else { return NodeSum.Summary() }
      return try Summation(under: root, branchNumbers: meaning, queries: queries)
        .forEach(of: &amounts, maxDepth: maxDepth, body)
    }
  }
}

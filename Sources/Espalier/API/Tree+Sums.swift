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
    try forEachSum(
      of: [key], under: root, maxDepth: maxDepth, branchNumbers: branchNumbers,
      decimalMark: decimalMark, body)
  }

  /// Adds up several members side by side, as ``forEachSum(of:under:maxDepth:branchNumbers:decimalMark:_:)`` does one.
  ///
  /// ```swift
  /// try tree.nodes.forEachSum(of: ["budget", "spent"], largest: 5) { item in
  ///   lines.append("\(item.node.name): \(item.sums[1]) of \(item.sums[0])")
  /// }
  /// ```
  ///
  /// With `largest`, only so many children of each node are passed on: those with the greatest first sums, the
  /// greatest first. The others still count in the sums.
  ///
  /// - Complexity: As for one key.
  @discardableResult
  public func forEachSum(
    of keys: [String], under root: NodeID? = nil, maxDepth: Int = .max, largest: Int? = nil,
    branchNumbers: NodeSum.BranchNumbers? = nil, decimalMark: DecimalMark? = nil,
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try query(about: [root]) { queries in
      let summation = try Summation(
        under: root, maxDepth: maxDepth, largest: largest, branchNumbers: branchNumbers,
        queries: queries)
      let reader = KeyReader(keys: keys, mark: decimalMark, queries: queries)
      var amounts = try reader.amounts(within: summation.top)
      return try summation.forEach(of: &amounts, allAmounts: reader.allAmounts, body)
    } ?? NodeSum.Summary()
  }

  /// Adds up numbers of your own, such as counts from a file. Those for one node add up, and those
  /// for nodes outside `root` are left out.
  ///
  /// - Parameters:
  ///   - columns: How many sums stand side by side, such as one for each sample.
  ///   - root: The node to start from, or nil for the top nodes.
  ///   - maxDepth: How many levels under `root` to pass on.
  ///   - largest: How many children of each node to pass on, by their first sums, or nil for all in tree order.
  ///   - branchNumbers: What a branch's number stands for. Without it, numbers that look like subtotals
  ///     are refused.
  ///   - fill: Gives the numbers to a collector.
  ///   - missing: Is told once of each reference that fits no node, or several. Unless it throws, as it does by
  ///     default, the rest are still added.
  ///   - body: Is given each sum.
  /// - Complexity: A read for each distinct node and ancestor, or one scan of the store if that is less.
  @discardableResult
  public func forEachSum(
    columns: Int = 1, under root: NodeID? = nil, maxDepth: Int = .max, largest: Int? = nil,
    branchNumbers: NodeSum.BranchNumbers? = nil,
    adding fill: (inout AmountCollector) throws -> Void,
    missing: @escaping (EspalierError) throws -> Void = { throw $0 },
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    try database.read { transaction in
      let resolver = try NodeResolver(reading: transaction, treeName: name)
      if let root, try resolver.queries?.key(of: root) == nil {
        throw EspalierError.noNode(root, tree: name)
      }
      var collector = AmountCollector(columns: max(columns, 0), missing: missing)
      try fill(&collector)
      let meaning = collector.holdsOnlyTallies ? branchNumbers ?? .own : branchNumbers
      var amounts = try collector.finish(with: resolver)
      guard let queries = resolver.queries else { return NodeSum.Summary() }
      let summation = try Summation(
        under: root, maxDepth: maxDepth, largest: largest, branchNumbers: meaning, queries: queries)
      return try summation.forEach(of: &amounts, body)
    }
  }
}

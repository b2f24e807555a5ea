/// Adds numbers up the tree under one node, and passes on the sums.
struct Summation {
  let top: NodeRecord
  private let queries: QueryRepository
  private let branchNumbers: NodeSum.BranchNumbers?

  init(under root: NodeID?, branchNumbers: NodeSum.BranchNumbers?, queries: QueryRepository) throws
  {
    top = try queries.nodes.record(key: queries.key(of: root))
    self.queries = queries
    self.branchNumbers = branchNumbers
  }

  /// Visits the nodes that have a number in their subtree, in tree order.
  ///
  /// - Parameter allAmounts: Reads the numbers of the whole tree, if `amounts` may lack those outside `top`.
  func forEach(
    of amounts: inout AmountList, allAmounts: (() throws -> AmountList)? = nil, maxDepth: Int,
    _ body: (NodeSum) throws -> Void
  ) throws -> NodeSum.Summary {
    let tree = try SparseTree(
      amounts.takeLinks(placedBy: queries), under: top.key, queries: queries)
    let number = tree.links.first { $0.place.key == top.key }?.value
    guard number != nil || tree.hasChildren(top.key) else {
      return NodeSum.Summary(isPartial: top.subtree.lazies > 0)
    }
    let sums = try RollUp(
      tree, under: top, number: number, areSubtotals: branchNumbers == .subtotals)
    if branchNumbers == nil, sums.hasNumberedBranch {
      try refuseSubtotals(in: tree, number: number, allAmounts: allAmounts)
    }
    let summary = sums.summary
    var path = [top.isAnchor ? nil : try queries.nodes.node(key: top.key)]
    if let node = path[0] {
      try body(
        NodeSum(
          node: node, own: sums.rootOwn, sum: summary.total, isPartial: summary.isPartial, depth: 0,
          isLastChild: true, summary: summary))
    }
    try tree.walk(maxDepth: maxDepth) { step in
      let key = tree.links[step.index].place.key
      path.removeLast(path.count - step.depth)
      let node = try queries.row(key: key).node(under: path[step.depth - 1])
      path.append(node)
      let isPartial = try summary.isPartial && queries.nodes.record(key: key).subtree.lazies > 0
      try body(
        NodeSum(
          node: node, own: sums.own(at: step.index), sum: sums.sum(at: step.index),
          isPartial: isPartial, depth: step.depth - (top.isAnchor ? 1 : 0),
          isLastChild: step.isLastChild, summary: summary))
      return true
    }
    return summary
  }

  /// Throws if the branches' numbers look like subtotals. The whole tree decides that, so that a node has
  /// one sum wherever the adding starts.
  private func refuseSubtotals(
    in tree: SparseTree<Amount>, number: Amount?, allAmounts: (() throws -> AmountList)?
  ) throws {
    var evidence = try SubtotalEvidence(tree, root: top.key, own: number)
    guard evidence.isOpen, let example = evidence.example else { return }
    if !top.isAnchor {
      var amounts = try allAmounts?()
      let links = try amounts?.takeLinks(placedBy: queries) ?? tree.links.filter { $0.value != nil }
      let anchor = queries.tree.anchor
      evidence = try SubtotalEvidence(
        SparseTree(links, under: anchor, queries: queries), root: anchor, own: nil)
    }
    guard evidence.suggestsSubtotals else { return }
    let id = try queries.nodes.id(of: example.key)
    throw EspalierError(
      .invalidInput,
      "the branches' numbers may be subtotals already, as \(quoted(id)) has \(example.number) and its children "
        + "\(example.children)", remedies: [.useSubtotals, .useOwnNumbers])
  }
}

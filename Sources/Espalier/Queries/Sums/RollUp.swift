/// The sums of the branches of a sparse tree, and the figures that they have in common.
struct RollUp {
  private(set) var summary: NodeSum.Summary = NodeSum.Summary()
  /// The part of the total that is the root's own.
  private(set) var rootOwn: Amount = 0
  /// Whether any node has both a number and numbers under it.
  private(set) var hasNumberedBranch: Bool
  private let tree: SparseTree<Amount>
  /// The sums of the branches, by their place among the links.
  private var sums: [Int: Amount] = [:]
  /// What is left of each subtotal without its children's sums.
  private var remainders: [Int: Amount] = [:]

  /// Adds up a tree. `number` is that of `root`, which the tree lies under.
  init(_ tree: SparseTree<Amount>, under root: NodeRecord, number: Amount?, areSubtotals: Bool)
    throws
  {
    self.tree = tree
    hasNumberedBranch = number != nil && tree.hasChildren(root.key)
    func own(_ number: Amount?, above children: Amount) throws -> Amount {
      try (areSubtotals ? number?.subtracting(children) : number) ?? 0
    }
    // For each node on the way down, the sum of its children so far.
    var path: [Amount] = [0]
    var wholeWidth = 1
    try tree.walk { _ in
      path.append(0)
      return true
    } leave: { step in
      let link = tree.links[step.index]
      var sum = path.removeLast()
      let part = try own(link.value, above: sum)
      try sum.add(part)
      try path[path.count - 1].add(sum)
      wholeWidth = max(wholeWidth, sum.wholeWidth)
      if tree.hasChildren(link.place.key) {
        sums[step.index] = sum
        if link.value != nil { hasNumberedBranch = true }
        if areSubtotals { remainders[step.index] = part }
      }
      guard root.isAnchor, step.depth == 1 else { return }
      summary.topCount += 1
      summary.whole += abs(sum.approximation)
    }
    var total = path[0]
    rootOwn = try own(number, above: total)
    try total.add(rootOwn)
    summary.total = total
    summary.decimals = total.decimals
    summary.width =
      max(wholeWidth, total.wholeWidth) + (total.decimals > 0 ? total.decimals + 1 : 0)
    summary.isPartial = root.subtree.lazies > 0
    if summary.topCount <= 1 {
      summary.topCount = 1
      summary.whole = total.approximation
    }
  }

  func own(at index: Int) -> Amount { remainders[index] ?? tree.links[index].value ?? 0 }
  func sum(at index: Int) -> Amount { sums[index] ?? tree.links[index].value ?? 0 }
}

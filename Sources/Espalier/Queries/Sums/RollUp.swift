/// One column's sums of the branches of a sparse tree, and the figures that they have in common.
struct RollUp {
  private(set) var summary: NodeSum.Summary = NodeSum.Summary()
  /// The part of the total that is the root's own.
  private(set) var rootOwn: Amount = 0
  /// Whether any node has both a number and nodes under it.
  private(set) var hasNumberedBranch: Bool
  private let column: Int
  /// The sum of each branch, and the part of that which is its own.
  private var branches: [(own: Amount, sum: Amount)]

  /// Adds up a tree. `number` is that of `root`, which the tree lies under.
  init(
    _ tree: SparseTree<Int32>, of rows: AmountRows, column: Int, under root: NodeRecord,
    number: Amount?, areSubtotals: Bool
  ) throws {
    try LargeMemory.require(tree.branchCount * 2 * MemoryLayout<Amount>.stride)
    self.column = column
    branches = Array(repeating: (0, 0), count: tree.branchCount)
    hasNumberedBranch = number != nil && !tree.isEmpty
    func own(_ number: Amount?, above children: Amount) throws -> Amount {
      try (areSubtotals ? number?.subtracting(children) : number) ?? 0
    }
    // For each node on the way down, the sum of its children so far.
    var path: [Amount] = [0]
    var lowest: Amount = 0
    var highest: Amount = 0
    try tree.walk { _ in
      path.append(0)
      return true
    } leave: { step in
      let number = rows[tree.links[step.index].value, column]
      var sum = path.removeLast()
      let part = try own(number, above: sum)
      try sum.add(part)
      try path[path.count - 1].add(sum)
      if sum.isNegative, sum.isLess(than: lowest) { lowest = sum }
      if highest.isLess(than: sum) { highest = sum }
      if let branch = tree.branchNumber(at: step.index) {
        branches[branch] = (part, sum)
        if number != nil { hasNumberedBranch = true }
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
      max(lowest.wholeWidth, highest.wholeWidth, total.wholeWidth)
      + (total.decimals > 0 ? total.decimals + 1 : 0)
    summary.isPartial = root.subtree.lazies > 0
    if summary.topCount <= 1 {
      summary.topCount = 1
      summary.whole = total.approximation
    }
  }

  /// The own number and the sum of a link of the tree that it has added up.
  func figures(at index: Int, of tree: SparseTree<Int32>, rows: AmountRows) -> (
    own: Amount, sum: Amount
  ) {
    if let branch = tree.branchNumber(at: index) { return branches[branch] }
    let number = rows[tree.links[index].value, column] ?? 0
    return (number, number)
  }
}

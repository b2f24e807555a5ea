/// Holds each branch's number against its children's, to tell whether the numbers could be subtotals.
struct SubtotalEvidence {
  /// The numbers of a branch's children. A child without one stands for its own children's.
  private struct Parts {
    var sum: Amount = 0
    var count: Int = 0
  }

  /// The last branch found whose sum depends on whether its number is a subtotal.
  private(set) var example: (key: Int64, number: Amount, children: Amount)?
  private var hasSmallerBranch: Bool = false
  private var hasExactBranch: Bool = false
  private var hasRoundedBranch: Bool = false

  /// Weighs the branches of a tree by one column. `own` is the number of the node `root`, which the tree lies under.
  init(_ tree: SparseTree<Int32>, of rows: AmountRows, column: Int, root: Int64, own: Amount?)
    throws
  {
    var path = [Parts()]
    try tree.walk { _ in
      path.append(Parts())
      return !hasSmallerBranch
    } leave: { step in
      let link = tree.links[step.index]
      var parts = path.removeLast()
      if let number = rows[link.value, column] {
        try weigh(number, of: link.place.key, against: parts)
        parts = Parts(sum: number, count: 1)
      }
      try path[path.count - 1].sum.add(parts.sum)
      path[path.count - 1].count += parts.count
    }
    if let own, !hasSmallerBranch { try weigh(own, of: root, against: path[0]) }
  }

  /// Whether no branch has less than its children. Rounded percentages may fall short in their last decimal,
  /// which is let pass where another branch has exactly its children's sum.
  var suggestsSubtotals: Bool {
    example != nil && !hasSmallerBranch && (hasExactBranch || !hasRoundedBranch)
  }

  /// Whether more of the tree could show that they are subtotals, or that they are not.
  var isOpen: Bool { example != nil && !hasSmallerBranch }

  private mutating func weigh(_ number: Amount, of key: Int64, against parts: Parts) throws {
    guard parts.count > 0 else { return }
    let rest = try number.subtracting(parts.sum)
    if rest.isNegative {
      let lastDecimal = (0..<rest.decimals).reduce(1.0) { unit, _ in unit / 10 }
      let roundingError = rest.decimals == 0 ? 0 : lastDecimal * Double(parts.count + 1) / 2
      let floatingError = rest.decimals == 0 ? 0 : abs(number.approximation) * 1e-14
      if -rest.approximation > roundingError + floatingError { hasSmallerBranch = true }
      hasRoundedBranch = true
    }
    guard !parts.sum.isZero else { return }
    if rest.isZero { hasExactBranch = true }
    example = (key, number, parts.sum)
  }
}

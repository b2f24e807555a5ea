import Espalier

/// A key's sums, to show beside the rows.
struct Sums: Sendable {
  private var amounts: [NodeID: Amount] = [:]
  private var summary: NodeSum.Summary?

  /// It throws soon after its task is cancelled.
  init(of key: String, in tree: Tree, under root: NodeID?) throws {
    var amounts: [NodeID: Amount] = [:]
    summary = try tree.forEachSum(of: key, under: root) {
      try Task.checkCancellation()
      amounts[$0.node.id] = $0.sum
    }
    self.amounts = amounts
  }

  /// Every row's is as wide, and that of a row without a sum is blank.
  func text(for id: NodeID, withShare: Bool) -> String {
    guard let summary else { return "" }
    let cells = [
      (amounts[id]?.text(decimals: summary.decimals), summary.width + 1),
      (amounts[id].map(summary.percentage), 8),
    ].prefix(withShare ? 2 : 1)
    return cells.map {
      String(repeating: " ", count: max($1 - ($0?.utf8.count ?? 0), 0)) + ($0 ?? "")
    }.joined()
  }
}

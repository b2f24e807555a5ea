import Espalier

/// A key's sums, to show beside the rows.
struct Sums: Sendable {
  private let amounts: [NodeID: Amount]
  /// The nodes whose sums leave out what is not loaded.
  private let partial: Set<NodeID>
  private let summary: NodeSum.Summary

  /// Adds up a key's numbers. It throws soon after its task is cancelled.
  init(
    of key: String, in tree: Tree, under root: NodeID?, branchNumbers: NodeSum.BranchNumbers? = nil,
    decimalMark: DecimalMark? = nil
  ) throws {
    var amounts: [NodeID: Amount] = [:]
    var partial: Set<NodeID> = []
    summary = try tree.forEachSum(
      of: key, under: root, branchNumbers: branchNumbers, decimalMark: decimalMark
    ) {
      try Task.checkCancellation()
      amounts[$0.node.id] = $0.sum
      if $0.isPartial { partial.insert($0.node.id) }
    }
    self.amounts = amounts
    self.partial = partial
  }

  /// A row's sum as text. Every row's is equally wide, and that of a row without a sum is blank.
  func text(for id: NodeID, withShare: Bool) -> String {
    guard !summary.isEmpty else { return "" }
    let label = "partial"
    return Self.cell(
      partial.contains(id) ? label : nil, width: partial.isEmpty ? 0 : label.count + 1)
      + Self.cell(amounts[id]?.text(decimals: summary.decimals), width: summary.width + 1)
      + (withShare ? Self.cell(amounts[id].map(summary.percentage), width: 8) : "")
  }

  /// A figure at the right of a column.
  static func cell(_ text: String?, width: Int) -> String {
    String(repeating: " ", count: max(width - (text?.utf8.count ?? 0), 0)) + (text ?? "")
  }
}

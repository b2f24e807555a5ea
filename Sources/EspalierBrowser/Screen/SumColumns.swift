import Espalier

/// Lays out a view's sums beside the rows on the screen: a column for each key, and with one key its share of the whole.
struct SumColumns {
  private let columns: [(key: String, decimals: Int, width: Int)]
  /// The outline's sum that shares are parts of, if they are shown.
  private let whole: Double?

  init(rows: [Row], whole sums: [String: Amount], withShare: Bool) {
    columns = sums.keys.sorted().map { key in
      let amounts = rows.compactMap { $0.sums[key] }
      let decimals = amounts.map { $0.description.drop { $0 != "." }.dropFirst().count }.max() ?? 0
      return (key, decimals, amounts.map { $0.text(decimals: decimals).count }.max() ?? 0)
    }
    whole = withShare && sums.count == 1 ? sums.first?.value.approximation : nil
  }

  /// A row's sums as text. Every row's is equally wide.
  func text(for row: Row) -> String {
    let sums = columns.map {
      Sums.cell(row.sums[$0.key]?.text(decimals: $0.decimals), width: $0.width + 2)
    }
    guard let whole, whole != 0, let sum = row.sums.first?.value else { return sums.joined() }
    return sums.joined()
      + Sums.cell(NodeSum.Summary.percentage(sum.approximation / whole), width: 8)
  }
}

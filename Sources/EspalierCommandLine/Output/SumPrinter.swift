import Espalier
import EspalierFormats

/// Prints sums in tree order: as JSON, as chosen columns, or as a tree with aligned figures and shares.
package struct SumPrinter {
  private static let barWidth: Int = 10
  private static let partialMark: String = ", partial"

  private let printer: Printer
  private let columns: ColumnReader?
  /// For each ancestor of the next line below the first, whether it has later siblings.
  private var stems: [Bool] = []
  private var isFirst: Bool = true

  package init(_ printer: Printer, columns: ColumnReader?) {
    self.printer = printer
    self.columns = columns
  }

  package mutating func print(_ item: NodeSum) throws {
    if printer.usesJSON {
      let partial = item.isPartial ? #","partial":true"# : ""
      return try printer.node(
        item.node, adding: #""own":\#(item.own),"sum":\#(item.sum)\#(partial)"#)
    }
    let summary = item.summary
    if let columns {
      return try printer.cells(
        columns.cells(of: item.node)
          + [item.own, item.sum].map { $0.text(decimals: summary.decimals) })
    }
    let hasTotal = summary.topCount > 1
    if isFirst, hasTotal {
      try printer.output.line(
        Self.figures(summary.total, hasShare: false, in: summary) + "total"
          + (summary.isPartial ? Self.partialMark : ""))
    }
    isFirst = false
    let depth = item.depth + (hasTotal ? 1 : 0)
    stems.removeLast(stems.count - max(depth - 1, 0))
    try printer.output.line { line in
      line.append(Self.figures(item.sum, in: summary))
      for stem in stems.prefix(RowFormat.deepestIndent) { line.append(stem ? "│  " : "   ") }
      if depth > 0 { line.append(item.isLastChild ? "└─ " : "├─ ") }
      if stems.count > RowFormat.deepestIndent { line.append("(level \(item.node.level)) ") }
      line.append(escaping: item.node.name)
      line.append(printer.output.usesColor ? " \u{1B}[2m(" : " (")
      line.append(escaping: item.node.id.text)
      line.append(printer.output.usesColor ? ")\u{1B}[0m" : ")")
      if item.isPartial { line.append(Self.partialMark) }
    }
    if depth > 0 { stems.append(!item.isLastChild) }
  }

  private static func figures(_ sum: Amount, hasShare: Bool = true, in summary: NodeSum.Summary)
    -> String
  {
    func spaces(_ count: Int) -> String { String(repeating: " ", count: max(count, 0)) }
    let share = hasShare ? summary.share(of: sum) : nil
    let text = sum.text(decimals: summary.decimals)
    let percent = hasShare ? summary.percentage(of: sum) : ""
    let eighths = Int((min(abs(share ?? 0), 1) * Double(8 * barWidth)).rounded())
    let bar =
      String(repeating: "█", count: eighths / 8)
      + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    return spaces(summary.width - text.utf8.count) + text + spaces(8 - percent.utf8.count) + percent
      + "  " + bar
      + spaces(barWidth + 2 - (eighths + 7) / 8)
  }
}

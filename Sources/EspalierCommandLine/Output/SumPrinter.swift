import Espalier
import EspalierFormats

/// Prints sums: as JSON, as chosen columns, or as a tree with aligned figures and the shares of the first.
package struct SumPrinter: ~Copyable {
  private static let barWidth: Int = 10
  private static let partialMark: String = ", partial"

  /// Whether the numbers are bytes, to be shown with units.
  package var usesUnits: Bool = false
  private let printer: Printer
  private let columns: ColumnReader?
  /// The name of each sum, or nothing for one that has none.
  private let titles: [String]
  /// The decimals and the width of each sum, once the first node has come.
  private var layout: [(decimals: Int, width: Int)] = []
  /// The lines that lead down past the ancestors of the next node, and where each one's part ends.
  private var stems: ByteBuffer = ByteBuffer()
  private var stemEnds: [Int] = []
  /// The drawing of a share that rounds to nothing, as most do in a large tree.
  private let noShare: String = Self.drawing(ofShare: 0)

  package init(_ printer: Printer, titles: [String], columns: ColumnReader?) {
    self.printer = printer
    self.titles = titles
    self.columns = columns
    printer.output.mayHoldJSON = printer.usesJSON
  }

  /// The titles of the columns that follow those of a node.
  package static func figureTitles(for titles: [String]) -> [String] {
    titles.count > 1 ? titles : ["own", "sum"]
  }

  package mutating func print(_ item: NodeSum) throws {
    guard !printer.usesJSON else { return try printJSON(item) }
    if layout.isEmpty { try begin(with: item.summary) }
    guard let columns else { return try draw(item) }
    let figures = titles.count > 1 ? item.sums : [item.own, item.sum]
    try printer.row(
      columns.cells(of: item.node)
        + figures.enumerated().map {
          Cell(text(of: $1, column: min($0, layout.count - 1)), isNumber: !usesUnits)
        })
  }

  private func printJSON(_ item: NodeSum) throws {
    var members = ByteBuffer()
    members.append(#""own":\#(item.own),"sum":\#(item.sum)"#)
    if !titles.isEmpty { members.append(sums: Array(zip(titles, item.sums))) }
    if item.isPartial { members.append(#","partial":true"#) }
    try printer.node(item.node, adding: members.bytes.text)
  }

  /// Lays the figures out. Above a drawing it prints the titles of several sums, and the total of several top nodes.
  private mutating func begin(with summary: NodeSum.Summary) throws {
    let shown = titles.count > 1 ? titles : [""]
    layout = zip(summary.columns, shown).map { column, title in
      (column.decimals, max(usesUnits ? Amount.sizeWidth : column.width, title.count))
    }
    guard columns == nil else { return }
    if titles.count > 1 {
      try printer.output.line { append(titles, to: &$0) }
    }
    guard summary.topCount > 1 else { return }
    try printer.output.line { line in
      append(summary.columns.enumerated().map { text(of: $1.total, column: $0) }, to: &line)
      line.append(
        Self.drawing(ofShare: nil) + "total" + (summary.isPartial ? Self.partialMark : ""))
    }
  }

  private mutating func draw(_ item: NodeSum) throws {
    let depth = item.depth + (item.summary.topCount > 1 ? 1 : 0)
    stemEnds.removeLast(stemEnds.count - max(depth - 1, 0))
    stems.removeLast(stems.count - (stemEnds.last ?? 0))
    let share = item.summary.share(of: item.sum)
    let shareText = share.map { abs($0) < 0.0004 } == true ? noShare : Self.drawing(ofShare: share)
    let usesColor = printer.output.usesColor
    try printer.output.line { line in
      if layout.count == 1 {
        append(text(of: item.sum, column: 0), column: 0, to: &line)
      } else {
        append(item.sums.enumerated().map { text(of: $1, column: $0) }, to: &line)
      }
      line.append(shareText)
      line.append(stems.bytes)
      if depth > 0 { line.append(item.isLastChild ? "└─ " : "├─ ") }
      if stemEnds.count > RowFormat.deepestIndent { line.append("(level \(item.node.level)) ") }
      line.append(escaping: item.node.name)
      line.append(usesColor ? " \u{1B}[2m(" : " (")
      line.append(escaping: item.node.id.text)
      line.append(usesColor ? ")\u{1B}[0m" : ")")
      if item.isPartial { line.append(Self.partialMark) }
    }
    guard depth > 0 else { return }
    if stemEnds.count < RowFormat.deepestIndent { stems.append(item.isLastChild ? "   " : "│  ") }
    stemEnds.append(stems.count)
  }

  private func text(of sum: Amount, column: Int) -> String {
    usesUnits ? sum.sizeText : sum.text(decimals: layout[column].decimals)
  }

  private func append(_ figures: [String], to line: inout ByteBuffer) {
    for (column, text) in figures.enumerated() { append(text, column: column, to: &line) }
  }

  private func append(_ figure: String, column: Int, to line: inout ByteBuffer) {
    let length = figure.withBytes { $0.count { $0 & 0xC0 != 0x80 } }
    for _ in 0..<max(layout[column].width - length, 0) + (column > 0 ? 2 : 0) {
      line.append(UInt8(ascii: " "))
    }
    line.append(escaping: figure)
  }

  /// A percentage and a bar, or for nil as many spaces.
  private static func drawing(ofShare share: Double?) -> String {
    func spaces(_ count: Int) -> String { String(repeating: " ", count: max(count, 0)) }
    let percent = share.map(NodeSum.Summary.percentage) ?? ""
    let eighths = Int((min(abs(share ?? 0), 1) * Double(8 * barWidth)).rounded())
    let bar =
      String(repeating: "█", count: eighths / 8)
      + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    return spaces(8 - percent.utf8.count) + percent + "  " + bar
      + spaces(barWidth + 2 - (eighths + 7) / 8)
  }
}

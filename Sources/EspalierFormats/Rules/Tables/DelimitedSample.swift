import Espalier

/// The first records of some text, as one separator cuts it.
struct DelimitedSample {
  let separator: UInt8
  /// The records, without the blank ones, comments and rules.
  private(set) var records: [TableSample.Record] = []
  /// The last comment line before the records, if any, which may be the header.
  private(set) var comments: [TableSample.Record] = []
  /// What stopped the scan early, if anything did.
  private(set) var failure: (any Error)?

  private let text: Bytes
  /// Whether the records are all that the text has.
  private(set) var isWhole: Bool = false

  init(_ text: Bytes, separator: UInt8, limit: Int) {
    self.text = text
    self.separator = separator
    var scanner = DelimitedScanner(text, separator: separator)
    var cells = 0
    do {
      while records.count < limit, cells < limit * 50, scanner.position < InputLimit.line.bytes * 2,
        try scanner.next()
      {
        guard !scanner.isBlank, !scanner.isRule else { continue }
        let indents = (0..<scanner.cellCount).map { scanner.indent(of: $0) }
        let record = TableSample.Record(
          line: scanner.line, cells: scanner.strings,
          indents: indents.contains { $0 > 0 } ? indents : [])
        if !scanner.isComment {
          records.append(record)
        } else if records.isEmpty {
          comments = [record]
        }
        cells += scanner.cellCount
      }
      isWhole = scanner.position >= text.count
    } catch { failure = error }
  }

  var usualWidth: Int {
    let widths = records.map(\.cells.count).sorted()
    return widths.isEmpty ? 0 : widths[isStaircase ? widths.count - 1 : widths.count / 2]
  }

  /// Whether each record ends at its only value, and some are further in. With tabs, that is an outline.
  var isStaircase: Bool {
    separator != 0x09 && records.first?.cells.count == 1 && records.contains { $0.cells.count > 1 }
      && records.allSatisfy { $0.filledCount == 1 && $0.cells.last != "" }
  }

  func rows(after line: Int) -> [TableSample.Record] {
    records.filter { $0.line > line }
  }

  /// Whether nearly every record has the usual number of cells, and fills more than one.
  var isRegular: Bool {
    let width = usualWidth
    return records.count { $0.cells.count == width && $0.filledCount > 1 } * 10 >= max(
      records.count, 1) * 8
  }

  /// The rows after a line, as a table.
  func table(header: [String], after line: Int) -> TableSample {
    // A sheet's rows end at their last value, so a column without a title leaves the header short.
    let width =
      separator == DelimitedScanner.sheetSeparator && !header.isEmpty
      ? rows(after: line).map(\.cells.count).max() ?? 0 : 0
    let header = header + repeatElement("", count: max(width - header.count, 0))
    var rows = rows(after: line)
    // A last row of totals says nothing about the layout, unless other rows name it.
    if rows.count > 1, let total = rows.last?.total,
      !rows.dropLast().contains(where: { $0.cells.contains(total) })
    {
      rows.removeLast()
    }
    return TableSample(
      header: header, rows: rows, readColumn: isWhole ? nil : { values(in: $0, after: line) })
  }

  /// A column's values after a line. It stops at a million, or at a fault, which the reading itself will report.
  private func values(in column: Int, after line: Int) -> [String] {
    var scanner = DelimitedScanner(text, separator: separator)
    var values: [String] = []
    while values.count < 1_000_000, (try? scanner.next()) == true {
      if scanner.line > line, !scanner.cell(column).isEmpty {
        values.append(scanner.cell(column).text)
      }
    }
    return values
  }
}

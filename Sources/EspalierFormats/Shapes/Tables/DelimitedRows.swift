import Espalier

/// The rows of delimited text, without its titles, comments and repeated headers.
final class DelimitedRows: TableRows {
  private let table: DelimitedTable
  private let dataColumns: [(column: Int, key: [UInt8])]
  /// Whether the one data column may hold a whole JSON object, as that of an export does.
  private let holdsJSON: Bool
  @exclusivity(unchecked) private var scanner: DelimitedScanner
  @exclusivity(unchecked) private var headerText: Bytes = .empty
  @exclusivity(unchecked) private var object: DataObject = DataObject()
  @exclusivity(unchecked) private var narrowestRow: Int = .max
  private var skippedComments: Int = 0
  @exclusivity(unchecked) private var footer: EspalierError?

  private var layout: TableLayout { table.layout }

  private init(_ text: Bytes, table: DelimitedTable, quotesStrictly: Bool) throws {
    self.table = table
    dataColumns = table.layout.dataColumns.map { ($0, Array($1.utf8)) }
    holdsJSON = table.layout.dataColumns.map(\.key) == ["data"]
    scanner = DelimitedScanner(text, separator: table.separator)
    if quotesStrictly { scanner.allowsStrayQuotes = false }
    if let headerLine = table.headerLine {
      while try scanner.next(), scanner.line < headerLine {}
      headerText = scanner.recordText
    }
    scanner.width = table.layout.width
  }

  static func read(
    _ text: Bytes, table: DelimitedTable, options: ShapeOptions, into collector: NodeCollector
  )
    throws
  {
    collector.note(table.summary)
    let rows = try DelimitedRows(text, table: table, quotesStrictly: options.format == .csv)
    try rows.read(as: table.layout, options: options, into: collector)
    collector.settled = table.settling(
      collector.settled, statedFormat: options.format, withColumns: collector.settlesColumns)
    collector.note(rows.skippedComments, "comment line", "skipped")
    if let line = rows.scanner.firstMultilineCell {
      collector.note("a quoted cell on line \(line) spans lines")
    }
  }

  var line: Int { scanner.line }
  var fractionDone: Double { scanner.fractionDone }

  func next() throws -> Bool {
    while try scanner.next() {
      guard !scanner.isBlank, !repeatsHeader, !scanner.isRule else { continue }
      guard !scanner.isComment, !isRemark else {
        skippedComments += 1
        continue
      }
      try checkWidth()
      footer = footerText.map {
        malformed(
          "\(quoted($0)) looks like a note or a row of sums; remove it, or if it is a node, fill in more of its row"
        )
      }
      // Among paths or levels, a "Total" that has rows after it may be their top node.
      if let footer, layout.linksByID { throw footer }
      return true
    }
    if let footer { throw footer }
    return false
  }

  func cell(_ column: Int) -> Bytes {
    scanner.cell(column)
  }

  func indent(of column: Int) -> Int { scanner.indent(of: column) }

  /// The row's data columns as a JSON object, without the empty cells.
  func data() -> Bytes {
    object.removeAll()
    for (column, key) in dataColumns {
      guard column < scanner.cellCount else { break }
      let value = scanner.cell(column)
      guard !value.isEmpty, !(holdsJSON && object.replace(withJSON: value)) else { continue }
      key.withUnsafeBufferPointer { object.add($0, text: value) }
    }
    return object.finish()
  }

  /// Whether the line is a remark: it starts with #, above a table's first row or anywhere among lineages.
  private var isRemark: Bool {
    scanner.cell(0).first == UInt8(ascii: "#")
      && (layout.isOfLineages || line < table.sample.rows.first?.line ?? 0)
  }

  /// Whether the row is the header again, as in files that were joined end to end.
  private var repeatsHeader: Bool { scanner.recordText.equals(headerText) }

  /// The row's text if it looks like a row of sums or a footnote, which would pass for a nameless top node.
  private var footerText: String? {
    func isSum(_ text: String) -> Bool {
      text.utf8.count < 16
        && ["total", "totals", "grandtotal", "sum", "合计", "总计"].contains(FieldName(text).key)
    }
    guard layout.linksByID else {
      let places = layout.structure.columns
      guard !places.isEmpty, places.dropFirst().allSatisfy({ cell($0).isEmpty }) else { return nil }
      let first = cell(places[0])
      return first.has("Source:") || first.has("Note:") || (first.count < 16 && isSum(first.text))
        ? first.text : nil
    }
    guard let name = layout.name, let id = layout.id, cell(name).isEmpty, !scanner.isQuoted(name),
      layout.structure.columns.allSatisfy({ cell($0).isEmpty })
    else { return nil }
    return isSum(cell(id).text) || cell(id).contains(0x20) ? cell(id).text : nil
  }

  private func checkWidth() throws {
    let count = scanner.cellCount
    if count > layout.width, (layout.width..<count).contains(where: { !cell($0).isEmpty }) {
      throw malformed(
        "it has \(count) cells, but the table has \(layout.width) columns; "
          + "put quotes around a cell that holds the separator")
    }
    if scanner.isUnterminated, count < layout.width, narrowestRow != .max, count < narrowestRow {
      throw malformed(
        "the file stops in the middle of this row, as if cut off; if it is whole, end it with a line break"
      )
    }
    // Only among short rows of levels or paths is a lone cell a row.
    if count == 1, scanner.separator != DelimitedScanner.sheetSeparator,
      layout.parent == nil ? ![1, .max].contains(narrowestRow) : layout.name != nil
    {
      throw malformed(
        "\(quoted(cell(0).text)) has no separator, so it is not a row; "
          + "remove it, or start it with # to make it a comment")
    }
    narrowestRow = min(narrowestRow, count)
  }

  private func malformed(_ problem: String) -> EspalierError {
    EspalierError.malformed(line: scanner.line, problem)
  }
}

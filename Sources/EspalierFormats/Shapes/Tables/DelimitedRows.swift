import Espalier

/// The rows of delimited text, without its titles, comments and repeated headers.
final class DelimitedRows: TableRows {
  private let table: DelimitedTable
  private let layout: TableLayout
  private let dataColumns: [(column: Int, key: [UInt8])]
  /// Whether the one data column may hold a whole JSON object, as that of an export does.
  private let holdsJSON: Bool
  /// The column that lists the keys whose cells are JSON, as an export with numbers has.
  private let jsonKeysColumn: Int?
  /// The column that lists a row's keys, where an export found them in another order than the columns'.
  private let orderColumn: Int?
  /// How many columns hold a view's sums, which are left out.
  private let sumCount: Int
  @exclusivity(unchecked) private var scanner: DelimitedScanner
  @exclusivity(unchecked) private var headerText: Bytes = .empty
  @exclusivity(unchecked) private var object: DataObject = DataObject()
  @exclusivity(unchecked) private var narrowestRow: Int = .max
  private var skippedComments: Int = 0
  /// The column in which an export would have put quotes around the name of a total.
  private let exportedNames: Int?
  private var hasBareTotal: Bool = false
  private var takesFooters: Bool = false
  private var footers: [(line: Int, label: String)] = []

  private init(_ text: Bytes, table: DelimitedTable, layout: TableLayout, quotesStrictly: Bool)
    throws
  {
    self.table = table
    self.layout = layout
    // The export of a view has the sums of some keys too, which are no part of the data.
    let keys = Set(layout.dataColumns.map(\.key))
    let stored = layout.dataColumns.filter { _, key in
      !(layout.isOfExport && key.hasPrefix("sum.")
        && !keys.isDisjoint(with: ["data", String(key.dropFirst(4))]))
    }
    exportedNames = layout.isOfExport ? TableLayout.exportedNameColumn : nil
    holdsJSON = stored.map(\.key) == ["data"]
    jsonKeysColumn = stored.first { $0.key == FieldName.json }?.column
    orderColumn = stored.first { $0.key == FieldName.order }?.column
    sumCount = layout.dataColumns.count - stored.count
    dataColumns = stored.filter { ![FieldName.json, FieldName.order].contains($0.key) }.map {
      ($0, Array($1.utf8))
    }
    scanner = DelimitedScanner(text, separator: table.separator)
    if quotesStrictly { scanner.allowsStrayQuotes = false }
    if let headerLine = table.headerLine {
      while try scanner.next(), scanner.line < headerLine {}
      headerText = scanner.recordText
    }
    scanner.width = layout.width
  }

  static func read(
    _ text: Bytes, table: DelimitedTable, as layout: TableLayout, options: SourceReader,
    into collector: NodeCollector
  ) throws {
    let rows = try DelimitedRows(
      text, table: table, layout: layout, quotesStrictly: options.format == .csv)
    rows.takesFooters = options.totals == .keep
    try rows.read(as: layout, options: options, into: collector)
    collector.unplacedTotals += rows.footers
    collector.hasBareTotal = rows.hasBareTotal
    collector.note(rows.sumCount, "column", "of a view's sums left out")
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
      guard !scanner.isComment || fitsTable, !isRemark else {
        skippedComments += 1
        continue
      }
      try checkWidth()
      if let column = exportedNames, TotalRows.mentionsTotal(cell(column)),
        !scanner.isQuoted(column) || table.separator == DelimitedScanner.sheetSeparator
      {
        hasBareTotal = true
      }
      guard let footer, !takesFooters else { return true }
      footers.append((line, footer))
    }
    return false
  }

  func cell(_ column: Int) -> Bytes {
    scanner.cell(column)
  }

  func indent(of column: Int) -> Int { scanner.indent(of: column) }

  /// The row's data columns as a JSON object, without the empty cells.
  func data() -> Bytes {
    object.removeAll()
    for (column, key) in orderColumn.map(dataColumns(listedIn:)) ?? dataColumns {
      guard column < scanner.cellCount else { continue }
      // A number in a merged range counts once.
      if table.separator == DelimitedScanner.sheetSeparator, !scanner.isQuoted(column) { continue }
      let value = scanner.cell(column)
      guard !value.isEmpty, !(holdsJSON && object.replace(withJSON: value)) else { continue }
      key.withUnsafeBufferPointer { key in
        if !isJSON(key) || !object.add(key, json: value) { object.add(key, text: value) }
      }
    }
    return object.finish()
  }

  /// The data columns in the order that a cell of the row lists, and then the others.
  private func dataColumns(listedIn column: Int) -> [(column: Int, key: [UInt8])] {
    var rest = dataColumns
    let listed = cell(column).split(separator: UInt8(ascii: "|")).compactMap { key in
      rest.firstIndex { $0.key.elementsEqual(key) }.map { rest.remove(at: $0) }
    }
    return listed + rest
  }

  private func isJSON(_ key: Bytes) -> Bool {
    guard let jsonKeysColumn else { return false }
    return cell(jsonKeysColumn).split(separator: UInt8(ascii: "|")).contains {
      $0.elementsEqual(key)
    }
  }

  /// Whether a line that starts as a comment has a row's cells, in a table whose first column holds names.
  private var fitsTable: Bool {
    layout.width > 1 && scanner.cellCount == layout.width && table.sample[0].holdsWords
      && (table.headerLine != nil || line > table.sample.rows.first?.line ?? 0)
  }

  /// Whether the line is a remark: it starts with #, above a table's first row or anywhere among lineages.
  private var isRemark: Bool {
    scanner.cell(0).first == UInt8(ascii: "#")
      && (layout.isOfLineages || !scanner.isComment && line < table.sample.rows.first?.line ?? 0)
  }

  /// Whether the row is the header again, as in files that were joined end to end.
  private var repeatsHeader: Bool { scanner.recordText.equals(headerText) }

  /// The row's text if it is a total or a note, which would pass for a nameless top node. An export quotes an empty name.
  private var footer: String? {
    guard let parent = layout.parent, cell(parent).isEmpty, let name = layout.name,
      let id = layout.id,
      cell(name).isEmpty, !scanner.isQuoted(name)
    else { return nil }
    return TotalRows.isTotal(cell(id)) || cell(id).contains(0x20) ? cell(id).text : nil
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

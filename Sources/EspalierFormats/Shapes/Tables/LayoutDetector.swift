import Espalier

/// Finds a table's separator and header row.
struct LayoutDetector {
  private typealias Header = (separator: UInt8, record: TableSample.Record)

  private static let headerSearch: Int = 60

  private let text: Bytes
  private let options: ShapeOptions
  private let heads: [DelimitedSample]

  init(text: Bytes, options: ShapeOptions) {
    let usual =
      options.format == .workbook
      ? [DelimitedScanner.sheetSeparator]
      : Array((options.format == .tsv ? "\t" : options.format == .csv ? ",;|" : "\t,;|").utf8)
    func heads(_ separators: [UInt8]) -> [DelimitedSample] {
      separators.map { DelimitedSample(text, separator: $0, limit: Self.headerSearch) }
    }
    var options = options
    // The separator is that of the cells if the first row has it, and else that of the paths.
    let stated =
      options.pathColumn == nil && options.format != .workbook ? heads(options.cellSeparators) : []
    let others = heads(usual)
    let cutsCells =
      stated.contains { $0.records.first?.cells.count ?? 0 > 1 || usual.contains($0.separator) }
      || (!stated.isEmpty && others.allSatisfy { $0.usualWidth < 2 })
    if cutsCells { options.separator = nil }
    self.text = text
    self.options = options
    self.heads = cutsCells ? stated : others
  }

  /// Whether one of the first rows names the columns in known words, above rows that have them.
  var hasKnownHeader: Bool {
    guard let (separator, header) = knownHeader,
      let rows = heads.first(where: { $0.separator == separator })?.rows(after: header.line)
    else { return false }
    // An indented "Manager, Sales" is a line of an outline.
    let isIndented = Lines(text).first { $0.number == header.line }?.bytes.first?.isSpace == true
    return rows.count { $0.cells.count > 1 } * 2 >= rows.count
      && (!isIndented
        || header.cells.contains { FieldName($0).idRank > 1 || FieldName($0).nameRank > 2 })
  }

  /// The first records, if one separator cuts nearly all of them into cells.
  var regularSample: DelimitedSample? {
    guard let head = likeliest, head.usualWidth > 1,
      head.isStaircase
        || head.records.count(where: { $0.cells.count > 1 }) * 5 >= head.records.count * 4
    else { return nil }
    return head
  }

  func detect() throws -> DelimitedTable {
    let table = try find()
    if case .path = table.layout.structure { return table }
    guard let unused = options.separator else { return table }
    throw EspalierError(
      .invalidInput,
      "\(quoted(unused)) separates neither its cells, which takes one ASCII character, nor any paths",
      remedies: [.leaveOut([.separator])]
    )
  }

  private func find() throws -> DelimitedTable {
    if let (separator, header) = knownHeader { return try table(sample(separator), header: header) }
    guard let head = likeliest,
      head.usualWidth > 1 || options.namesColumns
        || options.format == .workbook && head.usualWidth == 1
    else {
      if let failure = heads.lazy.compactMap(\.failure).first { throw failure }
      guard !heads[0].records.isEmpty else { throw EspalierError.noNodes }
      throw EspalierError(
        .invalidInput, "found no table whose cells are separated by a comma, a tab, ; or |",
        remedies: [.set(.separator)])
    }
    return try tableWithoutKnownHeader(sample(head.separator))
  }

  /// The separator that gives the most cells, unless it only cuts up one cell of a regular table.
  private var likeliest: DelimitedSample? {
    let outer = heads.first { head in
      guard head.isRegular else { return false }
      let table = TableSample(header: [], rows: head.records)
      return head.separator == 0x09
        && table.values(in: 0).allSatisfy { !$0.contains(",") && !$0.contains(";") }
        || table.examined.dropFirst(head.separator == 0x09 ? 0 : 1).prefix(30).contains {
          PathSyntax.detect(in: table.values(in: $0), stated: nil)?.isLineage == true
        }
    }
    // A comma that is in every row but the header is part of a name or a number.
    func rank(_ head: DelimitedSample) -> (Int, Int) {
      (
        head.usualWidth > 1 && head.records.allSatisfy { $0.cells.count > 1 } ? 1 : 0,
        head.usualWidth
      )
    }
    return outer ?? heads.max { rank($0) < rank($1) }
  }

  /// The header in known words, if any. The widest wins, since under a wrong separator the cells run together.
  private var knownHeader: Header? {
    guard !options.hasNoHeader else { return nil }
    let headers: [Header] = heads.compactMap { head in header(in: head).map { (head.separator, $0) }
    }
    return headers.first {
      $0.record.line == 1 && $0.record.cells.starts(with: ["id", "parent", "name"])
    }
      ?? headers.max {
        ($0.record.cells.count, -$0.record.line) < ($1.record.cells.count, -$1.record.line)
      }
  }

  private func sample(_ separator: UInt8) -> DelimitedSample {
    DelimitedSample(text, separator: separator, limit: TableSample.size)
  }

  private func table(_ sample: DelimitedSample, header: TableSample.Record) throws -> DelimitedTable
  {
    let table = sample.table(header: header.cells, after: header.line)
    guard !table.rows.isEmpty else {
      throw sample.failure ?? EspalierError.noNodes
    }
    return DelimitedTable(
      separator: sample.separator, headerLine: header.line,
      layout: try ColumnChooser(table: table, options: options).layout(), sample: table)
  }

  /// The record that names the structure's columns and looks most like a header, not a title or a row.
  private func header(in sample: DelimitedSample) -> TableSample.Record? {
    let usualWidth = sample.usualWidth
    let scored: [(record: TableSample.Record, score: Int)] = (sample.comments + sample.records)
      .filter(namesStructure).compactMap { record in
        let fields = record.cells.map(FieldName.init)
        let namesMore = fields.contains { !$0.isParent && ($0.idRank > 1 || $0.nameRank > 2) }
        // A row's id or parent turns up in other rows, and a header's words don't.
        let words = Set(zip(record.cells, fields).filter { !$1.isParent }.map(\.0))
          .subtracting([""])
        let isRow = sample.records.contains { other in
          other.cells != record.cells && other.cells.count > 1
            && other.cells.contains(where: words.contains)
        }
        guard namesMore || !isRow || options.namesColumns else { return nil }
        return (
          record,
          (record[0].hasPrefix("# ") ? 0 : 4) + (namesMore ? 2 : 0)
            + (record.cells.count >= usualWidth ? 1 : 0)
        )
      }
    return scored.max { ($0.score, -$0.record.line) < ($1.score, -$1.record.line) }?.record
  }

  private func namesStructure(_ record: TableSample.Record) -> Bool {
    let stated = options.structureColumns.filter { Int($0) == nil }
    guard stated.isEmpty else {
      return stated.allSatisfy { TableSample.column(named: $0, in: record.cells) != nil }
    }
    guard record.filledCount > 1 else { return false }
    let fields = record.cells.prefix(200).filter { $0.count <= 40 }.map(FieldName.init)
    return fields.contains { $0.isParent || $0.key == "path" || $0.key == "lft" }
      || LevelColumns(table: TableSample(header: record.cells, rows: [])).byNames != nil
  }

  /// Finds the table whose first full row is either data, or a header in unknown words.
  private func tableWithoutKnownHeader(_ sample: DelimitedSample) throws -> DelimitedTable {
    let hasTitles = sample.usualWidth > 1 && !options.hasNoHeader && !sample.isStaircase
    var rows = Array(sample.records.drop { hasTitles && $0.cells.count == 1 })
    // Tools put remarks above a table, and then its header, each after a #.
    let remarks = rows.prefix { $0[0].hasPrefix("#") && $0[0].dropFirst().first?.isNumber != true }
    if let last = remarks.last, remarks.count * 2 < rows.count, !options.hasNoHeader {
      if last.cells.count >= sample.usualWidth { return try table(sample, header: last) }
      rows.removeFirst(remarks.count)
    }
    if hasTitles, let header = Self.headerUnderTitles(in: rows) {
      return try table(sample, header: header)
    }
    guard let first = rows.first else { throw sample.failure ?? EspalierError.noNodes }
    let named = [options.idColumn, options.nameColumn] + options.structureColumns
    let whole = sample.table(header: [], after: first.line - 1)
    let chooser = ColumnChooser(table: whole, options: options)
    if options.hasNoHeader || named.allSatisfy({ $0.map { Int($0) != nil } ?? true }),
      let layout = try options.hasNoHeader ? chooser.layout() : chooser.layoutIfClear(),
      options.hasNoHeader || isData(first, in: whole, layout: layout)
    {
      return DelimitedTable(
        separator: sample.separator, headerLine: nil, layout: layout, sample: whole)
    }
    let fullest = rows.prefix(Self.headerSearch).map(\.filledCount).max() ?? 0
    let header = rows.first { $0.filledCount >= min(fullest, 2) && $0.filledCount * 2 > fullest }
    // Of a header in two rows, the lower has the usual words.
    let usual = rows.prefix(3).first {
      $0.filledCount > 1
        && $0.cells.prefix(200).contains { ["id", "name"].contains($0.lowercased()) }
    }
    return try table(sample, header: usual ?? header ?? first)
  }

  /// The header under titles such as "Exported:, May", which have fewer cells and then a colon or a blank row.
  private static func headerUnderTitles(in rows: [TableSample.Record]) -> TableSample.Record? {
    let fullest = rows.prefix(headerSearch).map(\.filledCount).max() ?? 0
    guard let index = rows.prefix(8).firstIndex(where: { $0.filledCount == fullest }), index > 0,
      rows[..<index].contains(where: { $0.filledCount > 1 }),
      rows[index].line > rows[index - 1].line + 1 || rows[index - 1][0].hasSuffix(":"),
      rows[...index].allSatisfy({ row in !row[0].isEmpty && rows.count { $0[0] == row[0] } == 1 }),
      !rows[..<index].contains(where: { row in
        row.cells.contains { FieldName($0).idRank > 1 || FieldName($0).nameRank > 2 }
      })
    else { return nil }
    return rows[index]
  }

  /// Whether a first row is tied to the rows after it, as a header would not be.
  private func isData(_ first: TableSample.Record, in table: TableSample, layout: TableLayout)
    -> Bool
  {
    let rest = table.rows.dropFirst()
    switch layout.structure {
    case .flat: return false
    case .parent, .depth: return true
    case .nestedSet: return layout.order.flatMap { Int(first[$0.left]) } != nil
    case .codes:
      let code = first[layout.id ?? 0]
      return !code.contains(" ")
        && (code.contains(where: \.isNumber) && !FieldName(code).isCode
          || rest.contains { $0[layout.id ?? 0].hasPrefix(code) })
    case .indent:
      // A header has words or years over the numbers, and nothing is indented under it.
      let numbers = table.examined.filter { column in rest.allSatisfy { Double($0[column]) != nil }
      }
      let name = layout.name ?? 0
      let areYears = numbers.allSatisfy { (1900...2100).contains(Int(first[$0]) ?? 0) }
      return areYears
        ? rest.first?.indent(of: name) ?? 0 > first.indent(of: name)
        : numbers.allSatisfy { Double(first[$0]) != nil }
    case .path(let column, let syntax):
      let names = syntax.names(in: first[column])
      return names.count > 1 || rest.contains { syntax.names(in: $0[column]).first == names.first }
    case .levels(let columns):
      let top = columns[0]
      // Rows that repeat their levels leave none out, so the first column is an empty one.
      let isStaircase = rest.first?[top] == "" && layout.skippedWhenBlank.isEmpty
      return !first[top].isEmpty && (isStaircase || rest.contains { $0[top] == first[top] })
    }
  }
}

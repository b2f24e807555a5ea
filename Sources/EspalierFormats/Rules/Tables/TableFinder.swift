import Espalier

/// Finds a table's separator and header row.
struct TableFinder {
  private typealias Header = (separator: UInt8, record: TableSample.Record)

  private static let headerSearch: Int = 60

  private let text: Bytes
  /// The options, without a separator that is the cells'.
  let options: SourceReader
  private let heads: [DelimitedSample]

  init(text: Bytes, options: SourceReader) {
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

  func find() throws -> DelimitedTable {
    let known = knownHeader
    guard let separator = known?.separator ?? likeliest?.separator,
      case let sample = DelimitedSample(text, separator: separator, limit: TableSample.size),
      known != nil || sample.usualWidth > 1 || options.namesColumns || options.format == .workbook,
      !sample.records.isEmpty
    else {
      if let failure = heads.lazy.compactMap(\.failure).first { throw failure }
      guard !heads[0].records.isEmpty else { throw EspalierError.noNodes }
      throw EspalierError(
        .invalidInput, "found no table whose cells are separated by a comma, a tab, ; or |",
        remedies: [.set(.separator)])
    }
    var header = try known?.record ?? HeaderRow(sample: sample, options: options).find()
    // Of a header whose cells are merged over two rows, the lower has all the titles.
    if let upper = header, options.headerLine == nil,
      let lower = sample.rows(after: upper.line).first, lower.repeats(upper)
    {
      header = lower
    }
    let table = sample.table(header: header?.cells ?? [], after: header?.line ?? 0)
    guard !table.rows.isEmpty else { throw sample.failure ?? EspalierError.noNodes }
    return DelimitedTable(separator: separator, headerLine: header?.line, sample: table)
  }

  /// The separator that gives the most cells, unless it only cuts up one cell of a regular table.
  private var likeliest: DelimitedSample? {
    let outer = heads.first { head in
      guard head.isRegular else { return false }
      let table = TableSample(header: [], rows: head.records)
      return head.separator == 0x09
        && table[0].values.allSatisfy { !$0.contains(",") && !$0.contains(";") }
        || table.examined.dropFirst(head.separator == 0x09 ? 0 : 1).prefix(30).contains {
          PathSyntax.detect(in: table[$0].values, stated: nil)?.isLineage == true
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
    guard !options.hasNoHeader, options.headerLine == nil else { return nil }
    let headers: [Header] = heads.compactMap { head in header(in: head).map { (head.separator, $0) }
    }
    return headers.first {
      $0.record.line == 1 && $0.record.cells.starts(with: ["id", "parent", "name"])
    }
      ?? headers.max {
        ($0.record.cells.count, -$0.record.line) < ($1.record.cells.count, -$1.record.line)
      }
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
          other.cells != record.cells && other.cells.count > 1 && !other.repeats(record)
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
    guard options.titles.isEmpty || !options.statesStructure else {
      return options.titles.allSatisfy { TableSample.column(named: $0, in: record.cells) != nil }
    }
    guard record.filledCount > 1 else { return false }
    let fields = record.cells.prefix(200).filter { $0.count <= 40 }.map(FieldName.init)
    let layouts = LayoutBuilder(
      table: TableSample(header: record.cells, rows: []), options: options)
    return fields.contains { $0.isParent || $0.key == "path" || $0.key == "lft" }
      || LevelColumns(layouts: layouts).series != nil
  }
}

import Espalier

/// Finds a table's separator and header row.
struct LayoutDetector {
  private static let headerSearch: Int = 60
  static let sampleSize: Int = 5_000

  let text: Bytes
  let options: SourceReader

  func detect() throws -> TableLayout {
    let heads: [(separator: UInt8, sample: TableSample)] = try separators().map {
      ($0, TableSample(text, separator: $0, limit: Self.headerSearch))
    }
    // The best header is the widest: under a wrong separator, its cells run together.
    let headers: [(separator: UInt8, record: TableSample.Record)] = heads.compactMap { head in
      header(in: head.sample).map { (head.separator, $0) }
    }
    if let (separator, header) = headers.max(by: { rank($0.record) < rank($1.record) }) {
      let rows: [TableSample.Record] = sample(separator).records.filter { $0.line > header.line }
      return try ColumnChooser(header: header.cells, rows: rows, options: options)
        .layout(separator: separator, headerLine: header.line)
    }
    let widest: (separator: UInt8, sample: TableSample)? = heads.max {
      Self.usualWidth($0.sample) < Self.usualWidth($1.sample)
    }
    guard let (separator, head) = widest, Self.usualWidth(head) > 1 else {
      throw heads.lazy.compactMap(\.sample.failure).first
        ?? noTable(isEmpty: heads[0].sample.records.isEmpty)
    }
    return try layoutWithoutKnownHeader(separator: separator)
  }

  private func separators() throws -> [UInt8] {
    if let separator: UInt8 = try options.separatorByte() { return [separator] }
    return Array((options.format == .tsv ? "\t" : options.format == .csv ? ",;|" : "\t,;|").utf8)
  }

  private func sample(_ separator: UInt8) -> TableSample {
    TableSample(text, separator: separator, limit: Self.sampleSize)
  }

  /// The record that names a parent column and looks most like a header, not a title or a row.
  private func header(in sample: TableSample) -> TableSample.Record? {
    let usualWidth: Int = Self.usualWidth(sample)
    let scored: [(record: TableSample.Record, score: Int)] = sample.records.filter(namesParent)
      .compactMap { record in
        let fields: [FieldName] = record.cells.map(FieldName.init)
        let namesMore: Bool = fields.contains {
          !$0.isParent && ($0.idRank(parent: FieldName("")) > 1 || $0.nameRank > 2)
        }
        // A row's id or parent turns up in other rows, and a header's words don't.
        let isRow: Bool = sample.records.contains { other in
          other.cells != record.cells && other.cells.count > 1
            && zip(record.cells, fields).contains {
              !$0.isEmpty && !$1.isParent && other.cells.contains($0)
            }
        }
        guard namesMore || !isRow else { return nil }
        return (
          record,
          (record[0].hasPrefix("# ") ? 0 : 4) + (namesMore ? 2 : 0)
            + (record.cells.count >= usualWidth ? 1 : 0)
        )
      }
    return scored.max { ($0.score, -$0.record.line) < ($1.score, -$1.record.line) }?.record
  }

  private func namesParent(_ record: TableSample.Record) -> Bool {
    guard record.cells.count(where: { !$0.isEmpty }) > 1 else { return false }
    guard let stated: String = options.parentColumn, Int(stated) == nil else {
      return record.cells.contains { FieldName($0).isParent && $0.count <= 40 }
    }
    return ColumnChooser.column(named: stated, in: record.cells) != nil
  }

  private func rank(_ header: TableSample.Record) -> (Int, Int) {
    (header.cells.count, -header.line)
  }

  private static func usualWidth(_ sample: TableSample) -> Int {
    let widths: [Int] = sample.records.map(\.cells.count).sorted()
    return widths.isEmpty ? 0 : widths[widths.count / 2]
  }

  /// The first full row is either data, or a header in unknown words.
  private func layoutWithoutKnownHeader(separator: UInt8) throws -> TableLayout {
    let records: [TableSample.Record] = sample(separator).records
    let rows: ArraySlice<TableSample.Record> = records.drop { $0.cells.count == 1 }
    guard let first: TableSample.Record = rows.first else { throw noTable(isEmpty: false) }
    if let layout: TableLayout = try ColumnChooser(header: [], rows: Array(rows), options: options)
      .headerlessLayout(separator: separator)
    {
      return layout
    }
    return try ColumnChooser(header: first.cells, rows: Array(rows.dropFirst()), options: options)
      .layout(separator: separator, headerLine: first.line)
  }

  private func noTable(isEmpty: Bool) -> EspalierError {
    EspalierError(
      .invalidInput,
      isEmpty
        ? "there are no nodes"
        : "found no table with an id and a parent column; if its cells are separated by "
          + "something other than a comma, a tab, ; or |, name that with --separator")
  }
}

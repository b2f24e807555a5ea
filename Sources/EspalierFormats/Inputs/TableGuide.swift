import Espalier

/// Finds the separator, the header and the column of nodes of a table whose rows refer to a tree.
struct TableGuide {
  private static let sampleSize: Int = 60

  let separator: UInt8
  private(set) var column: Int
  /// The columns' titles, or nothing.
  private(set) var header: [String] = []
  /// The header's line, or 0.
  private(set) var headerLine: Int = 0
  private let rows: [TableSample.Record]

  /// Looks at the first rows. `field` names the column of nodes by its title, or by its number from 1.
  ///
  /// Lines with tabs are cut at those. Others are cut at the separator that gives the most nodes, unless they
  /// have no header and some are nodes as a whole.
  static func find(
    in text: Bytes, isSheet: Bool, field: String?, options: SourceReader, tree: Tree
  ) throws -> TableGuide {
    let limit = sampleSize + min(options.headerLine ?? 0, TableSample.size)
    func cut(at separator: UInt8) throws -> TableGuide? {
      try TableGuide(
        DelimitedSample(text, separator: separator, limit: limit), field: field, options: options,
        tree: tree)
    }
    let tabs = DelimitedSample(text, separator: 0x09, limit: limit).records
    let isSettled = isSheet || tabs.count { $0.cells.count > 1 } * 2 >= tabs.count
    let whole = try cut(at: isSheet ? DelimitedScanner.sheetSeparator : 0x09)
    let others = try isSettled ? [] : ",;|".utf8.compactMap(cut)
    guard let first = whole ?? others.first else {
      throw EspalierError(
        .invalidInput,
        "it has no column \(quoted(field ?? "")); give one's title, or its number from 1")
    }
    guard !others.isEmpty else { return first }
    let known = try tree.references(among: Set(([first] + others).flatMap(\.references)))
    func rank(_ guide: TableGuide) -> (Int, Int) {
      (guide.references.count(where: known.contains), guide.rows.last?.cells.count ?? 0)
    }
    let best = others.dropFirst().reduce(others[0]) { rank($0) < rank($1) ? $1 : $0 }
    guard let whole, rank(whole).0 > 0, best.header.count < 2 else { return best }
    return whole
  }

  /// Reads the first rows as one separator cuts them, or returns nil if it cuts none, or they lack the column of nodes.
  private init?(_ sample: DelimitedSample, field: String?, options: SourceReader, tree: Tree) throws
  {
    let rows = sample.comments.filter { $0.cells.count > 1 } + sample.records
    guard
      [0x09, DelimitedScanner.sheetSeparator].contains(sample.separator)
        || rows.contains(where: { $0.cells.count > 1 })
    else { return nil }
    let number = field.flatMap { Int($0) }.flatMap { number in
      number >= 1 && (rows.isEmpty || rows.contains { $0.cells.count >= number }) ? number : nil
    }
    var found: TableSample.Record?
    if let field, number == nil {
      found = rows.first { TableSample.column(named: field, in: $0.cells) != nil }
      guard let titled = found.flatMap({ TableSample.column(named: field, in: $0.cells) })
      else { return nil }
      column = titled
    } else {
      // A sheet may have a margin of empty columns.
      column =
        number.map { $0 - 1 } ?? rows.compactMap { $0.cells.firstIndex { !$0.isEmpty } }.min() ?? 0
    }
    separator = sample.separator
    self.rows = rows
    if let line = options.headerLine {
      found = rows.first { $0.line == line }
      guard found != nil else {
        throw EspalierError(
          .invalidInput, "no row starts on line \(line)", remedies: [.leaveOut([.headerLine])])
      }
    } else if found == nil, !options.hasNoHeader {
      found = try ReferenceHeader(rows: rows, column: column, isTabbed: separator == 0x09).find(
        in: tree)
    }
    guard let found else { return }
    header = Array(found.cells.prefix(found.filledWidth))
    headerLine = found.line
    guard separator == 0x09, found.lacksFirstTitle(over: sample.rows(after: found.line)) else {
      return
    }
    header.insert("", at: 0)
    if number == nil, field != nil || ReferenceHeader.isUsualTitle(found[0]) { column += 1 }
  }

  private var references: [String] { rows.filter { $0.line > headerLine }.map { $0[column] } }
}

import Espalier

/// Finds the separator, the header and the column of nodes of a table whose rows refer to a tree.
///
/// The tree is the judge: the right separator gives cells that are its nodes, and a header is none.
struct TableGuide {
  private typealias Record = TableSample.Record
  /// One way to cut the first rows.
  private typealias Cut = (sample: DelimitedSample, rows: [Record], column: Int)

  private static let sampleSize: Int = 60
  private static let usualTitles: Set<String> = ["taxid", "taxon", "taxa", "otu", "clade", "item"]

  let separator: UInt8
  private(set) var column: Int
  /// The columns' titles, or nothing.
  private(set) var header: [String] = []
  /// The header's line, or 0.
  private(set) var headerLine: Int = 0

  /// Looks at the first rows. `field` names the column of nodes by its title, or by its number from 1.
  init(_ text: Bytes, isSheet: Bool, field: String?, options: SourceReader, tree: Tree) throws {
    let limit = Self.sampleSize + min(options.headerLine ?? 0, TableSample.size)
    let samples = (isSheet ? [DelimitedScanner.sheetSeparator] : Array("\t,;|".utf8))
      .map { DelimitedSample(text, separator: $0, limit: limit) }
    let cuts = samples.enumerated().compactMap { place, sample -> Cut? in
      let rows = sample.comments.filter { $0.cells.count > 1 } + sample.records
      guard place == 0 || rows.contains(where: { $0.cells.count > 1 }) else { return nil }
      return Self.column(field, among: rows).map { (sample, rows, $0) }
    }
    guard !cuts.isEmpty else {
      throw EspalierError(
        .invalidInput,
        "it has no column \(quoted(field ?? "")); give one's title, or its number from 1")
    }
    let known = try tree.references(
      among: Set(cuts.flatMap { cut in cut.rows.map { $0[cut.column] } }))
    // Where no cut gives a node, the widest makes for the clearest message.
    func rank(_ cut: Cut) -> (Int, Int) {
      let count = cut.rows.count { known.contains($0[cut.column]) }
      return (count, count == 0 ? cut.sample.usualWidth : 0)
    }
    let best = cuts.dropFirst().reduce(cuts[0]) { rank($0) < rank($1) ? $1 : $0 }
    separator = best.sample.separator
    column = best.column
    guard let found = try Self.header(in: best, field: field, options: options, known: known)
    else { return }
    header = found.cells
    headerLine = found.line
    // R leaves out the title over the names of the rows.
    let body = best.sample.rows(after: found.line)
    guard !isSheet, !body.isEmpty, !Self.isUsualTitle(found[0]),
      body.allSatisfy({ $0.cells.count == found.cells.count + 1 && $0.cells.last != "" })
    else { return }
    header.insert("", at: 0)
    if let field, Int(field) == nil { column += 1 }
  }

  /// Whether a cell is a number, however it is written, perhaps with the sign of a currency or a percentage.
  static func looksLikeNumber(_ cell: String) -> Bool {
    let bare = cell.filter { !$0.isCurrencySymbol && $0 != "%" }
    return ([nil] + DecimalMark.allCases).contains { Amount(bare, decimalMark: $0) != nil }
  }

  private static func column(_ field: String?, among rows: [Record]) -> Int? {
    guard let field else {
      // A sheet may have a margin of empty columns.
      return rows.compactMap { $0.cells.firstIndex { !$0.isEmpty } }.min() ?? 0
    }
    guard let number = Int(field) else {
      return rows.lazy.compactMap { TableSample.column(named: field, in: $0.cells) }.first
    }
    return number >= 1 && (rows.isEmpty || rows.contains { $0.cells.count >= number })
      ? number - 1 : nil
  }

  private static func header(in cut: Cut, field: String?, options: SourceReader, known: Set<String>)
    throws -> Record?
  {
    if let line = options.headerLine {
      guard let header = cut.rows.first(where: { $0.line == line }) else {
        throw EspalierError(
          .invalidInput, "no row starts on line \(line)", remedies: [.leaveOut([.headerLine])])
      }
      return header
    }
    guard !options.hasNoHeader else { return nil }
    if let field, Int(field) == nil {
      return cut.rows.first { TableSample.column(named: field, in: $0.cells) != nil }
    }
    let leading = cut.rows.prefix { !known.contains($0[cut.column]) }.prefix(15)
    let body = cut.rows.dropFirst(leading.count < cut.rows.count ? leading.count : 1)
    // Of two rows of titles, the lower has the columns' own.
    return leading.filter { isHeader($0, over: body, column: cut.column) }.reversed()
      .max { $0.filledCount < $1.filledCount }
  }

  /// Whether a row that names no node holds titles, and is not just one whose node is missing.
  private static func isHeader(_ row: Record, over body: ArraySlice<Record>, column: Int) -> Bool {
    let others = row.cells.indices.prefix(200).filter { $0 != column && !row[$0].isEmpty }
    let isWide = body.contains { $0.filledCount > 1 }
    let lacksFirstTitle = body.allSatisfy { $0.cells.count == row.cells.count + 1 }
    guard
      !others.isEmpty || !isWide
        || lacksFirstTitle && body.first?.line == row.line + 1 && !row[0].contains(" ")
    else { return false }
    if isUsualTitle(row[column]) || row[column].isEmpty && row.line == 1 { return true }
    func isYear(_ cell: String) -> Bool { (1900...2100).contains(Int(cell) ?? 0) }
    guard others.allSatisfy({ !looksLikeNumber(row[$0]) || isYear(row[$0]) }) else { return false }
    let shift = lacksFirstTitle ? 1 : 0
    return (lacksFirstTitle ? Array(row.cells.indices.prefix(200)) : others).contains { place in
      let below = body.map { $0[place + shift] }.filter { !$0.isEmpty }
      let isOverNumbers =
        below.count(where: looksLikeNumber) * 2 > below.count
        && !(isYear(row[place]) && below.contains(where: isYear))
      return isOverNumbers || isUsualTitle(row[place]) && !below.contains(row[place])
    }
  }

  private static func isUsualTitle(_ cell: String) -> Bool {
    let field = FieldName(cell)
    return field.isOwnID || field.nameRank > 2 || field.isPath || field.isTaxonomicRank
      || usualTitles.contains(field.key)
  }
}

import Espalier

/// Finds the header of a table in which no title names the structure.
struct HeaderRow {
  private typealias Record = TableSample.Record

  private let sample: DelimitedSample
  private let options: SourceReader
  private let body: TableSample
  private let fullest: Int

  init(sample: DelimitedSample, options: SourceReader) {
    self.sample = sample
    self.options = options
    body = TableSample(header: [], rows: Array(sample.records.prefix(500)))
    fullest = body.rows.prefix(60).map(\.filledCount).max() ?? 0
  }

  /// The header, or nil if the first row is data. It asks where nothing shows which it is.
  func find() throws -> TableSample.Record? {
    guard !options.hasNoHeader else { return nil }
    let all = sample.comments + sample.records
    if let line = options.headerLine {
      guard let header = all.first(where: { $0.line == line }) else {
        throw EspalierError(
          .invalidInput, "no row starts on line \(line)", remedies: [.leaveOut([.headerLine])])
      }
      return header
    }
    let titles = options.titles
    if !titles.isEmpty,
      let titled = all.prefix(60).first(where: { row in
        titles.allSatisfy { TableSample.column(named: $0, in: row.cells) != nil }
      })
    {
      return titled
    }
    // Tools put remarks above a table, and then its header, each after a #.
    let remarks = body.rows.prefix {
      $0[0].hasPrefix("#") && $0[0].dropFirst().first?.isNumber != true
    }
    let hasRemarks = remarks.count * 2 < body.rows.count
    if let last = remarks.last, hasRemarks, last.cells.count >= sample.usualWidth { return last }
    let rows = body.rows.dropFirst(hasRemarks ? remarks.count : 0)
    func isHeader(_ row: Record) -> Bool { readsAsHeader(row) && !recurs(row) }
    let top = rows.prefix(15).prefix { !isFull($0) || isHeader($0) || !isData($0) }
    if let header = top.filter(isHeader).max(by: { $0.filledCount < $1.filledCount }) {
      return header
    }
    guard let first = rows.first else { return nil }
    if titles.isEmpty, isData(first) {
      guard readsAsHeader(first) else { return nil }
      throw EspalierError.question(
        "cannot tell whether line \(first.line) is a header",
        [.set(.hasNoHeader), .set(.headerLine, to: ["\(first.line)"])])
    }
    // Titles have fewer cells than the header under them.
    let full = top.filter { $0.filledCount == fullest }
    let header =
      full.prefix(4).first { $0.cells.prefix(200).contains { FieldName($0).hintsAtName } } ?? full
      .first ?? top.first(where: isFull) ?? first
    guard titles.isEmpty else { return header }
    let lines = header.line == first.line ? [first.line] : [header.line, first.line]
    throw EspalierError.question(
      "cannot tell whether line \(header.line) is a header",
      [.choose(.headerLine, among: lines.map(String.init)), .set(.hasNoHeader)])
  }

  private func isFull(_ row: Record) -> Bool { row.filledCount * 2 > fullest }

  /// Whether a row has the usual titles, or words or years over columns of numbers.
  private func readsAsHeader(_ row: Record) -> Bool {
    guard row.filledCount >= min(fullest, 2) else { return false }
    let fields = row.cells.prefix(200).filter { $0.count <= 40 }.map(FieldName.init)
    let isUsual =
      fields.contains {
        $0.nameRank > 2 || $0.idRank > 1 || $0.isPath || $0.isDepth || $0.key == "description"
      }
      || fields.count(where: \.isRank) > 1
    // Words over paths, or over codes that have digits, are none of them.
    let standsOut = body.examined.contains { column in
      let below = body[column].values.dropFirst()
      return row[column].hasWord && below.count > 4 && !startsPath(row, column)
        && [{ $0.contains(" > ") }, { $0.contains(where: \.isNumber) }].contains {
          (has: (String) -> Bool) in
          !has(row[column]) && below.count(where: has) * 10 >= below.count * 9
        }
    }
    return isUsual || standsOut && row.filledCount == fullest
      || row.filledCount * 3 > fullest
        && numbered(under: row).contains { column in
          row[column].hasWord && !TreeSource.isPlaceholder(parent: row[column])
            && row[column].first?.isNumber == false
            || row[column] == "#"
            || isYear(row[column]) && !body[column].values.suffix(3).contains(where: isYear)
        }
  }

  /// Whether a row is tied to the rows after it, as a header would not be.
  private func isData(_ row: Record) -> Bool {
    let next = body.rows.first { $0.line > row.line }
    return recurs(row) || fullest == 1 && body.width > 1
      || numbered(under: row).contains { row[$0].first?.isNumber == true }
      || body.examined.contains { column in
        let cell = row[column]
        let isPath = ["/", " > ", ";", "|"].contains { mark in
          cell.contains(mark)
            && body[column].values.count { $0.contains(mark) } * 2 > body.rows.count
        }
        return isPath || startsPath(row, column)
          || !cell.isEmpty && next?.indent(of: column) ?? 0 > row.indent(of: column) + 1
      }
  }

  /// Whether a cell is the first step of a path in a later row.
  private func startsPath(_ row: Record, _ column: Int) -> Bool {
    let cell = row[column]
    return !cell.isEmpty
      && body[column].values.prefix(50).contains { path in
        path.hasPrefix(cell)
          && path.dropFirst(cell.count).first { $0 != " " }.map { !$0.isLetter && !$0.isNumber }
            == true
      }
  }

  /// Whether one of a row's words turns up in a later row: in its column, or in another as a parent.
  private func recurs(_ row: Record) -> Bool {
    let words = Set(row.cells.prefix(200).filter { $0.contains(where: \.isLetter) })
    let later = body.rows.filter { $0.line > row.line && $0.cells != row.cells }
    return words.count { word in later.contains { $0.cells.contains(word) } } * 4
      >= max(words.count, 1)
  }

  /// The columns in which nearly every value below a row starts with a digit.
  private func numbered(under row: Record) -> [Int] {
    body.examined.filter { column in
      let values = body.rows.lazy.filter { $0.line > row.line }.map { $0[column] }.filter {
        !$0.isEmpty
      }
      let numbers = values.count { $0.prefix(2).contains(where: \.isNumber) }
      return numbers > 0 && numbers * 5 >= values.count * 4
    }
  }

  private func isYear(_ text: String) -> Bool { (1900...2100).contains(Int(text) ?? 0) }
}

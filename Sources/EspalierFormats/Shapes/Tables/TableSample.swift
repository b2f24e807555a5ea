import Espalier

/// The header and the first rows of a table, from which its layout is guessed.
struct TableSample {
  struct Record {
    let line: Int
    let cells: [String]
    /// The spaces before each cell's text, or nothing if no cell has any.
    var indents: [Int] = []

    func indent(of column: Int) -> Int { column < indents.count ? indents[column] : 0 }

    subscript(column: Int) -> String { column < cells.count ? cells[column] : "" }

    var filledCount: Int { cells.count { !$0.isEmpty } }
  }

  static let size: Int = Lines.sampleSize

  /// The columns' titles, or empty if there is no header.
  let header: [String]
  let fields: [FieldName]
  let rows: [Record]
  let width: Int

  /// Reads a column's values past the sample too, where the source can.
  private let readColumn: ((Int) -> [String])?

  init(header: [String], rows: [Record], readColumn: ((Int) -> [String])? = nil) {
    self.readColumn = readColumn
    self.header = header
    self.rows = rows
    fields = header.map(FieldName.init)
    width = header.isEmpty ? rows.lazy.map(\.cells.count).max() ?? 0 : header.count
  }

  /// The columns whose values are looked at. Comparing each with each costs their square.
  var examined: Range<Int> { 0..<min(width, 200) }

  static func column(named name: String, in header: [String]) -> Int? {
    let key = FieldName(name).key
    return header.firstIndex(of: name)
      ?? header.firstIndex { !key.isEmpty && FieldName($0).key == key }
  }

  /// The column that an option gives by name, or by number from 1.
  func stated(_ name: String?) throws -> Int? {
    guard let name else { return nil }
    if let column = Self.column(named: name, in: header) { return column }
    if let number = Int(name), number >= 1, number <= width { return number - 1 }
    throw EspalierError(.invalidInput, "there is no field \(quoted(name)); \(columnList)")
  }

  func unsure(_ question: String, option: Remedy.Option) -> EspalierError {
    EspalierError(
      .invalidInput,
      "cannot tell which field holds \(question) (\(columnList))",
      remedies: [
        .choose(option, among: header.isEmpty ? (0..<width).map { String($0 + 1) } : header)
      ])
  }

  var columnList: String {
    guard !header.isEmpty else { return "there are \(width) columns, numbered from 1" }
    return "the fields are " + header.prefix(30).map { quoted($0) }.joined(separator: ", ")
  }

  func values(in column: Int) -> [String] {
    rows.map { $0[column] }.filter { !$0.isEmpty }
  }

  /// A column's values in the whole table, or in the sample if the source can't give more.
  func allValues(in column: Int) -> [String] { readColumn?(column) ?? values(in: column) }

  /// How an option would name a column.
  func reference(to column: Int) -> String {
    let title = column < header.count ? header[column] : ""
    return !title.isEmpty && !title.contains(",") && header.firstIndex(of: title) == column
      ? title : "\(column + 1)"
  }

  func isUnique(_ column: Int) -> Bool {
    Set(rows.lazy.map { ExactText($0[column]) }).count == rows.count
  }

  func holdsNumbers(_ column: Int) -> Bool {
    values(in: column).allSatisfy { Double($0) != nil || TreeSource.isPlaceholder(parent: $0) }
  }

  /// Whether most of its values have two letters together, unlike numbers and codes.
  func holdsWords(_ column: Int) -> Bool {
    let values = values(in: column)
    return values.count { zip($0, $0.dropFirst()).contains { $0.isLetter && $1.isLetter } } * 2
      > values.count
  }

  /// Whether a column holds whole numbers written as `12.0`, and another holds no points at all.
  /// Data frames save a parent column like that, because it has gaps.
  func hasDecimalParents(in parent: Int, forIDsIn id: Int) -> Bool {
    let parents = parents(in: parent)
    return !parents.isEmpty
      && parents.allSatisfy { $0.hasSuffix(".0") && Int($0.dropLast(2)) != nil }
      && !rows.contains { $0[id].contains(".") }
  }

  /// The share of the parents in one column that are ids in another. Nil if no row has a parent.
  func shareOfParents(in parent: Int, foundIn id: Int) -> Double? {
    let suffix = hasDecimalParents(in: parent, forIDsIn: id) ? ".0" : ""
    let ids = Set(rows.lazy.map { ExactText($0[id] + suffix) })
    let parents = parents(in: parent)
    guard !parents.isEmpty else { return nil }
    return Double(parents.count { ids.contains(ExactText($0)) }) / Double(parents.count)
  }

  private func parents(in column: Int) -> [String] {
    values(in: column).filter { $0.utf8.count > 4 || !TreeSource.isPlaceholder(parent: $0) }
  }
}

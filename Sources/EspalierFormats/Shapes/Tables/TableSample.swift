import Espalier

/// The header and the first rows of a table, with the facts about each column.
struct TableSample {
  struct Record {
    let line: Int
    let cells: [String]
    /// The spaces before each cell's text, or nothing if no cell has any.
    var indents: [Int] = []

    func indent(of column: Int) -> Int { column < indents.count ? indents[column] : 0 }

    subscript(column: Int) -> String { column < cells.count ? cells[column] : "" }

    var filledCount: Int { cells.count { !$0.isEmpty } }

    /// Whether it is next to another, and has two of its titles in the same places.
    func repeats(_ other: Record) -> Bool {
      abs(line - other.line) == 1 && zip(cells, other.cells).count { $0 == $1 && $0.hasWord } > 1
    }

    /// The one of its first cells that says "Total", if any does.
    var total: String? { cells.prefix(4).first { $0.withBytes(TotalRows.isTotal) } }
  }

  /// The facts about one column, each of which is worked out when it is first needed.
  final class Column {
    let field: FieldName
    private let index: Int
    private let rows: [Record]

    fileprivate init(_ index: Int, title: String, rows: [Record]) {
      field = FieldName(title)
      self.index = index
      self.rows = rows
    }

    /// Its cells that are not empty.
    lazy var values: [String] = rows.map { $0[index] }.filter { !$0.isEmpty }
    lazy var distinct: Set<String> = Set(values)
    lazy var isUnique: Bool = Set(rows.lazy.map { ExactText($0[self.index]) }).count == rows.count
    lazy var holdsNumbers: Bool = values.allSatisfy {
      Double($0) != nil || TreeSource.isPlaceholder(parent: $0)
    }
    /// Whether most of its values have two letters together, unlike numbers and codes.
    lazy var holdsWords: Bool = values.count(where: \.hasWord) * 2 > values.count
    /// Its values that could be a parent's id, since they are no word for "no parent".
    lazy var parents: [String] = values.filter {
      $0.utf8.count > 4 || !TreeSource.isPlaceholder(parent: $0)
    }

    /// Whether nearly every row has a value.
    var isFull: Bool { values.count * 10 >= rows.count * 9 }
  }

  static let size: Int = Lines.sampleSize

  /// The columns' titles, or empty if there is no header.
  let header: [String]
  let rows: [Record]
  let width: Int
  /// How deep a workbook has grouped the row on each line, or nothing.
  var groups: [Int: Int] = [:]
  /// Whether the row that sums a group up may stand below it.
  var allowsSummariesBelow: Bool = false

  private let columns: [Column]
  /// Reads a column's values past the sample too, where the source can.
  private let readColumn: ((Int) -> [String])?

  init(header: [String], rows: [Record], readColumn: ((Int) -> [String])? = nil) {
    self.readColumn = readColumn
    self.header = header
    self.rows = rows
    width = header.isEmpty ? rows.lazy.map(\.cells.count).max() ?? 0 : header.count
    columns = (0..<width).map { Column($0, title: header.isEmpty ? "" : header[$0], rows: rows) }
  }

  subscript(column: Int) -> Column { columns[column] }

  /// The columns whose values are looked at. Comparing each with each costs their square.
  var examined: Range<Int> { 0..<min(width, 200) }

  func firstColumn(_ test: (FieldName) -> Bool) -> Int? { columns.firstIndex { test($0.field) } }

  /// The column with a title. Another letter case will do, and then other punctuation, unless several titles fit so.
  static func column(named name: String, in header: [String]) -> Int? {
    func only(_ fits: (String) -> Bool) -> Int? {
      Set(header.filter(fits)).count == 1 ? header.firstIndex(where: fits) : nil
    }
    let key = FieldName(name).key
    return header.firstIndex(of: name) ?? only { $0.lowercased() == name.lowercased() }
      ?? only { !key.isEmpty && FieldName($0).key == key }
  }

  /// The column that an option gives by name, or by number from 1.
  func stated(_ name: String?) throws -> Int? {
    guard let name else { return nil }
    if let column = Self.column(named: name, in: header) { return column }
    if let number = Int(name), number >= 1, number <= width { return number - 1 }
    throw EspalierError(.invalidInput, "there is no field \(quoted(name)); \(columnList)")
  }

  /// How an option would name a column.
  func reference(to column: Int) -> String {
    let title = column < header.count ? header[column] : ""
    return !title.isEmpty && !title.contains(",") && header.firstIndex(of: title) == column
      ? title : "\(column + 1)"
  }

  var columnList: String {
    guard !header.isEmpty else { return "there are \(width) columns, numbered from 1" }
    return "the fields are " + header.prefix(30).map { quoted($0) }.joined(separator: ", ")
  }

  /// A column's values in the whole table, or in the sample if the source can't give more.
  func allValues(in column: Int) -> [String] { readColumn?(column) ?? self[column].values }

  /// Whether a column holds whole numbers written as `12.0`, and another holds no points at all.
  /// Data frames save a parent column like that, because it has gaps.
  func hasDecimalParents(in parent: Int, forIDsIn id: Int) -> Bool {
    let parents = self[parent].parents
    return !parents.isEmpty
      && parents.allSatisfy { $0.hasSuffix(".0") && Int($0.dropLast(2)) != nil }
      && !self[id].values.contains { $0.contains(".") }
  }

  /// The share of the parents in one column that are ids in another. Nil if no row has a parent.
  func shareOfParents(in parent: Int, foundIn id: Int) -> Double? {
    let parents = self[parent].parents
    guard !parents.isEmpty else { return nil }
    let cut = hasDecimalParents(in: parent, forIDsIn: id) ? 2 : 0
    let ids = self[id].distinct
    let found = parents.count { ids.contains(cut == 0 ? $0 : String($0.dropLast(cut))) }
    return Double(found) / Double(parents.count)
  }
}

extension String {
  /// Whether it has two letters together.
  var hasWord: Bool { zip(self, dropFirst()).contains { $0.isLetter && $1.isLetter } }
}

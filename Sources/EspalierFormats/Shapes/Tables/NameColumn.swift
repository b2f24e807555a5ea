import Espalier

/// Tells which column of a table holds the names.
struct NameColumn {
  let table: TableSample
  /// The columns that play no other part.
  let candidates: [Int]
  private let layout: TableLayout

  init(table: TableSample, layout: TableLayout) {
    self.table = table
    self.layout = layout
    candidates = layout.dataColumns.map(\.column).filter(table.examined.contains)
  }

  /// A column that is called `name`, `title` or the like.
  var usual: Int? { candidates.filter { rank($0) > 2 }.max { rank($0) < rank($1) } }

  /// The first column that nearly every row has text in, rather words than not.
  var anyText: Int? {
    let full = candidates.filter { isFull($0) && !table.holdsNumbers($0) }
    return full.first(where: couldName) ?? full.first(where: table.holdsWords) ?? full.first
  }

  /// A column that tells apart the rows which share their levels, though the rows of branches leave it blank.
  /// It lies past the last level, whichever way the levels run.
  var underLevels: Int? {
    guard case .levels(let levels) = layout.structure, let last = levels.last, layout.id == nil
    else { return nil }
    let paths = LevelColumns(table: table).paths(levels)
    return candidates.filter { levels[0] > last ? $0 < last : $0 > last }.first { column in
      let items = zip(table.rows, paths).filter { row, _ in
        !row[column].isEmpty || !row[last].isEmpty && candidates.contains { !row[$0].isEmpty }
      }
      guard Set(items.map(\.1)).count < items.count else { return false }
      let sample = TableSample(header: table.header, rows: items.map(\.0))
      return NameColumn(table: sample, layout: layout).couldName(column)
    }
  }

  /// The column of titles for a column of codes. Of titles in several languages or lengths, it is the first.
  func firstTitle(after codes: Int) -> Int? {
    candidates.first { rank($0) == 2 && isFull($0) }
      ?? candidates.first { $0 > codes && couldName($0) }
  }

  /// Finds the names of rows that are known by `codes`, which are ids or paths. Nil if those are the best names.
  func find(beside codes: Int, parent: Int?) throws -> Int? {
    guard !table.header.isEmpty else {
      return candidates.first(where: table.holdsWords)
        ?? candidates.first { table.holdsNumbers(codes) && !table.holdsNumbers($0) && isFull($0) }
    }
    let fields = table.fields
    // Where people report to people, a title is a job's.
    let isStaff =
      parent.map { fields[$0].isSuperior } == true
      || candidates.contains { fields[$0].isPersonalName }
    let others = candidates.filter { !isStaff || !fields[$0].key.hasSuffix("title") }
    if let best = others.filter({ rank($0) > 2 }).max(by: { rank($0) < rank($1) }) {
      return rank(best) > rank(codes) ? best : nil
    }
    if let namesake = others.first(where: {
      fields[$0].isNamed(by: fields[codes]) && table.holdsWords($0)
    }) {
      return namesake
    }
    guard rank(codes) == 0, fields[codes].idRank > 0 || !table.holdsWords(codes) else { return nil }
    let likely = others.filter { rank($0) == 2 && isFull($0) }
    guard likely.count <= 1 else { throw table.unsure("the name", option: .nameColumn) }
    if let only = likely.first { return only }
    let fitting = others.filter(couldName)
    guard fields[codes].idRank == 0 || !table.holdsWords(codes) else {
      return fitting.first { rank($0) > 0 }
    }
    return fitting.first ?? candidates.first { rank($0) > 0 && isFull($0) }
  }

  /// Whether nearly every row has words there, and most have their own.
  func couldName(_ column: Int) -> Bool {
    isFull(column) && table.holdsWords(column)
      && (table.header.isEmpty || !table.fields[column].isSuperior)
      && Set(table.values(in: column)).count * 3 > table.rows.count * 2
  }

  private func isFull(_ column: Int) -> Bool {
    table.values(in: column).count * 10 >= table.rows.count * 9
  }

  private func rank(_ column: Int) -> Int {
    table.header.isEmpty ? 0 : table.fields[column].nameRank
  }
}

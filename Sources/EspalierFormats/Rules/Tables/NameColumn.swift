import Espalier

/// Tells which column of a table holds the names.
struct NameColumn {
  private let table: TableSample
  /// The columns that play no other part.
  let candidates: [Int]

  init(table: TableSample, layout: TableLayout) {
    self.table = table
    candidates = layout.dataColumns.map(\.column).filter(table.examined.contains)
  }

  /// A column that is called `name`, `title` or the like.
  var usual: Int? { usual(among: candidates) }

  /// The first column that nearly every row has text in, rather words than not.
  var anyText: Int? {
    let full = candidates.filter { table[$0].isFull && !table[$0].holdsNumbers }
    let titled = candidates.first {
      table[$0].field.hintsAtName && table[$0].holdsWords
        && table[$0].values.count * 2 > table.rows.count
    }
    return full.first(where: couldName) ?? full.first { table[$0].holdsWords } ?? titled
      ?? full.first
  }

  /// The column of titles for a column of codes. Of titles in several languages or lengths, it is the first.
  func firstTitle(after codes: Int) -> Int? {
    candidates.first { rank($0) == 2 && table[$0].isFull }
      ?? candidates.first { $0 > codes && couldName($0) }
  }

  /// Finds the names of rows that are known by `codes`, which are ids or paths. Nil if those are the best names.
  func find(beside codes: Int?, parent: Int?) -> Int? {
    guard let codes else { return usual ?? candidates.first(where: couldName) }
    guard !table.header.isEmpty else {
      return candidates.first { table[$0].holdsWords }
        ?? candidates.first {
          table[codes].holdsNumbers && !table[$0].holdsNumbers && table[$0].isFull
        }
    }
    // Where people report to people, a title is a job's.
    let isStaff =
      parent.map { table[$0].field.isSuperior } == true
      || candidates.contains { table[$0].field.isPersonalName }
    let others = candidates.filter { !isStaff || !table[$0].field.key.hasSuffix("title") }
    let field = table[codes].field
    if let best = usual(among: others) { return rank(best) > rank(codes) ? best : nil }
    if let namesake = others.first(where: {
      table[$0].field.isNamed(by: field) && table[$0].holdsWords
    }) {
      return namesake
    }
    guard rank(codes) == 0, field.idRank > 0 || !table[codes].holdsWords else { return nil }
    if let likely = others.first(where: { rank($0) == 2 && table[$0].isFull }) { return likely }
    let fitting = others.filter(couldName)
    guard field.idRank == 0 || !table[codes].holdsWords else {
      return fitting.first { rank($0) > 0 }
    }
    return fitting.first ?? candidates.first { rank($0) > 0 && table[$0].isFull }
  }

  /// The columns that may hold the names, best first, or none if that is clear. Unless `isStrict`, it is clear
  /// wherever no two titles suit names equally.
  func rivals(of layout: TableLayout, isStrict: Bool) -> [Int] {
    let isOfPaths = !layout.linksByID && layout.name == nil || layout.pathsLeadToParents
    guard !isOfPaths, let best = layout.name ?? layout.id else { return [] }
    if case .indent = layout.structure { return [] }
    // An export is read back as it is, however few names it has.
    if layout.isOfExport, best == TableLayout.exportedNameColumn { return [] }
    let field = table[best].field
    let others = candidates.filter { column in
      column != best && !table[column].field.hintsAtParent
        && (couldName(column) || table[column].field.hintsAtName && table[column].isFull)
        && !table[column].values.allSatisfy { $0.contains("@") || $0.contains("://") }
    }
    let hinted = others.filter { table[$0].field.hintsAtName }
    let rivals: [Int]
    if isStrict, table[best].distinct.count * 3 < table.rows.count, !layout.hasNamesForIDs {
      // Whatever its title, a column with few values rather names a kind of row.
      rivals = others.filter(couldName)
    } else if rank(best) > 2 || layout.id.map({ field.isNamed(by: table[$0].field) }) == true {
      rivals = []
    } else if rank(best) == 2 {
      rivals = hinted.filter { rank($0) == 2 && !field.startsAs(table[$0].field) }
    } else if !isStrict
      || best == layout.id && layout.hasNamesForIDs && table[best].holdsWords && isWordy(best)
    {
      rivals = []
    } else if best == layout.id {
      rivals = others
    } else {
      // A longer text beside the name describes it.
      rivals = (field.hintsAtName ? hinted : others).filter {
        !field.startsAs(table[$0].field) && length($0) < length(best) * 3 / 2
      }
    }
    guard !rivals.isEmpty else { return [] }
    return Array(([best] + hinted + others.filter { !hinted.contains($0) }).prefix(5))
  }

  /// Whether nearly every row has words there, and most have their own.
  func couldName(_ column: Int) -> Bool {
    table[column].isFull && table[column].holdsWords && !table[column].field.isSuperior
      && table[column].distinct.count * 3 > table.rows.count * 2
  }

  /// Whether its values are names, and not codes with letters in them.
  private func isWordy(_ column: Int) -> Bool {
    table[column].values.count { $0.contains(" ") || !$0.contains(where: \.isNumber) } * 2
      > table.rows.count
  }

  private func length(_ column: Int) -> Int {
    table[column].values.reduce(0) { $0 + $1.utf8.count }
  }

  private func usual(among columns: [Int]) -> Int? {
    columns.filter { rank($0) > 2 }.max { rank($0) < rank($1) }
  }

  private func rank(_ column: Int) -> Int { table[column].field.nameRank }
}

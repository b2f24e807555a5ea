import Espalier

/// Finds the columns of a table that has one for each level.
struct LevelColumns {
  let table: TableSample

  /// Columns that are numbered as levels: `Tier 1`, `Tier 2`, or `Category`, `Subcategory`. Of a
  /// series of codes and one of names, that of names.
  var byNames: [Int]? {
    var series: [String: [(column: Int, number: Int)]] = [:]
    for column in table.fields.indices.prefix(table.examined.count) {
      guard let (name, number) = table.fields[column].level else { continue }
      series[name, default: []].append((column, number))
    }
    let complete: [[Int]] = series.values.compactMap { members in
      let sorted = members.sorted { $0.number < $1.number }
      let columns = sorted.map(\.column)
      guard sorted.count > 1, sorted[0].number <= 1 + min(columnsAbove(columns).count, 1),
        zip(sorted, sorted.dropFirst()).allSatisfy({ $0.number + 1 == $1.number })
      else { return nil }
      return columns
    }
    func rank(_ columns: [Int]) -> (Int, Int, Int) {
      (table.holdsWords(columns[1]) ? 1 : 0, columns.count, -columns[0])
    }
    guard let best = complete.max(by: { rank($0) < rank($1) }) else { return nil }
    return columnsAbove(best) + best
  }

  /// The first adjacent columns of which each divides the one before it. Empty if there is none.
  var byValues: [Int] {
    let all = table.examined.prefix(30).filter { !table.values(in: $0).isEmpty }
    // With one cell in each row, the column is the level.
    if all.count > 1, table.rows.allSatisfy({ $0.filledCount == 1 }) { return all }
    // Columns of codes may stand between those of names. Codes alone are levels only as a staircase.
    let words = chain(among: all.filter(table.holdsWords))
    let any = chain(among: all)
    return any.count > words.count
      && (isStaircase(any) || areRanks(any) || words.isEmpty && !table.holdsNumbers(any[0]))
      ? any : words
  }

  /// The level columns before a series, as `Department` is in `Department, Category, Subcategory`.
  private func columnsAbove(_ series: [Int]) -> [Int] {
    let above: [Int] = (0..<series[0]).reversed().prefix { column in
      guard !series.contains(column) else { return false }
      let values = paths([column]).map { $0[0] }
      let streaks = zip(values, values.dropFirst()).count { $0 != $1 } + 1
      return table.holdsWords(column) && !values.contains("") && streaks < values.count
        && (streaks == Set(values).count || divides([column], by: column + 1))
    }
    return above.reversed()
  }

  func areRanks(_ columns: [Int]) -> Bool {
    !table.header.isEmpty && columns.allSatisfy { table.fields[$0].isRank }
  }

  /// Whether most rows leave the first level blank, for "as above".
  func isStaircase(_ columns: [Int]) -> Bool {
    table.values(in: columns[0]).count * 3 < table.rows.count * 2 + 1
  }

  /// Whether the first level's values keep coming back among its blanks. Those may as well mean "none" as "as above".
  func hasDoubtfulBlanks(_ columns: [Int]) -> Bool {
    let values = table.values(in: columns[0])
    let streaks = zip(values, values.dropFirst()).count { $0 != $1 } + 1
    return streaks > 2 * Set(values).count && !repeating(columns).contains(columns[0])
  }

  /// The columns in which rows repeat the value above at least as often as they start to leave it out. There a
  /// blank can't mean "as above".
  func repeating(_ columns: [Int]) -> Set<Int> {
    Set(
      columns.dropLast().enumerated().filter { level, column in
        var last = ""
        var repeats = 0
        var blanks = 0
        var wasBlank = false
        for row in table.rows {
          let goesDeeper = columns.dropFirst(level + 1).contains { !row[$0].isEmpty }
          if !row[column].isEmpty {
            if goesDeeper, row[column] == last { repeats += 1 }
            last = row[column]
            wasBlank = false
          } else if !wasBlank, goesDeeper, columns.prefix(level).allSatisfy({ row[$0].isEmpty }) {
            blanks += 1
            wasBlank = true
          }
        }
        return repeats > 0 && repeats >= blanks
      }.map(\.element))
  }

  /// Each row's path, with leading blanks filled from the rows above.
  func paths(_ columns: [Int]) -> [[String]] {
    var above = columns.map { _ in "" }
    return table.rows.map { row in
      let cells = columns.map { row[$0] }
      let first = cells.firstIndex { !$0.isEmpty } ?? cells.count
      above = Array(above.prefix(first) + cells.dropFirst(first))
      return above
    }
  }

  private func chain(among candidates: [Int]) -> [Int] {
    for (index, start) in candidates.enumerated().prefix(4)
    where table.rows.count < 3 || !table.isUnique(start) {
      var columns = [start]
      for next in candidates.dropFirst(index + 1) {
        // After two ranks, a third is one too, though some rows may skip it.
        guard (columns.count > 1 && areRanks(columns + [next])) || divides(columns, by: next) else {
          break
        }
        columns.append(next)
      }
      if columns.count > 1 { return columns }
    }
    return []
  }

  private func divides(_ columns: [Int], by next: Int) -> Bool {
    let filled = paths(columns + [next]).filter { $0.last != "" }
    let gaps = filled.count { $0[columns.count - 1].isEmpty }
    guard !filled.isEmpty, gaps * 10 <= filled.count else { return false }
    if areRanks(columns + [next]), isNested(filled) { return true }
    // Numbers are amounts, unless the levels are codes throughout.
    guard !table.holdsNumbers(next) || !table.holdsWords(columns[0]) else { return false }
    let before = Set(paths(columns)).count
    // A column that is nearly unique is not divided by the few rows that repeat in it.
    return (Set(paths(columns + [next])).count - before) * 20 > min(before, filled.count * 10)
      && isNested(filled)
  }

  /// Whether the last steps mostly have one parent each. A few names, such as "Other", may recur.
  private func isNested(_ paths: [[String]]) -> Bool {
    let distinct = Set(paths)
    return Set(distinct.lazy.map(\.last)).count * 10 >= distinct.count * 7
  }
}

import Espalier

/// The rules for a table that has a column for each level.
struct LevelColumns {
  let layouts: LayoutBuilder

  private var table: TableSample { layouts.table }
  private var filled: [Int] { table.examined.prefix(30).filter { !table[$0].values.isEmpty } }

  /// Columns that are numbered as levels: `Tier 1`, `Tier 2`, or `Category`, `Subcategory`. Of a series of codes and
  /// one of names, that of names.
  func numbered() throws -> [Placement] {
    guard let series else { return [] }
    let above = columnsAbove(series)
    // Beside a name, figures that every row has may be its prices or grades at each level.
    let areFigures =
      series.allSatisfy { table[$0].holdsNumbers && table[$0].isFull }
      && (0..<series[0]).contains { table[$0].isUnique && table[$0].holdsWords }
    if areFigures { return try placements(series, .likely) }
    let longer = above + series + columnsBelow(series)
    guard longer != series else { return try placements(series, .stated) }
    return try (placements(longer, .stated) + placements(series, .stated)).map(\.opened)
  }

  var series: [Int]? {
    var series: [String: [(column: Int, number: Int)]] = [:]
    for column in table.examined {
      guard let (name, number) = table[column].field.level else { continue }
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
      (table[columns[1]].holdsWords ? 1 : 0, columns.count, -columns[0])
    }
    return complete.max { rank($0) < rank($1) }
  }

  /// Columns side by side in which a row's last value is at most one further right than that of the row above. A row
  /// has only that value, or it repeats its ancestors too, or its name follows it.
  func staircase() throws -> [Placement] {
    let filled = filled
    for start in filled.indices.prefix(4) {
      for end in filled.indices.dropFirst(start + 1).prefix(12).reversed() {
        let columns = Array(filled[start...end])
        guard let depths = depths(among: columns), Set(depths).count >= columns.count - 1,
          Set(depths).count > 1, zip([-1] + depths, depths).allSatisfy({ $1 <= $0 + 1 })
        else { continue }
        return try placements(columns, .telling)
      }
    }
    return []
  }

  /// The first adjacent columns of which each divides the one before it.
  func dividing() throws -> [Placement] {
    let filled = filled
    // Columns of codes may stand between those of names. Codes alone are levels only where blanks mean "as above".
    let words = chain(among: filled.filter { table[$0].holdsWords })
    let any = table.rows.allSatisfy { $0.filledCount == 1 } ? filled : chain(among: filled)
    let takesCodes =
      any.count > max(words.count, 1)
      && (table[any[0]].values.count * 3 <= table.rows.count * 2 || areRanks(any)
        || words.isEmpty && !table[any[0]].holdsNumbers)
    var columns = takesCodes ? any : words
    // The ranks of living things are levels, however many of them are unknown.
    let ranks = Array(
      filled.drop { !table[$0].field.isTaxonomicRank }.prefix { table[$0].field.isTaxonomicRank })
    if ranks.count > 2, !columns.starts(with: ranks),
      ranks.contains(where: { table[$0].field.key == "phylum" }),
      table[ranks[0]].distinct.count <= table[ranks[2]].distinct.count + 1
    {
      columns = ranks
    }
    guard let top = columns.first else { return [] }
    // A column with one value is no level, but it may name the top of the others.
    if table[top].distinct.count == 1, table[top].isFull, !areRanks(columns) {
      return try columns.count == 2
        ? [] : placements(columns, .likely) + placements(Array(columns.dropFirst()), .likely)
    }
    let isStated =
      areRanks(columns) && top <= 1
      && (columns.allSatisfy { table[$0].field.isTaxonomicRank } || isNested(table.paths(columns)))
    return try placements(columns, isStated ? .stated : .likely)
  }

  /// Columns of words, in any order, of which each has fewer values than the next, and is nearly settled by it.
  func grouping() throws -> [Placement] {
    let columns = filled.filter { table[$0].holdsWords && table[$0].distinct.count > 1 }
    let groups = columns.filter { table[$0].distinct.count * 3 <= table[$0].values.count * 2 }
      .sorted { table[$0].distinct.count < table[$1].distinct.count }
    let leaf =
      columns.first { table[$0].field.nameRank > 2 && !groups.contains($0) }
      ?? columns.first { table[$0].isFull && !groups.contains($0) }
    let chains = groups.indices.map { start in
      groups.dropFirst(start + 1).reduce([groups[start]]) { divides($0, by: $1) ? $0 + [$1] : $0 }
    }.sorted { ($0.count, -$0[0]) > ($1.count, -$1[0]) }
    var found = chains.prefix(2).map { chain in
      Placement(
        .levels(chain + (chain.count == 1 ? [leaf].compactMap { $0 } : [])), .likely,
        name: chain.count == 1 ? nil : leaf)
    }.filter { $0.structure.columns.count > 1 }
    // Names may recur under many parents, as sizes do under every kind of shirt.
    let leading = Array(
      filled.drop { !table[$0].holdsWords }.prefix { table[$0].holdsWords }.prefix(6))
    if leading.count > 1, groups.contains(leading[0]) {
      let count = (2...leading.count).first {
        Set(table.paths(Array(leading.prefix($0)))).count == table.rows.count
      }
      found.insert(
        Placement(.levels(Array(leading.prefix(count ?? leading.count))), .likely),
        at: min(found.count, 1))
    }
    return found
  }

  private func placements(_ columns: [Int], _ basis: Proposal.Basis) throws -> [Placement] {
    try LeafColumn(layouts: layouts).placements(Placement(.levels(columns), basis))
  }

  /// Each row's level in a staircase of these columns, or nil if they are none.
  private func depths(among columns: [Int]) -> [Int]? {
    var depths: [Int] = []
    var path: [String] = []
    let hasNames = table.hasNamesAfterCodes(in: columns)
    for row in table.rows {
      let cells = columns.map { row[$0] }
      guard let last = cells.lastIndex(where: { !$0.isEmpty }) else { return nil }
      let above = Array(cells[..<last])
      guard hasNames || above.allSatisfy(\.isEmpty) || path.starts(with: above) else { return nil }
      path = above + [cells[last]]
      depths.append(hasNames ? last - 1 : last)
    }
    return depths
  }

  /// The level columns before a series, as `Department` is in `Department, Category, Subcategory`.
  private func columnsAbove(_ series: [Int]) -> [Int] {
    var above: [Int] = []
    for column in (0..<series[0]).reversed() where !table[column].values.isEmpty {
      let values = table.paths([column]).map { $0[0] }
      let streaks = zip(values, values.dropFirst()).count { $0 != $1 } + 1
      guard !series.contains(column), table[column].holdsWords, !values.contains(""),
        streaks < values.count,
        streaks == Set(values).count || divides([column], by: above.first ?? series[0])
      else { break }
      above.insert(column, at: 0)
    }
    return above
  }

  /// The columns after a series whose titles end in its name, as `Minor region` does in `Region, Subregion, Minor region`.
  private func columnsBelow(_ series: [Int]) -> [Int] {
    guard let name = table[series[0]].field.level?.series, !name.isEmpty else { return [] }
    let below = table.examined.dropFirst(series[series.count - 1] + 1).prefix {
      !series.contains($0) && table[$0].field.key.hasSuffix(name) && table[$0].holdsWords
    }
    return Array(below)
  }

  private func areRanks(_ columns: [Int]) -> Bool { columns.allSatisfy { table[$0].field.isRank } }

  private func chain(among candidates: [Int]) -> [Int] {
    for (index, start) in candidates.enumerated().prefix(4)
    where table.rows.count < 3 || !table[start].isUnique {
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
    let filled = table.paths(columns + [next]).filter { $0.last != "" }
    let gaps = filled.count { $0[columns.count - 1].isEmpty }
    guard !filled.isEmpty, gaps * 10 <= filled.count else { return false }
    if areRanks(columns + [next]), isNested(filled) { return true }
    // Numbers are amounts, unless the levels are codes throughout.
    guard !table[next].holdsNumbers || !table[columns[0]].holdsWords else { return false }
    let before = Set(table.paths(columns)).count
    // A column that is nearly unique is not divided by the few rows that repeat in it.
    return (Set(table.paths(columns + [next])).count - before) * 20 > min(before, filled.count * 10)
      && isNested(filled)
  }

  /// Whether the last steps mostly have one parent each. A few names, such as "Other", may recur.
  private func isNested(_ paths: [[String]]) -> Bool {
    let distinct = Set(paths)
    return Set(distinct.lazy.map(\.last)).count * 10 >= distinct.count * 7
  }
}

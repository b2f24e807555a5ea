import Espalier

/// Finds the column that names a leaf under each row's path or levels, as `Item` does beside `Category`.
struct LeafColumn {
  let layouts: LayoutBuilder

  private var table: TableSample { layouts.table }

  /// A placement with its leaves, or the ways in which it may have some.
  func placements(_ plain: Placement) throws -> [Placement] {
    let layout = try layouts.layout(plain).layout
    let columns = plain.structure.columns
    let last = columns[columns.count - 1]
    let paths = layouts.paths(plain.structure)
    let repeats = Set(paths).count < paths.count
    guard layouts.options.nameColumn == nil, !layout.namesFollowCodes else { return [plain] }
    if let name = layout.name {
      // Paths that neither list their parents nor end in the names may lead to something else, such as pictures.
      let isForeign =
        columns.count == 1 && !layout.pathsLeadToParents
        && table[last].values.allSatisfy { $0.dropLast(2).suffix(3).contains(".") }
        && zip(paths, table.rows).allSatisfy { $0.last != $1[name] } && table[last].holdsWords
      if isForeign { return [plain.opened] }
      // Where the levels tell the rows apart, a name beside them may be no further level.
      guard layout.pathsLeadToParents, !repeats, columns.count > 1 else { return [plain] }
      let deeper = Placement(.levels(columns + [name]), plain.basis, name: name)
      return [deeper.opened, Placement(plain.structure, plain.basis, name: last).opened]
    }
    let names = NameColumn(table: table, layout: layout)
    guard repeats else {
      let next = last + 1
      guard columns.count > 1, names.candidates.contains(next), names.couldName(next),
        !table[next].field.isRemark,
        table.rows.allSatisfy({ !$0[last].isEmpty })
      else { return [plain] }
      let ways = [
        Placement(.levels(columns + [next]), plain.basis, name: next).opened, plain.opened,
      ]
      return table[next].field.nameRank == 2 ? ways : ways.reversed()
    }
    let isBeyond: (Int) -> Bool = { columns[0] > last ? $0 < last : $0 > last }
    let fitting = names.candidates.filter {
      names.couldName($0) || layout.id == nil && tellsApart($0, under: columns, in: layout)
    }
    let leaves =
      fitting.filter { $0 > last && names.couldName($0) } + fitting.filter(isBeyond) + fitting
    guard let leaf = leaves.first else { return [plain] }
    let placements = [leaf, leaves.first { $0 != leaf }].compactMap { $0 }.map {
      Placement(plain.structure, plain.basis, name: $0)
    }
    let isClear =
      abs(leaf - last) == 1
      || fitting.count == 1 && !names.candidates.contains { table[$0].holdsWords && $0 != leaf }
    return isClear ? [placements[0]] : placements.map(\.opened)
  }

  /// Whether a column tells apart the rows which share their levels, though the rows of branches leave it blank.
  private func tellsApart(_ column: Int, under levels: [Int], in layout: TableLayout) -> Bool {
    guard levels.count > 1, let last = levels.last, table[column].holdsWords else { return false }
    let data = layout.dataColumns.map(\.column)
    let items = zip(table.rows, table.paths(levels)).filter { row, _ in
      !row[column].isEmpty || !row[last].isEmpty && data.contains { !row[$0].isEmpty }
    }
    guard Set(items.map(\.1)).count < items.count else { return false }
    let sample = TableSample(header: table.header, rows: items.map(\.0))
    return column < sample.width && NameColumn(table: sample, layout: layout).couldName(column)
  }
}

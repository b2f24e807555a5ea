import Espalier

/// Decides what a table's columns are, from the options, their names and their values.
struct ColumnChooser {
  let table: TableSample
  let options: ShapeOptions

  private var levels: LevelColumns { LevelColumns(table: table) }

  func layout() throws -> TableLayout {
    if options.isFlat { return try flatLayout() }
    if let layout = try layoutIfClear() { return layout }
    guard isPlainList else { throw noStructure }
    return try flatLayout()
  }

  /// Nil if nothing in the table says where its rows belong.
  func layoutIfClear() throws -> TableLayout? {
    if let stated = try statedStructure() { return try layout(stated) }
    let found = Result { try ParentColumns(table: table, options: options).find() }
    // A column called "Manager" whose values are no row's id is data, if the rows have paths.
    var fits = options.parentColumn != nil
    if case .success(let pair?) = found, pair.fit > 0 || (pair.rank > 3 && table.isUnique(pair.id))
    {
      fits = true
    }
    if !fits {
      let path = pathColumn()
      let namesPath = path.flatMap { table.holdsWords($0.columns[0]) ? $0 : nil }
      if let named = namesPath ?? levels.byNames.map({ .levels($0) }) { return try layout(named) }
      if let numbered = try depthLayout() { return numbered }
      if let codes = path { return try layout(codes) }
    }
    if let pair = try found.get() { return try layout(pair) }
    return try unnamedLevels()
  }

  var noStructure: EspalierError {
    let chain = levels.byValues.map { table.header.isEmpty ? "\($0 + 1)" : table.header[$0] }
    return EspalierError(
      .invalidInput,
      "cannot tell where each row belongs; name the field of parents with `parentColumn`, that of paths "
        + "with `pathColumn`, or one for each level with `levelColumns` "
        + "\(chain.isEmpty ? "A,B,C" : quoted(chain.joined(separator: ","))), or make every row a top node with `isFlat` (\(table.columnList))"
    )
  }

  /// Ids and names alone, unless the ids are codes that extend each other, such as 11 and 111.
  private var isPlainList: Bool {
    guard table.fields.indices.count(where: { !table.values(in: $0).isEmpty }) <= 2,
      let id = table.fields.firstIndex(where: { $0.idRank > 0 }),
      table.fields.indices.contains(where: {
        $0 != id && table.fields[$0].nameRank > 2 && !table.values(in: $0).isEmpty
      })
    else { return false }
    let ids = Set(table.values(in: id))
    let extending = ids.count { id in (1...4).contains { ids.contains(String(id.dropLast($0))) } }
    let numbers = ids.compactMap { UInt32($0).map(Int.init) }
    let areCounted =
      numbers.count == ids.count && (numbers.max() ?? 0) - (numbers.min() ?? 0) < ids.count
    return areCounted || extending * 3 < ids.count
  }

  private func flatLayout() throws -> TableLayout {
    var layout = blankLayout(.flat)
    layout.id = try ownID(in: layout)
    let names = NameColumn(table: table, layout: layout)
    layout.name =
      try table.stated(options.nameColumn) ?? names.usual ?? names.candidates.first(
        where: names.couldName) ?? layout.id
    guard layout.name != nil else { throw table.unsure("the name", option: "`nameColumn`") }
    return layout
  }

  private func statedStructure() throws -> TableLayout.Structure? {
    if let names = options.levelColumns { return .levels(try names.compactMap(table.stated)) }
    guard let column = try table.stated(options.pathColumn) else { return nil }
    let found = evidence(in: column)
    guard let separator = options.pathSeparator ?? found?.syntax.separator,
      options.pathSeparator != nil || found?.isConvincing == true
    else {
      throw EspalierError(
        .invalidInput, "cannot tell what separates the names in a path; give it with `separator`")
    }
    return .path(column: column, syntax: PathSyntax(separator: separator))
  }

  private func evidence(in column: Int) -> PathSyntax.Evidence? {
    PathSyntax.detect(in: table.values(in: column), stated: options.pathSeparator)
  }

  /// Dates and links look like paths too, but don't list their parents.
  private func pathColumn() -> TableLayout.Structure? {
    let found: [(column: Int, evidence: PathSyntax.Evidence)] = table.examined.prefix(30).compactMap
    {
      column in
      guard table.values(in: column).count * 10 >= table.rows.count * 9,
        let evidence = evidence(in: column), evidence.isConvincing
      else { return nil }
      let isNamed =
        table.header.isEmpty
        ? table.width == 2 && evidence.syntax.isUsual && table.holdsWords(column)
        : table.fields[column].isPath
      let isArrow = evidence.syntax.separator.contains(">") && evidence.shared > 0
      return evidence.isClosed || isArrow || (isNamed && evidence.shared > 0)
        ? (column, evidence) : nil
    }
    // Paths of names make a better tree than paths of codes beside them.
    let best = found.first { table.holdsWords($0.column) } ?? found.first
    return best.map { .path(column: $0.column, syntax: $0.evidence.syntax) }
  }

  /// Rows that are sorted by their level never climb back up, and can't be placed by it.
  private func depthLayout() throws -> TableLayout? {
    guard let column = table.fields.firstIndex(where: \.isDepth) else { return nil }
    let depths = table.rows.compactMap { Int16($0[column]).map(Int.init) }
    let steps = zip(depths, depths.dropFirst()).map { $1 - $0 }
    guard depths.count == table.rows.count, depths.first == depths.min(),
      steps.allSatisfy({ $0 <= 1 }), steps.contains(where: { $0 < 0 })
    else { return nil }
    var layout = blankLayout(.depth(column: column))
    layout.id = try ownID(in: layout)
    layout.name =
      try table.stated(options.nameColumn) ?? NameColumn(table: table, layout: layout).find(
        beside: layout.id ?? column, parent: nil) ?? layout.id
    return layout.name == nil ? nil : layout
  }

  /// Columns in unknown words are levels only if no other column of words may be one too.
  private func unnamedLevels() throws -> TableLayout? {
    let chain = levels.byValues
    guard !chain.isEmpty else { return nil }
    let layout = try layout(.levels(chain))
    let isClear =
      levels.isStaircase(chain) || (levels.areRanks(chain) && chain[0] <= 1)
      || (chain.allSatisfy { !table.holdsNumbers($0) }
        && layout.dataColumns.allSatisfy { table.holdsNumbers($0.column) })
    return isClear ? layout : nil
  }

  private func layout(_ pair: ParentColumns.Pair) throws -> TableLayout {
    var layout = blankLayout(
      .parent(
        column: pair.parent,
        hasDecimals: table.hasDecimalParents(in: pair.parent, forIDsIn: pair.id)))
    layout.id = pair.id
    layout.name =
      try table.stated(options.nameColumn)
      ?? NameColumn(table: table, layout: layout).find(beside: pair.id, parent: pair.parent)
    return layout
  }

  private func layout(_ structure: TableLayout.Structure) throws -> TableLayout {
    var layout = blankLayout(structure)
    layout.id = try ownID(in: layout)
    let paths =
      switch structure {
      case .path(let column, let syntax): table.rows.map { syntax.names(in: $0[column]) }
      default: levels.paths(structure.columns).map { $0.filter { !$0.isEmpty } }
      }
    let distinct = Set(paths)
    // Where the branches have rows too, each row is the node at its path.
    let listsBranches =
      distinct.count { distinct.contains(Array($0.dropLast())) } * 2
      > distinct.count { $0.count > 1 }
    let last = structure.columns[structure.columns.count - 1]
    let areCodes = !table.holdsWords(last) && (listsBranches || structure.columns.count == 1)
    let names = NameColumn(table: table, layout: layout)

    layout.name =
      try table.stated(options.nameColumn)
      ?? (areCodes ? names.find(beside: last, parent: nil) : names.usual)
      ?? names.candidates.first { column in
        let isNext =
          column == last + 1 && structure.columns.count > 1 && !table.header.isEmpty
          && table.fields[column].nameRank == 2
        return options.structureColumns.isEmpty && column > last
          && (distinct.count < paths.count || isNext) && names.couldName(column)
      }
    guard let name = layout.name, !structure.columns.contains(name) else { return layout }
    let named = zip(paths, table.rows).map { $0 + [$1[name]] }
    let repeatsName = zip(paths, table.rows).count { $0.last == $1[name] } * 2 > paths.count
    let isCategory =
      structure.columns.count > 1 || layout.title(last).lowercased().contains("categor")
    layout.pathsLeadToParents =
      !repeatsName
      && (Set(named).count > distinct.count
        || (isCategory && !listsBranches && options.nameColumn == nil))
    layout.pathsAreCodes =
      areCodes && !repeatsName && !layout.pathsLeadToParents && !options.ignoresIDs
    return layout
  }

  private func blankLayout(_ structure: TableLayout.Structure) -> TableLayout {
    TableLayout(
      header: table.header, width: table.width, structure: structure,
      expanded: flagColumn(\.isExpanded), selected: flagColumn(\.isSelected))
  }

  private func ownID(in layout: TableLayout) throws -> Int? {
    guard options.idColumn == nil, !options.ignoresIDs else {
      return try table.stated(options.idColumn)
    }
    let candidates = layout.dataColumns.map(\.column).filter { column in
      (table.header.isEmpty
        ? column == 0 && !table.rows.contains { $0[0].contains(" ") }
        : table.fields[column].isOwnID)
        && table.isUnique(column) && table.values(in: column).count == table.rows.count
    }
    return candidates.max { table.fields[$0].idRank < table.fields[$1].idRank }
  }

  private func flagColumn(_ isFlag: (FieldName) -> Bool) -> Int? {
    table.fields.indices.first { column in
      isFlag(table.fields[column])
        && table.rows.count { FieldName.truth($0[column]) == nil } * 2
          <= table.values(in: column).count
    }
  }
}

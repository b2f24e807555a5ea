import Espalier

/// Decides what a table's columns are, from the options, their names and their values.
struct ColumnChooser {
  let table: TableSample
  let options: ShapeOptions

  private var levels: LevelColumns { LevelColumns(table: table) }
  private var nesting: NestingColumns { NestingColumns(table: table, options: options) }

  func layout() throws -> TableLayout {
    if options.isFlat { return try flatLayout() }
    if let layout = try layoutIfClear() { return layout }
    guard isPlainList else { throw nesting.faultOfBounds ?? noStructure }
    return try flatLayout()
  }

  /// The table's layout, or nil if nothing in it says where its rows belong.
  func layoutIfClear() throws -> TableLayout? {
    if let stated = try statedStructure() { return try layout(stated) }
    if let codes = try table.stated(options.codeColumn) { return try layout(codes: codes) }
    if options.leftColumn != nil, options.parentColumn == nil { return try nestedSetLayout() }
    let found = Result { try ParentColumns(table: table, options: options).find() }
    // A column called "Manager" whose values are no row's id is data, if the rows have paths.
    var fits = options.parentColumn != nil
    if case .success(let pair?) = found, pair.fit > 0 || (pair.rank > 3 && table.isUnique(pair.id))
    {
      fits = true
    }
    if !fits {
      let path = pathColumn()
      let namesPath = path.flatMap { isOfWords($0.columns[0]) ? $0 : nil }
      if let named = namesPath ?? levels.byNames.map({ .levels($0) }) { return try layout(named) }
      if let placed = try nestedSetLayout() ?? depthLayout() { return placed }
      if let codes = path { return try layout(codePaths: codes) }
    }
    if let pair = try found.get() { return try layout(pair) }
    if let names = nesting.indented { return try layout(indented: names) }
    if let codes = try nesting.codes(namedSo: true) { return try layout(codes: codes) }
    if let levels = try unnamedLevels() { return levels }
    // Under a name that says nothing, codes must at least have titles of their own.
    let coded = try nesting.codes(namedSo: false).map { try layout(codes: $0) }
    return coded?.name.map { Set(table.values(in: $0)).count * 3 > table.rows.count } == true
      ? coded : nil
  }

  var noStructure: EspalierError {
    EspalierError(
      .invalidInput, "cannot tell where each row belongs (\(table.columnList))",
      remedies: [
        .set(.parentColumn), .set(.pathColumn), .set(.codeColumn),
        .set(.levelColumns, to: levels.byValues.map(table.reference)), .set(.isFlat),
      ])
  }

  /// Whether the table has ids and names alone, and the ids don't extend each other as 11 and 111 do.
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
    guard layout.name != nil else { throw table.unsure("the name", option: .nameColumn) }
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
        .invalidInput, "cannot tell what separates the names in a path",
        remedies: [.set(.separator)])
    }
    return .path(column: column, syntax: PathSyntax(separator: separator))
  }

  private func evidence(in column: Int) -> PathSyntax.Evidence? {
    PathSyntax.detect(
      in: table.rows.filter { !$0[column].isEmpty && !($0[0].hasPrefix("#")) }.map { $0[column] },
      stated: options.pathSeparator)
  }

  /// Finds a column of paths. Dates and links look like paths too, but don't list their parents.
  private func pathColumn() -> TableLayout.Structure? {
    let found: [(column: Int, evidence: PathSyntax.Evidence)] = table.examined.prefix(30).compactMap
    {
      column in
      guard table.values(in: column).count * 10 >= table.rows.count * 9,
        let evidence = evidence(in: column), evidence.isConvincing
      else { return nil }
      let isNamed =
        table.header.isEmpty
        ? evidence.syntax.isUsual
          && table.values(in: column).allSatisfy { $0.contains(where: \.isLetter) || $0 == "." }
          && (table.width == 2
            || table.examined.allSatisfy { $0 == column || table.holdsNumbers($0) })
        : table.fields[column].isPath
      let isArrow = evidence.syntax.separator.contains(">") && evidence.shared > 0
      return evidence.isClosed || isArrow || (evidence.isLineage && !table.holdsNumbers(column))
        || (isNamed && evidence.shared > 0)
        ? (column, evidence) : nil
    }
    // Paths of names make a better tree than paths of codes beside them.
    let best =
      found.first { isOfWords($0.column) } ?? found.first { table.isUnique($0.column) }
      ?? found.first
    return best.map { .path(column: $0.column, syntax: $0.evidence.syntax) }
  }

  /// Whether a column holds words, and not codes such as `see 1.2`.
  private func isOfWords(_ column: Int) -> Bool {
    let values = table.values(in: column)
    let coded = values.count { value in
      value.lastIndex(of: ".").map { Int(value[$0...].dropFirst()) != nil } == true
    }
    return table.holdsWords(column)
      && (coded * 2 <= values.count || !values.allSatisfy { $0.contains(" ") })
  }

  /// The layout by a column of level numbers, if any. Rows sorted by level never climb back up, and get none.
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

  private func nestedSetLayout() throws -> TableLayout? {
    guard let order = try nesting.order() else { return nil }
    var layout = blankLayout(.nestedSet(depth: table.fields.firstIndex(where: \.isDepth)))
    layout.id = try ownID(in: layout)
    layout.order = order
    let names = NameColumn(table: table, layout: layout)
    layout.name =
      try table.stated(options.nameColumn) ?? names.find(
        beside: layout.id ?? order.left, parent: nil) ?? layout.id ?? names.anyText
    guard layout.name != nil else { throw table.unsure("the name", option: .nameColumn) }
    return layout
  }

  private func layout(indented names: Int) throws -> TableLayout {
    var layout = blankLayout(.indent)
    layout.name = names
    layout.id = try table.header.isEmpty ? table.stated(options.idColumn) : ownID(in: layout)
    return layout
  }

  private func layout(codes: Int, boundary: UInt8? = nil) throws -> TableLayout {
    var layout = blankLayout(.codes(boundary: boundary))
    layout.id = codes
    let names = NameColumn(table: table, layout: layout)
    layout.name =
      try table.stated(options.nameColumn) ?? names.usual ?? names.firstTitle(after: codes)
      ?? names.anyText
    return layout
  }

  /// The layout for paths of codes such as `1.2.3`, in which no step stands for a parent that has no row.
  private func layout(codePaths structure: TableLayout.Structure) throws -> TableLayout {
    let layout = try layout(structure)
    guard case .path(let column, let syntax) = structure, syntax.separator == ".",
      layout.pathsAreCodes, layout.id == nil,
      case let codes = Set(table.allValues(in: column)),
      codes.contains(where: { code in
        code.dropLast().lastIndex(of: ".").map {
          !codes.contains(String(code[..<$0])) && !codes.contains(String(code[...$0]))
        } == true
      })
    else { return layout }
    var coded = try self.layout(codes: column, boundary: UInt8(ascii: "."))
    coded.name = layout.name
    return coded
  }

  /// The layout by level columns in unknown words, if no other column of words may be a level too.
  private func unnamedLevels() throws -> TableLayout? {
    let chain = levels.byValues
    guard !chain.isEmpty else { return nil }
    let layout = try layout(.levels(chain))
    let isClear =
      (levels.isStaircase(chain) && !levels.hasDoubtfulBlanks(chain))
      || (levels.areRanks(chain) && chain[0] <= 1)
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
    layout.order = try nesting.order()
    layout.name =
      try table.stated(options.nameColumn)
      ?? NameColumn(table: table, layout: layout).find(beside: pair.id, parent: pair.parent)
    return layout
  }

  private func layout(_ structure: TableLayout.Structure) throws -> TableLayout {
    var layout = blankLayout(structure)
    layout.id = try ownID(in: layout)
    if case .levels(let columns) = structure { layout.skippedWhenBlank = levels.repeating(columns) }
    if let leaves = try leavesUnderLineages(layout) {
      layout.id = options.ignoresIDs ? nil : leaves
      layout.name = leaves
      layout.pathsLeadToParents = true
      return layout
    }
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
      ?? (areCodes
        ? names.find(beside: last, parent: nil)
          ?? (table.rows.allSatisfy { $0[last].first?.isNumber == true } ? names.anyText : nil)
        : names.usual)
      ?? names.candidates.first { column in
        let isNext =
          column == last + 1 && structure.columns.count > 1 && !table.header.isEmpty
          && table.fields[column].nameRank == 2
        return options.structureColumns.isEmpty && column > last
          && (distinct.count < paths.count || isNext) && names.couldName(column)
      } ?? (options.structureColumns.isEmpty ? names.underLevels : nil)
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

  /// The column of distinct ids beside lineages that repeat, if there is one. Each row is then a leaf.
  private func leavesUnderLineages(_ layout: TableLayout) throws -> Int? {
    let columns = layout.structure.columns
    let areRanks =
      columns.count > 1 && columns.allSatisfy { FieldName(layout.title($0)).isTaxonomicRank }
    let isFirstAnID =
      !columns.contains(0) && table.isUnique(0)
      && !table.rows.contains { $0[0].contains(" ") || $0[0].isEmpty }
    guard layout.isOfLineages || areRanks, options.nameColumn == nil,
      NameColumn(table: table, layout: layout).usual == nil,
      let id = layout.id
        ?? (isFirstAnID && (!table.holdsNumbers(0) || table.fields.first?.idRank ?? 1 > 0)
          ? 0 : nil)
    else { return nil }
    let lineages =
      areRanks
      ? table.rows.map { row in columns.map { row[$0] }.joined(separator: ";") }
      : table.allValues(in: columns[0])
    return Set(lineages).count < lineages.count ? id : nil
  }

  private func blankLayout(_ structure: TableLayout.Structure) -> TableLayout {
    TableLayout(
      header: table.header, width: table.width, structure: structure,
      expanded: flagColumn(\.isExpanded), selected: flagColumn(\.isSelected),
      lazy: table.header.firstIndex { $0.lowercased() == FieldName.lazy })
  }

  private func ownID(in layout: TableLayout) throws -> Int? {
    guard options.idColumn == nil, !options.ignoresIDs else {
      return try table.stated(options.idColumn)
    }
    var syntax: PathSyntax?
    if case .path(let column, let found) = layout.structure {
      if table.header.isEmpty, found.areSizes(table.rows.map { ($0[0], $0[column]) }) { return nil }
      syntax = layout.isOfLineages ? found : nil
    }
    let candidates = layout.dataColumns.map(\.column).filter { column in
      // The ids along a lineage are no one node's.
      guard
        syntax.map({ syntax in table.rows.contains { $0[column].contains(syntax.separator) } })
          != true || column == 0
      else { return false }
      return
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

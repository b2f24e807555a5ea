import Espalier

/// Gives the other columns their parts, once it is settled where a table's rows belong. It goes the same way
/// whether a rule or an option has settled that, so that every reading has options.
struct LayoutBuilder {
  let table: TableSample
  let options: SourceReader

  /// What the options say about where the rows belong, or nil if they leave that open.
  func givenPlacements() throws -> [Placement]? {
    if options.parentColumn != nil {
      return try ParentColumns(table: table, options: options).named(resolving: true)
    }
    if let codes = try table.stated(options.codeColumn) {
      return [
        Placement(.codes(parts: options.codeParts.flatMap(CodeParts.init)), .stated, id: codes)
      ]
    }
    return try givenStructure().map { [Placement($0, .stated)] }
  }

  private func givenStructure() throws -> TableLayout.Structure? {
    if options.isFlat { return .flat }
    if let side = options.groupParents {
      return .groups(table.groups, areAboveParents: side == .below)
    }
    if options.leftColumn != nil { return .nestedSet(depth: table.firstColumn(\.isDepth)) }
    if let names = options.levelColumns { return .levels(try names.compactMap(table.stated)) }
    if let column = try table.stated(options.levelNumberColumn) { return .depth(column: column) }
    if let column = try table.stated(options.indentedColumn) { return .indent(column: column) }
    guard let column = try table.stated(options.pathColumn) else { return nil }
    let found = PathColumns(layouts: self).evidence(in: column)
    guard let separator = options.pathSeparator ?? found?.syntax.separator,
      options.pathSeparator != nil || found?.isConvincing == true
    else {
      throw EspalierError(
        .invalidInput, "cannot tell what separates the names in a path",
        remedies: [.set(.separator)])
    }
    return .path(column: column, syntax: PathSyntax(separator: separator))
  }

  /// The options that state a layout. They name the column of names too, unless that would change it.
  func options(stating layout: TableLayout) throws -> SourceReader {
    var stated = options
    let reference = table.reference
    switch layout.structure {
    case .parent(let column, _): stated.parentColumn = reference(column)
    case .levels(let columns): stated.levelColumns = columns.map(reference)
    case .depth(let column): stated.levelNumberColumn = reference(column)
    case .indent(let column): stated.indentedColumn = reference(column)
    case .groups(_, let areAbove): stated.groupParents = areAbove ? .below : .above
    case .flat: stated.isFlat = true
    case .codes(let parts):
      stated.codeColumn = layout.id.map(reference)
      stated.codeParts = parts?.description
    case .nestedSet:
      stated.leftColumn = layout.order.map { reference($0.left) }
      stated.rightColumn = layout.order.map { reference($0.right) }
    case .path(let column, let syntax):
      stated.pathColumn = reference(column)
      stated.separator = syntax.separator == PathSyntax.listSeparator ? nil : syntax.separator
    }
    if stated.codeColumn == nil { stated.idColumn = layout.id.map(reference) }
    var named = stated
    named.nameColumn = layout.name.map(reference)
    guard layout.pathsLeadToParents else { return named }
    let again = try LayoutBuilder(table: table, options: named).layout(
      Placement(layout.structure, .stated))
    return again.layout.pathsLeadToParents ? named : stated
  }

  /// The layout, and if it is not clear which column holds the names, those that may.
  func layout(_ placement: Placement) throws -> (layout: TableLayout, names: [Int]) {
    var layout = TableLayout(
      header: table.header, width: table.width, structure: placement.structure,
      expanded: flagColumn(\.isExpanded), selected: flagColumn(\.isSelected),
      lazy: table.header.firstIndex { $0.lowercased() == FieldName.lazy })
    let given = try table.stated(options.nameColumn) ?? placement.name
    switch placement.structure {
    case .parent, .nestedSet: layout.order = try DepthColumns(layouts: self).order()
    case .indent(let column): layout.name = given ?? column
    default: break
    }
    layout.id = try placement.id ?? ownID(in: layout)
    let names = NameColumn(table: table, layout: layout)
    switch placement.structure {
    case .path, .levels: name(&layout, given: given)
    case .indent: break
    case .parent(let column, _):
      layout.name = given ?? layout.id.flatMap { names.find(beside: $0, parent: column) }
    case .codes:
      layout.name = given ?? names.usual ?? layout.id.flatMap(names.firstTitle) ?? names.anyText
    case .flat:
      layout.name =
        given ?? names.usual ?? names.candidates.first(where: names.couldName) ?? layout.id ?? names
        .anyText ?? 0
    case .depth, .groups, .nestedSet:
      let beside = layout.id ?? layout.order?.left ?? layout.structure.columns.first
      layout.name =
        given ?? names.find(beside: beside, parent: nil) ?? layout.id ?? names.anyText ?? 0
    }
    return (
      layout, given == nil ? names.rivals(of: layout, isStrict: !options.statesStructure) : []
    )
  }

  /// Each row's names, from the top down.
  func paths(_ structure: TableLayout.Structure) -> [[String]] {
    guard case .path(let column, let syntax) = structure else {
      return table.paths(structure.columns).map { $0.filter { !$0.isEmpty } }
    }
    return table.rows.map { syntax.names(in: $0[column]) }
  }

  /// Names the rows of a table of paths or of levels. A row is the node at its path, or a leaf under that.
  private func name(_ layout: inout TableLayout, given: Int?) {
    let columns = layout.structure.columns
    if case .levels = layout.structure {
      layout.skippedWhenBlank = table.repeating(columns)
      layout.namesFollowCodes = given == nil && table.hasNamesAfterCodes(in: columns)
      layout.pathsAreCodes = layout.namesFollowCodes
      if layout.namesFollowCodes { return }
    }
    if given == nil, let leaves = leavesUnderLineages(layout) {
      layout.id = options.ignoresIDs ? nil : leaves
      layout.name = leaves
      layout.pathsLeadToParents = true
      return
    }
    let paths = paths(layout.structure)
    let distinct = Set(paths)
    // Where the branches have rows too, each row is the node at its path.
    let listsBranches =
      distinct.count { distinct.contains(Array($0.dropLast())) } * 2
      > distinct.count { $0.count > 1 }
    let last = columns[columns.count - 1]
    let areCodes = !table[last].holdsWords && (listsBranches || columns.count == 1)
    let areNumbered = table[last].values.allSatisfy { $0.first?.isNumber == true }
    let names = NameColumn(table: table, layout: layout)
    layout.name =
      given
      ?? (areCodes
        ? names.find(beside: last, parent: nil) ?? (areNumbered ? names.anyText : nil)
        : names.usual)
    guard let name = layout.name, !columns.contains(name) else { return }
    let named = zip(paths, table.rows).map { $0 + [$1[name]] }
    let repeatsName = zip(paths, table.rows).count { $0.last == $1[name] } * 2 > paths.count
    let isCategory = columns.count > 1 || layout.title(last).lowercased().contains("categor")
    // A few codes that repeat are a slip, as when a spreadsheet has saved 1.10 as 1.1.
    let hasOwnCodes = areCodes && listsBranches && distinct.count * 5 > paths.count * 4
    layout.pathsLeadToParents =
      !repeatsName && !hasOwnCodes
      && (Set(named).count > distinct.count || isCategory && !listsBranches && given == nil)
    layout.pathsAreCodes =
      areCodes && !repeatsName && !layout.pathsLeadToParents && !options.ignoresIDs
  }

  /// The column of distinct ids beside lineages that repeat, if there is one. Each row is then a leaf.
  private func leavesUnderLineages(_ layout: TableLayout) -> Int? {
    let columns = layout.structure.columns
    let areRanks = columns.count > 1 && columns.allSatisfy { table[$0].field.isTaxonomicRank }
    let isFirstAnID =
      !columns.contains(0) && table[0].isUnique
      && !table.rows.contains { $0[0].contains(" ") || $0[0].isEmpty }
      && (!table[0].holdsNumbers || table.header.isEmpty || table[0].field.idRank > 0)
    guard layout.isOfLineages || areRanks, NameColumn(table: table, layout: layout).usual == nil,
      let id = layout.id ?? (isFirstAnID ? 0 : nil)
    else { return nil }
    let lineages =
      areRanks
      ? table.rows.map { row in columns.map { row[$0] }.joined(separator: ";") }
      : table.allValues(in: columns[0])
    return Set(lineages).count < lineages.count ? id : nil
  }

  /// The column that tells the rows apart, where no other refers to it.
  private func ownID(in layout: TableLayout) throws -> Int? {
    guard options.idColumn == nil, !options.ignoresIDs else {
      return try table.stated(options.idColumn)
    }
    var lineages: PathSyntax?
    switch layout.structure {
    case .indent where table.header.isEmpty: return nil
    case .path(let column, let syntax):
      if table.header.isEmpty, syntax.areSizes(table.rows.map { ($0[0], $0[column]) }) {
        return nil
      }
      lineages = layout.isOfLineages ? syntax : nil
    default: break
    }
    let candidates = layout.dataColumns.map(\.column).filter { column in
      let values = table[column].values
      let isNamedSo =
        table.header.isEmpty
        ? column == 0 && !values.contains { $0.contains(" ") } : table[column].field.isOwnID
      // The ids along a lineage are no one node's.
      let isLineage =
        column > 0
        && lineages.map { syntax in values.contains { $0.contains(syntax.separator) } } == true
      return isNamedSo && !isLineage && table[column].isUnique && values.count == table.rows.count
    }
    return candidates.max { table[$0].field.idRank < table[$1].field.idRank }
  }

  private func flagColumn(_ isFlag: (FieldName) -> Bool) -> Int? {
    (0..<table.width).first { column in
      isFlag(table[column].field)
        && table[column].values.count { FieldName.truth($0) == nil } * 2
          <= table[column].values.count
    }
  }
}

import Espalier

// What a reader's properties say when they are taken together.
extension SourceReader {
  /// The options that each say where a row belongs.
  static let structures: [Remedy.Option] = [
    .parentColumn, .pathColumn, .levelColumns, .levelNumberColumn, .indentedColumn, .groupParents,
    .codeColumn, .leftColumn, .isFlat,
  ]

  /// The columns that the options name as saying where a row belongs.
  var structureColumns: [String] {
    [
      parentColumn, pathColumn, codeColumn, leftColumn, rightColumn, levelNumberColumn,
      indentedColumn,
    ]
    .compactMap { $0 } + (levelColumns ?? [])
  }

  /// The columns that the options name by their titles, and not by their numbers.
  var titles: [String] {
    (structureColumns + [idColumn, nameColumn].compactMap { $0 }).filter { Int($0) == nil }
  }

  var statesStructure: Bool { isFlat || groupParents != nil || !structureColumns.isEmpty }

  var namesColumns: Bool { statesStructure || idColumn != nil || nameColumn != nil }

  var namesKeys: Bool { childrenKeys != nil || wrapperKey != nil }

  var pathSeparator: String? { separator.map { ["\\t", "tab"].contains($0) ? "\t" : $0 } }

  /// The separator, if it could be one between cells.
  var cellSeparators: [UInt8] {
    let bytes = Array(pathSeparator?.utf8 ?? "".utf8)
    return bytes.count == 1 && bytes[0] != UInt8(ascii: "\"") ? bytes : []
  }

  /// Cuts each column's name to its last key: once `fields.name` has led into `fields`, the column is `name`.
  mutating func dropOuterKeys() {
    for column in [
      \Self.idColumn, \.nameColumn, \.parentColumn, \.pathColumn, \.codeColumn, \.leftColumn,
      \.rightColumn, \.levelNumberColumn, \.indentedColumn,
    ] {
      self[keyPath: column] = self[keyPath: column]?.split(separator: ".").last.map(String.init)
    }
  }

  /// Refuses options that no source could satisfy.
  package func checkOptions() throws {
    _ = try encoding.map { try DecodedText(Spool(), encoding: $0).encoding }
    func refuse(if isFound: Bool, _ problem: String, _ remedies: [Remedy] = []) throws {
      if isFound { throw EspalierError(.invalidInput, problem, remedies: remedies) }
    }
    try refuse(
      if: separator.map { $0.isEmpty || $0.utf8.contains(where: \.isLineEnd) } == true,
      "a separator must be some text within a line")
    // Beside a column of parents, a nested set gives the order.
    let structures = Self.structures.filter { $0 != .leftColumn || parentColumn == nil }
    for (rivals, what) in [
      (structures + [.childrenKeys], "where a row belongs"),
      ([.headerLine, .hasNoHeader], "where the header is"),
      ([.usesHeadings, .ignoresHeadings], "what becomes of the headings"),
    ] {
      let clash = given(among: rivals)
      try refuse(
        if: clash.count > 1, "only one option may say \(what)",
        clash.reversed().map { kept in .leaveOut(clash.filter { $0 != kept }) })
    }
    try refuse(if: min(headerLine ?? 1, firstLine ?? 1) < 1, "lines are counted from 1")
    try refuse(
      if: codeParts != nil && codeColumn == nil, "only a column of codes has parts",
      [.set(.codeColumn), .leaveOut([.codeParts])])
    try refuse(
      if: codeParts.map { CodeParts($0) == nil } == true,
      "the parts of a code are their lengths, as in 2,2,2, or the one mark between them")
    try refuse(
      if: (leftColumn == nil) != (rightColumn == nil), "a nested set needs both of its bounds",
      [.set(leftColumn == nil ? .leftColumn : .rightColumn)])
    try refuse(
      if: codeColumn != nil && (idColumn != nil || ignoresIDs),
      "with a column of codes, the codes are the ids",
      [.leaveOut(given(among: [.idColumn, .ignoresIDs])), .leaveOut([.codeColumn])])
    try refuse(
      if: [levelColumns, childrenKeys, recordTags].contains([]),
      "a list of columns or keys is empty")
    try refuse(
      if: Set(levelColumns ?? []).count < levelColumns?.count ?? 0,
      "the list of levels names a column twice", [.set(.levelColumns)])
    try refuse(
      if: ignoresIDs && (idColumn ?? parentColumn) != nil,
      "ids that are made from names go with no column of ids or of parents",
      [.leaveOut([.ignoresIDs]), .leaveOut(given(among: [.idColumn, .parentColumn]))])
  }

  /// Refuses an option that the format has no use for, which shows that the source is not what was thought.
  func checkApplies(to format: SourceFormat) throws {
    let documents: [SourceFormat] = [.json, .jsonLines, .propertyList, .yaml]
    let sheets: [SourceFormat] = [.csv, .tsv, .workbook]
    let tables = documents + sheets + [.xml]
    let uses: [(title: String, options: [Remedy.Option], formats: [SourceFormat])] = [
      ("a column of ids or of names", [.idColumn, .nameColumn], tables + [.opml]),
      ("groups of rows", [.groupParents], [.workbook]),
      ("an option that says where a row belongs", Self.structures, tables),
      ("an option about rows of totals", [.totals], tables),
      ("an option about repeated rows", [.repeats], tables + [.paths]),
      ("the tags of elements", [.recordTags, .fieldTag], [.xml]),
      ("a first line", [.firstLine], [.indentedText]),
      (
        "the name of a key that holds nodes", [.childrenKeys, .wrapperKey],
        documents + (wrapperKey == nil ? [.xml] : [])
      ),
      ("a sheet's name", [.sheetName], [.workbook]),
      ("being told about its header", [.hasNoHeader, .headerLine], sheets),
      ("a separator", [.separator], tables + [.paths]),
      ("making nodes of headings", [.usesHeadings], [.markdown, .indentedText, .org]),
      ("leaving headings out", [.ignoresHeadings], [.markdown, .indentedText]),
    ]
    for use in uses where !use.formats.contains(format) {
      guard case let strays = given(among: use.options), !strays.isEmpty else { continue }
      throw EspalierError(
        .invalidInput, "its format is \(format), which has no use for \(use.title)",
        remedies: [.leaveOut(strays), .set(.format)])
    }
  }

  /// Those of some options that are given.
  private func given(among options: [Remedy.Option]) -> [Remedy.Option] {
    let given = Set(given.map(\.setting.option))
    return options.filter(given.contains)
  }
}

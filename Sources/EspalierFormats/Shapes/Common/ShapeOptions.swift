import Espalier

/// What the caller has said about a source. `SourceReader` describes the members.
struct ShapeOptions {
  var format: SourceFormat?
  var encoding: String?
  var separator: String?
  var idColumn: String?
  var parentColumn: String?
  var nameColumn: String?
  var pathColumn: String?
  var levelColumns: [String]?
  var isFlat: Bool = false
  var childrenKeys: [String]?
  var wrapperKey: String?
  var ignoresIDs: Bool = false
  var usesHeadings: Bool = false
  var sheetName: String?
  var codeColumn: String?
  var leftColumn: String?
  var rightColumn: String?
  var hasNoHeader: Bool = false

  /// The columns that the options name as saying where a row belongs.
  var structureColumns: [String] {
    [parentColumn, pathColumn, codeColumn, leftColumn, rightColumn].compactMap { $0 }
      + (levelColumns ?? [])
  }

  var statesStructure: Bool { isFlat || !structureColumns.isEmpty }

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
      \.rightColumn,
    ] {
      self[keyPath: column] = self[keyPath: column]?.split(separator: ".").last.map(String.init)
    }
  }

  /// Refuses options that no source could satisfy.
  func check() throws {
    _ = try encoding.map { try DecodedText(Spool(), encoding: $0).encoding }
    func refuse(if isFound: Bool, _ problem: String, _ remedies: [Remedy] = []) throws {
      if isFound { throw EspalierError(.invalidInput, problem, remedies: remedies) }
    }
    try refuse(
      if: separator.map { $0.isEmpty || $0.utf8.contains(where: \.isLineEnd) } == true,
      "a separator must be some text within a line")
    let structures = given(
      among: [parentColumn == nil ? .leftColumn : .parentColumn]
        + [.pathColumn, .levelColumns, .codeColumn, .childrenKeys, .isFlat])
    try refuse(
      if: structures.count > 1, "only one option may say where a row belongs",
      structures.reversed().map { kept in .leaveOut(structures.filter { $0 != kept }) })
    try refuse(
      if: (leftColumn == nil) != (rightColumn == nil), "a nested set needs both of its bounds",
      [.set(leftColumn == nil ? .leftColumn : .rightColumn)])
    try refuse(
      if: codeColumn != nil && (idColumn != nil || ignoresIDs),
      "with a column of codes, the codes are the ids",
      [.leaveOut(given(among: [.idColumn, .ignoresIDs])), .leaveOut([.codeColumn])])
    try refuse(
      if: levelColumns?.isEmpty == true || childrenKeys?.isEmpty == true,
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
      (
        "an option that says where a row belongs",
        [.parentColumn, .pathColumn, .levelColumns, .codeColumn, .leftColumn, .isFlat], tables
      ),
      (
        "the name of a key that holds nodes", [.childrenKeys, .wrapperKey],
        documents + (wrapperKey == nil ? [.xml] : [])
      ),
      ("a sheet's name", [.sheetName], [.workbook]),
      ("being told that it has no header", [.hasNoHeader], sheets),
      ("a separator", [.separator], tables + [.paths]),
      ("making nodes of headings", [.usesHeadings], [.markdown, .org]),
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
    let texts: [Remedy.Option: String?] = [
      .separator: separator, .idColumn: idColumn, .parentColumn: parentColumn,
      .nameColumn: nameColumn, .pathColumn: pathColumn, .wrapperKey: wrapperKey,
      .sheetName: sheetName, .codeColumn: codeColumn, .leftColumn: leftColumn,
    ]
    let others: [Remedy.Option: Bool] = [
      .levelColumns: levelColumns != nil, .childrenKeys: childrenKeys != nil, .isFlat: isFlat,
      .ignoresIDs: ignoresIDs, .usesHeadings: usesHeadings, .hasNoHeader: hasNoHeader,
    ]
    return options.filter { others[$0] ?? (texts[$0, default: nil] != nil) }
  }
}

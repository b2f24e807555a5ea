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

  /// Once `fields.name` has led into `fields`, the column is `name`.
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
    let structures = [
      parentColumn != nil, pathColumn != nil, levelColumns != nil, childrenKeys != nil, isFlat,
      codeColumn != nil, leftColumn != nil && parentColumn == nil,
    ].count { $0 }
    let problems: [(isFound: Bool, problem: String)] = [
      (
        separator.map { $0.isEmpty || $0.utf8.contains(where: \.isLineEnd) } == true,
        "a separator must be some text within a line"
      ),
      (
        structures > 1,
        "give only one of `parentColumn`, `pathColumn`, `levelColumns`, `codeColumn`, `leftColumn`, `childrenKeys` and `isFlat`"
      ),
      ((leftColumn == nil) != (rightColumn == nil), "give both `leftColumn` and `rightColumn`"),
      (
        codeColumn != nil && (idColumn != nil || ignoresIDs),
        "with `codeColumn`, the codes are the ids"
      ),
      (
        levelColumns?.isEmpty == true || childrenKeys?.isEmpty == true,
        "a list of columns or keys is empty"
      ),
      (
        Set(levelColumns ?? []).count < levelColumns?.count ?? 0,
        "`levelColumns` names a column twice"
      ),
      (
        ignoresIDs && (idColumn ?? parentColumn) != nil,
        "`ignoresIDs` goes with neither `idColumn` nor `parentColumn`"
      ),
    ]
    if let problem = problems.first(where: \.isFound)?.problem {
      throw EspalierError(.invalidInput, problem)
    }
  }

  /// An option that would be passed over in silence shows that the source is not what was thought.
  func checkApplies(to format: SourceFormat) throws {
    let documents: [SourceFormat] = [.json, .jsonLines, .propertyList, .yaml]
    let sheets: [SourceFormat] = [.csv, .tsv, .workbook]
    let tables = documents + sheets + [.xml]
    let given: [(option: String, isGiven: Bool, formats: [SourceFormat])] = [
      ("`idColumn` or `nameColumn`", (idColumn ?? nameColumn) != nil, tables + [.opml]),
      (
        "`parentColumn`, `pathColumn`, `levelColumns`, `codeColumn`, `leftColumn` or `isFlat`",
        statesStructure, tables
      ),
      ("`childrenKeys` or `wrapperKey`", namesKeys, documents + (wrapperKey == nil ? [.xml] : [])),
      ("`sheetName`", sheetName != nil, [.workbook]), ("`hasNoHeader`", hasNoHeader, sheets),
      ("`separator`", separator != nil, tables + [.paths]),
      ("`usesHeadings`", usesHeadings, [.markdown, .org]),
    ]
    guard let stray = given.first(where: { $0.isGiven && !$0.formats.contains(format) })?.option
    else { return }
    throw EspalierError(
      .invalidInput,
      "its format is \(format), which has no use for \(stray); leave that out, or name another `format`"
    )
  }
}

import Espalier
import EspalierCommandLine
import EspalierFormats
import EspalierReaders

extension Option {
  fileprivate static let format: Option = Option(
    name: "format", value: "F", offering: .words(SourceFormat.allCases.map(\.description)),
    help: "One of " + SourceFormat.allCases.map(\.description).joined(separator: ", "))
  fileprivate static let encoding: Option = Option(
    name: "encoding", value: "E", help: "Such as windows-1252, GB18030 or Shift-JIS")
  fileprivate static let separator: Option = Option(
    name: "separator", value: "S", help: "What separates the names in a path, or else the cells")
  fileprivate static let idColumn: Option = Option(
    name: "id", value: "COL", help: "The column or key of ids")
  fileprivate static let parentColumn: Option = Option(
    name: "parent", value: "COL", help: "The column or key of parents' ids")
  fileprivate static let nameColumn: Option = Option(
    name: "name", value: "COL", help: "The column or key of names")
  fileprivate static let pathColumn: Option = Option(
    name: "path", value: "COL", help: "The column or key of paths, such as A > B")
  fileprivate static let levels: Option = Option(
    name: "levels", value: "COL,...", help: "A column for each level, from the top down")
  fileprivate static let flat: Option = Option(
    name: "flat", help: "Make every row of a table a top node")
  fileprivate static let childrenKeys: Option = Option(
    name: "children", value: "KEY,...", help: "The keys that hold a record's children")
  fileprivate static let wrapperKey: Option = Option(
    name: "at", value: "KEY", help: "The member of a wrapper to read, such as data.items")
  fileprivate static let pathIDs: Option = Option(
    name: "path-ids", help: "Make ids from the names, and not from the source's ids")
  fileprivate static let headings: Option = Option(
    name: "headings", help: "Make nodes of Markdown's headings too")
  fileprivate static let orphans: Option = Option(
    name: "orphans", value: "top|parents", offering: .words(["top", "parents"]),
    help: "Make a row whose parent is missing a top node, or add that parent")
  fileprivate static let sheet: Option = Option(
    name: "sheet", value: "NAME", help: "The sheet of a workbook")
  fileprivate static let codes: Option = Option(
    name: "codes", value: "COL", help: "The column of codes that start with their parent's: 11, 111"
  )
  fileprivate static let left: Option = Option(
    name: "left", value: "COL", help: "The column of a nested set's left bounds")
  fileprivate static let right: Option = Option(
    name: "right", value: "COL", help: "The column of a nested set's right bounds")
  fileprivate static let noHeader: Option = Option(
    name: "no-header", help: "A table's first row is data")

  /// The options that say how a source is read.
  static let ofReader: [Option] = [
    .format, .encoding, .sheet, .separator, .noHeader, .idColumn, .parentColumn, .nameColumn,
    .pathColumn, .levels, .codes, .left, .right,
    .flat, .childrenKeys, .wrapperKey, .pathIDs, .headings, .orphans,
  ]
}

extension SourceReader {
  private static var texts: [(Option, WritableKeyPath<SourceReader, String?>)] {
    [
      (.encoding, \.encoding), (.sheet, \.sheetName), (.wrapperKey, \.wrapperKey),
      (.idColumn, \.idColumn), (.parentColumn, \.parentColumn), (.pathColumn, \.pathColumn),
      (.separator, \.separator), (.codes, \.codeColumn), (.left, \.leftColumn),
      (.right, \.rightColumn), (.nameColumn, \.nameColumn),
    ]
  }
  private static var lists: [(Option, WritableKeyPath<SourceReader, [String]?>)] {
    [(.levels, \.levelColumns), (.childrenKeys, \.childrenKeys)]
  }
  private static var switches: [(Option, WritableKeyPath<SourceReader, Bool>)] {
    [
      (.noHeader, \.hasNoHeader), (.flat, \.isFlat), (.pathIDs, \.ignoresIDs),
      (.headings, \.usesHeadings),
    ]
  }

  init(_ arguments: Arguments) throws {
    self = .withLibraries()
    format = try arguments.choice(.format, of: SourceFormat.allCases)
    for (option, field) in Self.texts { self[keyPath: field] = arguments.value(option) }
    for (option, field) in Self.lists { self[keyPath: field] = arguments.list(option) }
    for (option, field) in Self.switches { self[keyPath: field] = arguments.has(option) }
    orphans =
      try arguments.choice(.orphans, of: ["top", "parents"]).map {
        $0 == "top" ? .adopt : .addParents
      } ?? .refuse
    do { try checkOptions() } catch { throw arguments.misuse(Advice.message(for: error)) }
  }

  /// The words of a command line that make this reader.
  var arguments: [String] {
    let values =
      [(.format, format?.description)] + Self.texts.map { ($0, self[keyPath: $1]) }
      + Self.lists.map { ($0, self[keyPath: $1]?.joined(separator: ",")) }
      + [(.orphans, orphans == .refuse ? nil : orphans == .adopt ? "top" : "parents")]
    return values.flatMap { option, value in
      value.map { ["--\(option.name)", $0 == "\t" ? "tab" : $0] } ?? []
    }
      + Self.switches.filter { self[keyPath: $1] }.map { "--\($0.0.name)" }
  }
}

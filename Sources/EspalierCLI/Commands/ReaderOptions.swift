import Espalier
import EspalierCommandLine
import EspalierFormats
import EspalierReaders

extension Option {
  static let guess: Option = Option(
    name: "guess", help: "Where the source can be read in several ways, take the likeliest")

  /// The options that say how a source is read.
  static let ofReader: [Option] = SourceReader.settings.map(Option.init) + [.guess]

  fileprivate init(_ setting: SourceReader.Setting) {
    let words = Self.words(for: setting.option)
    let (value, help) = Self.help(for: setting.option)
    self.init(
      name: setting.name, value: value, offering: words.isEmpty ? .nothing : .words(words),
      help: help)
  }

  /// The values that an option takes, if it takes only some.
  fileprivate static func words(for option: Remedy.Option) -> [String] {
    switch option {
    case .format: SourceFormat.allCases.map(\.description)
    case .orphans: ["top", "parents"]
    case .groupParents: SourceReader.GroupSide.allCases.map(\.rawValue)
    case .totals: SourceReader.TotalsPolicy.allCases.map(\.rawValue)
    case .repeats: SourceReader.RepeatsPolicy.allCases.map(\.rawValue)
    default: []
    }
  }

  private static func help(for option: Remedy.Option) -> (value: String?, help: String) {
    switch option {
    case .format: ("F", "One of " + words(for: option).joined(separator: ", "))
    case .encoding: ("E", "That of text which is not UTF-8, such as windows-1252")
    case .sheetName: ("NAME", "The sheet of a workbook")
    case .headerLine: ("LINE", "The line of a table's header")
    case .hasNoHeader: (nil, "A table's first row is data")
    case .firstLine: ("LINE", "The line on which indented text starts, under its titles")
    case .separator: ("S", "What separates the names in a path, or else the cells")
    case .idColumn: ("COL", "The column or key of ids")
    case .nameColumn: ("COL", "The column or key of names")
    case .ignoresIDs: (nil, "Make ids from the names, and not from the source's ids")
    case .parentColumn: ("COL", "The column or key of parents' ids")
    case .pathColumn: ("COL", "The column or key of paths, such as A > B")
    case .levelColumns: ("COL,...", "A column for each level, from the top down")
    case .levelNumberColumn: ("COL", "The column with the number of each row's level")
    case .indentedColumn: ("COL", "The column of names that are indented under their parents")
    case .groupParents:
      ("above|below", "Put each group of a sheet's rows under the row above it, or below")
    case .codeColumn: ("COL", "The column of codes that start with their parent's: 11, 111")
    case .codeParts: ("N,...", "The lengths of a padded code's levels, or the mark between them")
    case .leftColumn: ("COL", "The column of a nested set's left bounds")
    case .rightColumn: ("COL", "The column of a nested set's right bounds")
    case .isFlat: (nil, "Make every row of a table a top node")
    case .childrenKeys: ("KEY,...", "The keys that hold a record's children")
    case .wrapperKey: ("KEY", "The member of a wrapper to read, such as data.items, or . for all")
    case .recordTags: ("TAG,...", "The XML elements that are nodes, or * for any")
    case .fieldTag: ("TAG", "The XML elements that are fields, each with a name")
    case .usesHeadings: (nil, "Make nodes of the headings too, such as # Fruit")
    case .ignoresHeadings: (nil, "Leave the headings out")
    case .orphans:
      ("top|parents", "Make a row whose parent is missing a top node, or add that parent")
    case .totals: ("skip|keep", "Leave rows of totals out, or make nodes of them")
    case .repeats:
      ("keep|merge", "Make a node of each row that repeats a path or an id, or of the first")
    case .root, .maxDepth, .part: (nil, "")
    }
  }
}

extension SourceReader {
  /// The reader that a command line asks for, by those of its options that are about reading.
  init(_ arguments: Arguments, reading options: [Option] = Option.ofReader) throws {
    self = .withLibraries()
    guesses = arguments.has(.guess)
    for (setting, option) in zip(Self.settings, Option.ofReader)
    where arguments.has(option) && options.contains(where: { $0.name == option.name }) {
      let words = Option.words(for: setting.option)
      let values: [String]? =
        switch setting.option {
        case .levelColumns, .childrenKeys, .recordTags: arguments.list(option)
        case .headerLine, .firstLine: try arguments.number(option, atLeast: 1).map { [String($0)] }
        default:
          try (words.isEmpty ? arguments.value(option) : arguments.choice(option, of: words)).map {
            [$0]
          }
        }
      self = self.setting(setting.option, to: values ?? [])
    }
    do { try checkOptions() } catch { throw arguments.misuse(Advice.message(for: error)) }
  }

  /// The words of a command line that make this reader.
  var arguments: [String] {
    given.flatMap { setting, values in
      ["--\(setting.name)"]
        + (values.isEmpty ? [] : [values == ["\t"] ? "tab" : values.joined(separator: ",")])
    }
  }
}

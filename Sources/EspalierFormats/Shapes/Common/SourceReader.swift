import Espalier

/// Reads a hierarchy from a file or a folder. The product `EspalierReaders` adds more formats.
///
/// Its properties say how a source is to be read. What they leave open, it takes from the source, if that states or
/// proves it. Otherwise it refuses, and ``candidates(path:progress:)`` has the ways to read the source.
///
/// A source of over 16 MiB passes through nameless files in the temporary folder, if there is room there.
///
/// A column is a table's column, by name or by number from 1, or a record's key.
public struct SourceReader: Sendable {
  /// What becomes of a node whose parent is missing. Later versions may add policies.
  public struct OrphanPolicy: Hashable, Sendable {
    let name: String

    /// Refuses the source.
    public static let refuse: OrphanPolicy = OrphanPolicy(name: "refuse")
    /// Makes the node a top node.
    public static let adopt: OrphanPolicy = OrphanPolicy(name: "top")
    /// Adds its parent as a top node, as a list of parent and child pairs needs.
    public static let addParents: OrphanPolicy = OrphanPolicy(name: "parents")
  }

  /// What becomes of a table's rows of totals, and of the notes under it.
  public enum TotalsPolicy: String, CaseIterable, Sendable {
    /// Leaves them out.
    case skip
    /// Makes nodes of them.
    case keep
  }

  /// What becomes of rows that repeat a path, an id or a code, and hold more than that.
  public enum RepeatsPolicy: String, CaseIterable, Sendable {
    /// Makes a node of each. Their ids are made from their parents and their names.
    case keep
    /// Makes a node of the first, and leaves the others out.
    case merge
  }

  /// A side of a group of rows in a workbook.
  public enum GroupSide: String, CaseIterable, Sendable {
    /// The row before the group.
    case above
    /// The row after the group, where a spreadsheet puts its subtotal.
    case below
  }

  /// The source's format.
  public var format: SourceFormat?
  /// The text's encoding, by any name that `iconv` knows. Text that is not UTF-8, and doesn't say what it is, needs it.
  public var encoding: String?
  /// The sheet of a workbook.
  public var sheetName: String?
  /// What separates the names in a path, or else a table's cells.
  public var separator: String?
  /// The line of a table's header, from 1. What stands above it is left out.
  public var headerLine: Int?
  /// Whether a table's first row is data.
  public var hasNoHeader: Bool = false
  /// The line on which indented text starts, from 1. What stands above it is left out.
  public var firstLine: Int?

  /// The column of ids.
  public var idColumn: String?
  /// The column of names.
  public var nameColumn: String?
  /// Whether to make ids from the paths of names, where a nested source's own ids repeat.
  public var ignoresIDs: Bool = false

  /// The column of parents' ids.
  public var parentColumn: String?
  /// The column of paths.
  public var pathColumn: String?
  /// The columns that each name one level, from the top down.
  public var levelColumns: [String]?
  /// The column with the number of each row's level. A row is under the nearest above it that has a lower number.
  public var levelNumberColumn: String?
  /// The column of names that are indented under their parents.
  public var indentedColumn: String?
  /// Where the parent of each group stands, for a sheet whose rows nest as they are grouped.
  public var groupParents: GroupSide?
  /// The column of codes, each of which is under the longest other code that starts it.
  public var codeColumn: String?
  /// How a code is cut into levels: by their lengths, as in `2,2,2`, or at a mark, such as `.`. Levels of zeros at
  /// its end are then padding, so `110000` is over `110100`.
  public var codeParts: String?
  /// The column of a nested set's left bounds.
  public var leftColumn: String?
  /// The column of a nested set's right bounds.
  public var rightColumn: String?
  /// Whether every row of a table is a top node.
  public var isFlat: Bool = false

  /// The keys under which nested records hold their children.
  public var childrenKeys: [String]?
  /// The member of a wrapping object that holds the nodes. Dots lead further in, as in `data.items`, and a dot alone
  /// is the whole document.
  public var wrapperKey: String?
  /// The tags of the XML elements that are nodes. With `*`, any element may be one.
  public var recordTags: [String]?
  /// The tag of the XML elements that are fields, as in `<field name="size">5</field>`.
  public var fieldTag: String?
  /// Whether the headings of Markdown or of indented text become nodes.
  public var usesHeadings: Bool = false
  /// Whether those headings are left out.
  public var ignoresHeadings: Bool = false

  /// What becomes of a node whose parent is missing. The default is ``OrphanPolicy/refuse``.
  public var orphans: OrphanPolicy = .refuse
  /// What becomes of rows of totals. While it is nil, a source that has any can be read in two ways.
  public var totals: TotalsPolicy?
  /// What becomes of repeated rows. While it is nil, a source that has any can be read in two ways.
  public var repeats: RepeatsPolicy?

  /// Whether a source that can be read in several ways is read in the likeliest, and not refused.
  public var guesses: Bool = false
  /// Whether a well-formed source without nodes, such as `[]`, is read. It empties whatever it replaces.
  public var allowsEmpty: Bool = false

  package var libraries: (any SyntaxLibraries)?

  /// A reader that is told nothing about the source.
  public init() {}
}

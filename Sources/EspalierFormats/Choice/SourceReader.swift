import Espalier

/// Reads a hierarchy from a file or a folder. What is left nil, it finds out from the evidence in the
/// source; where that is not clear, it refuses. The product `EspalierReaders` adds more formats.
///
/// A source of over 16 MiB passes through nameless files in the temporary folder, if there is room there.
///
/// A column is a table's column, by name or by number from 1, or a record's key.
public struct SourceReader: Sendable {
  /// A source, and how it was understood.
  public struct Reading: Sendable {
    /// The checked nodes.
    public let source: TreeSource
    /// The encoding, format and columns that were chosen, and what was skipped, for people to verify.
    public let summary: String
    /// What would read the source in the other ways that the summary hints at, as with its headings.
    public let remedies: [Remedy]
    /// A reader that states what was found out, and so reads this source in the same way. It names a
    /// table's columns only if `settlesColumns` was set.
    package let reader: SourceReader

    /// The tree's top nodes, its depth and one of its paths, at which a misreading shows.
    package var shape: String {
      let figures = source.statistics
      guard figures.nodeCount > 0 else { return "no nodes" }
      let tops =
        source.topNodes(3).map { quoted($0.name) }.joined(separator: ", ")
        + (figures.topNodeCount > 3 ? ", …" : "")
      let path = source.deepestPath.map { quoted($0) }
      let steps = path.count > 7 ? path.prefix(3) + ["…"] + path.suffix(3) : path[...]
      return
        "\(counted(figures.nodeCount, "node")), with \(counted(figures.topNodeCount, "top node")) (\(tops)) and a depth of \(figures.depth)"
        + (path.count > 1 ? ", such as " + steps.joined(separator: " > ") : "")
    }
  }

  /// What becomes of a node whose parent is missing. Later versions may add policies.
  public struct OrphanPolicy: Hashable, Sendable {
    private let name: String

    /// Refuses the source.
    public static let refuse: OrphanPolicy = OrphanPolicy(name: "refuse")
    /// Makes the node a top node.
    public static let adopt: OrphanPolicy = OrphanPolicy(name: "adopt")
    /// Adds its parent as a top node, as a list of parent and child pairs needs.
    public static let addParents: OrphanPolicy = OrphanPolicy(name: "addParents")
  }

  /// The source's format.
  public var format: SourceFormat?
  /// The text's encoding, by any name that `iconv` knows.
  public var encoding: String?
  /// What separates the names in a path, or else a table's cells.
  public var separator: String?
  /// The column of ids.
  public var idColumn: String?
  /// The column of parents' ids.
  public var parentColumn: String?
  /// The column of names.
  public var nameColumn: String?
  /// The column of paths.
  public var pathColumn: String?
  /// The columns that each name one level, from the top down.
  public var levelColumns: [String]?
  /// Whether every row of a table is a top node.
  public var isFlat: Bool = false
  /// The keys under which nested records hold their children.
  public var childrenKeys: [String]?
  /// The member of a wrapping object that holds the nodes. Dots lead further in: `data.items`.
  public var wrapperKey: String?
  /// Whether to make ids from the paths of names, where a nested source's own ids repeat.
  public var ignoresIDs: Bool = false
  /// Whether the headings of Markdown become nodes, above its lists.
  public var usesHeadings: Bool = false
  /// What becomes of a node whose parent is missing. The default is ``OrphanPolicy/refuse``.
  public var orphans: OrphanPolicy = .refuse

  /// The sheet of a workbook.
  public var sheetName: String?
  /// The column of codes, each of which is under the longest other code that starts it.
  public var codeColumn: String?
  /// The column of a nested set's left bounds.
  public var leftColumn: String?
  /// The column of a nested set's right bounds.
  public var rightColumn: String?
  /// Whether a table's first row is data.
  public var hasNoHeader: Bool = false
  /// Whether a well-formed source without nodes, such as `[]`, is read. It empties whatever it replaces.
  public var allowsEmpty: Bool = false
  /// Whether `Reading.reader` should name a table's columns, which takes a second look at them.
  package var settlesColumns: Bool = false

  package var libraries: (any SyntaxLibraries)?

  /// A reader that finds out everything by itself.
  public init() {}

  /// Reads a file or a folder. Errors name it, and the line.
  ///
  /// - Parameters:
  ///   - path: Its path.
  ///   - progress: Called now and then with the fraction done. It may throw to cancel.
  /// - Complexity: O(size of the source), in time and in memory.
  public func read(path: String, progress: (Double) throws -> Void = { _ in }) throws -> Reading {
    try EspalierError.locating(path) {
      try read(progress: progress) { parser in
        guard [nil, .folder, .taxdump].contains(format), FolderReader.isFolder(path) else {
          return try parser.parse(
            InputFile(path: path, limit: .source),
            name: path.split(separator: "/").last.map(String.init) ?? "")
        }
        try parser.parse(folder: path)
      }
    }
  }

  /// Reads standard input to its end.
  package func readStandardInput(progress: (Double) throws -> Void = { _ in }) throws -> Reading {
    try EspalierError.locating("standard input") {
      try read(progress: progress) {
        try $0.parse(InputFile(path: nil, limit: .source), name: "")
      }
    }
  }

  /// Reads a file's contents from memory.
  ///
  /// - Complexity: O(size of the contents), in time and in memory.
  public func read(bytes: some Sequence<UInt8>) throws -> Reading {
    let ignore: (Double) -> Void = { _ in }
    return try read(progress: ignore) {
      try $0.parse(InputFile(bytes: bytes, limit: .source), name: "")
    }
  }

  package func checkOptions() throws {
    try options.check()
  }

  private var options: ShapeOptions {
    ShapeOptions(
      format: format, encoding: encoding, separator: separator, idColumn: idColumn,
      parentColumn: parentColumn, nameColumn: nameColumn, pathColumn: pathColumn,
      levelColumns: levelColumns, isFlat: isFlat, childrenKeys: childrenKeys,
      wrapperKey: wrapperKey, ignoresIDs: ignoresIDs, usesHeadings: usesHeadings,
      sheetName: sheetName, codeColumn: codeColumn, leftColumn: leftColumn,
      rightColumn: rightColumn, hasNoHeader: hasNoHeader)
  }

  private func stating(_ found: ShapeOptions) -> SourceReader {
    var reader = self
    reader.format = found.format
    reader.encoding = found.encoding
    reader.separator = found.separator
    reader.idColumn = found.idColumn
    reader.parentColumn = found.parentColumn
    reader.nameColumn = found.nameColumn
    reader.pathColumn = found.pathColumn
    reader.levelColumns = found.levelColumns
    reader.isFlat = found.isFlat
    reader.sheetName = found.sheetName
    reader.codeColumn = found.codeColumn
    reader.leftColumn = found.leftColumn
    reader.rightColumn = found.rightColumn
    reader.hasNoHeader = found.hasNoHeader
    return reader
  }

  private func read(progress: (Double) throws -> Void, fill: (SourceParser) throws -> Void) throws
    -> Reading
  {
    try checkOptions()
    return try withoutActuallyEscaping(progress) { progress in
      let collector = NodeCollector(progress: progress)
      collector.records.tellsLaziness = false
      collector.records.isUnreadWhereLazy = true
      collector.settled = options
      collector.settlesColumns = settlesColumns
      do {
        try fill(SourceParser(options: options, libraries: libraries, collector: collector))
      } catch let error as EspalierError
        where allowsEmpty && collector.mayBeEmpty && error.isNoNodes
      {}
      let hasPlaces = collector.hasPlaces || collector.draft.count > 0
      do {
        try collector.finishDraft()
        if collector.records.traits.contains(.lazy) { collector.records.tellsLaziness = true }
        if orphans == .addParents { try collector.addMissingParents() }
        let source = try TreeSource(
          collector.records, adoptingOrphans: orphans == .adopt,
          allowingEmpty: allowsEmpty && collector.mayBeEmpty)
        if let parent = source.missingTopParent, orphans != .adopt {
          collector.note(
            "the parent \(quoted(parent)) has no row and stands for the top")
          collector.remedies.append(.addParents)
        }
        return Reading(
          source: source, summary: collector.summary, remedies: collector.remedies,
          reader: stating(collector.settled))
      } catch let error as EspalierError where error.code != .invalidInput {
        // A wrong choice of columns shows up as one of these.
        let remedies: [Remedy] =
          switch error.code {
          case .duplicateID where hasPlaces: [.set(.ignoresIDs)]
          // The policies for orphans would make a flat list of a tree whose ids are in another column.
          case .missingParent where !collector.hasLinks: [.set(.idColumn)]
          case .missingParent: [.adoptOrphans, .addParents]
          default: []
          }
        throw error.reworded("\(error) (read as \(collector.summary))", or: remedies)
      }
    }
  }
}

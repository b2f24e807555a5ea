import Espalier

/// Reads a hierarchy from a file or a folder. What is left nil, it finds out from the contents;
/// where it can't tell, it refuses.
///
/// A column is a table's column, by name or by number from 1, or a record's key.
public struct SourceReader: Sendable {
  /// A source, and how it was understood.
  public struct Reading: Sendable {
    /// The checked nodes.
    public let source: TreeSource
    /// The encoding, format and columns that were chosen, and what was skipped, for people to verify.
    public let summary: String
  }

  /// What becomes of a node whose parent is missing. Later versions may add policies.
  public struct OrphanPolicy: Hashable, Sendable {
    private let name: String

    /// The source is refused.
    public static let refuse: OrphanPolicy = OrphanPolicy(name: "refuse")
    /// The node becomes a top node.
    public static let adopt: OrphanPolicy = OrphanPolicy(name: "adopt")
    /// Its parent is added as a top node, as a list of parent and child pairs needs.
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

  /// A reader that finds out everything by itself.
  ///
  /// - Complexity: O(1)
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
        guard format ?? .folder == .folder, FolderReader.isFolder(path) else {
          return try parser.parse(InputFile(path: path, limit: .source).source())
        }
        try parser.options.checkApplies(to: .folder)
        parser.intake.records.tellsLaziness = true
        try FolderReader.read(path, into: parser.intake)
      }
    }
  }

  /// Reads standard input to its end.
  ///
  /// - Complexity: O(size of the input), in time and in memory.
  public func readStandardInput(progress: (Double) throws -> Void = { _ in }) throws -> Reading {
    try EspalierError.locating("standard input") {
      try read(progress: progress) { try $0.parse(InputFile(path: nil, limit: .source).source()) }
    }
  }

  /// Reads a file's contents from memory.
  ///
  /// - Complexity: O(size of the contents), in time and in memory.
  public func read(bytes: some Sequence<UInt8>) throws -> Reading {
    let ignore: (Double) -> Void = { _ in }
    return try read(progress: ignore) {
      try $0.parse(InputFile(bytes: bytes, limit: .source).source())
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
      wrapperKey: wrapperKey, ignoresIDs: ignoresIDs, usesHeadings: usesHeadings)
  }

  private func read(progress: (Double) throws -> Void, fill: (SourceParser) throws -> Void) throws
    -> Reading
  {
    try checkOptions()
    return try withoutActuallyEscaping(progress) { progress in
      let intake = Intake(progress: progress)
      intake.records.tellsLaziness = false
      try fill(SourceParser(options: options, intake: intake))
      let hasPlaces = intake.draft.count > 0
      do {
        try intake.finishDraft()
        if orphans == .addParents { try intake.addMissingParents() }
        let source = try TreeSource(intake.records, adoptingOrphans: orphans == .adopt)
        if let parent = source.missingTopParent, orphans != .adopt {
          intake.note(
            "the parent \(quoted(parent)) has no row and stands for the top; `orphans = .addParents` would add it"
          )
        }
        return Reading(source: source, summary: intake.summary)
      } catch let error as EspalierError where error.code != .invalidInput {
        // A wrong choice of columns shows up as one of these.
        let wayOn =
          switch error.code {
          case .duplicateID where hasPlaces: ", or make ids from the names with `ignoresIDs`"
          case .missingParent:
            ", make such rows top nodes with `orphans = .adopt`, or have their parents added with `orphans = .addParents`"
          default: ""
          }
        throw EspalierError(error.code, "\(error)\(wayOn) (read as \(intake.summary))")
      }
    }
  }
}

import Espalier
import EspalierCommandLine
import EspalierFormats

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
  fileprivate static let expanded: Option = Option(
    name: "expanded", help: "Open every branch by default")
  fileprivate static let replace: Option = Option(
    name: "replace", help: "Make a tree that has nodes like the source, comparing by id")
  fileprivate static let importUnder: Option = Option(
    name: "under", value: "ID", help: "Add the source's top nodes under this node")
  fileprivate static let dryRun: Option = Option(name: "dry-run", help: "Report, and store nothing")
}

extension Command {
  static let importSource: Command = Command(
    name: "import", summary: "Read a hierarchy from a file, a folder, or - for standard input",
    details: """
      The source may be a table, JSON, a property list, OPML, a list of paths, indented text or a
      Markdown list. The format, encoding and columns are found from the contents; the options settle
      what can't be. A column goes by its name, or by its number from 1. Other columns and keys
      become each node's data. The store is created if need be.
      """, operands: Operands(usage: "SOURCE", count: 1...1, offering: .files),
    options: [
      .format, .encoding, .separator, .idColumn, .parentColumn, .nameColumn, .pathColumn, .levels,
      .flat, .childrenKeys, .wrapperKey, .pathIDs, .headings, .orphans, .replace, .importUnder,
      .expanded, .dryRun,
    ], example: "espalier import staff.csv --parent reportsTo --name lastName"
  ) { invocation in
    guard !invocation.arguments.has(.replace) || !invocation.arguments.has(.importUnder) else {
      throw invocation.arguments.misuse("give either --replace or --under")
    }
    let summary = try invocation.save(invocation.readSource())
    try invocation.printer.figures(
      ["added": summary.added, "removed": summary.removed, "changed": summary.changed],
      separator: ", ")
    if invocation.arguments.has(.dryRun) { Terminal.note("a dry run: nothing was stored") }
  }
}

extension Invocation {
  fileprivate func readSource() throws -> TreeSource {
    var reader = SourceReader()
    reader.format = try arguments.choice(.format, of: SourceFormat.allCases)
    reader.encoding = arguments.value(.encoding)
    reader.separator = arguments.value(.separator)
    reader.idColumn = arguments.value(.idColumn)
    reader.parentColumn = arguments.value(.parentColumn)
    reader.nameColumn = arguments.value(.nameColumn)
    reader.pathColumn = arguments.value(.pathColumn)
    reader.levelColumns = arguments.list(.levels)
    reader.childrenKeys = arguments.list(.childrenKeys)
    reader.wrapperKey = arguments.value(.wrapperKey)
    reader.isFlat = arguments.has(.flat)
    reader.ignoresIDs = arguments.has(.pathIDs)
    reader.usesHeadings = arguments.has(.headings)
    let orphans = try arguments.choice(.orphans, of: ["top", "parents"])
    reader.orphans = orphans.map { $0 == "top" ? .adopt : .addParents } ?? .refuse
    do { try reader.checkOptions() } catch { throw arguments.misuse("\(error)") }
    let path = arguments.operands[0]
    let reading = try ProgressBar.run("Reading") { progress in
      path == "-"
        ? try reader.readStandardInput(progress: progress)
        : try reader.read(path: path, progress: progress)
    }
    Terminal.note("read as \(reading.summary)")
    return reading.source
  }

  fileprivate func save(_ source: TreeSource) throws -> ImportSummary {
    var options = ImportOptions()
    options.user = user
    let parent = arguments.value(.importUnder).map { NodeID($0) }
    options.mode = parent.map { .under($0) } ?? (arguments.has(.replace) ? .replace : .fill)
    options.locksOutReadersPast = 20_000
    options.expandsAll = arguments.has(.expanded)
    options.isDryRun = arguments.has(.dryRun)
    func fill(_ store: Store) throws -> ImportSummary {
      try ProgressBar.run("Storing") {
        try store.tree(named: treeName).import(source, options: options, progress: $0)
      }
    }
    do {
      guard options.isDryRun || parent != nil else { return try creatingStore(fill) }
      return try fill(store(options.isDryRun ? .read : .write))
    } catch let error as EspalierError
      where options.isDryRun && parent == nil && error.code == .storeNotFound
    {
      return ImportSummary(added: source.statistics.nodeCount)
    } catch let error as EspalierError where [.duplicateID, .limitExceeded].contains(error.code) {
      let path = arguments.operands[0]
      throw Failure("\(path == "-" ? "standard input" : path): \(error)")
    }
  }
}

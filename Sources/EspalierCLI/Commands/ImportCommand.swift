import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let expanded: Option = Option(
    name: "expanded", help: "Open every branch of the source by default")
  fileprivate static let replace: Option = Option(
    name: "replace",
    help: "Make the tree, or what is --under a node, like the source, comparing by id")
  fileprivate static let importUnder: Option = Option(
    name: "under", value: "ID", help: "Add the source's top nodes under this node")
  fileprivate static let diffUnder: Option = Option(
    name: "under", value: "ID", help: "Compare the source with what is under this node")
  fileprivate static let preview: Option = Option(
    name: "preview", help: "Draw the first rows as they would be, and store nothing")
  fileprivate static let readings: Option = Option(
    name: "readings", help: "List the ways to read the source, best first, and store nothing")
  fileprivate static let dryRun: Option = Option(name: "dry-run", help: "Report, and store nothing")
}

extension Command {
  static let importSource: Command = Command(
    name: "import", summary: "Read a hierarchy from a file, a folder, or - for standard input",
    details: """
      The source may be a table or a workbook, JSON, YAML, XML, a property list, OPML, bookmarks, a list
      of paths, indented text, Markdown, Org, Newick or a taxdump, and may be packed with gzip. What
      it states or proves is stored at once. Where it can be read in several ways, import asks on a
      terminal, and in a script refuses with the options for each. --replace reads it as the tree's last
      import was read. A column goes by its name, or by its number from 1. Other columns and keys become
      each node's data. The store is created if need be.
      """, operands: Operands(usage: "SOURCE", count: 1...1, offering: .files),
    options: Option.ofReader + [
      .replace, .importUnder, .expanded, .preview, .readings, .dryRun, .force,
    ],
    example: "espalier import staff.csv --parent reportsTo --name lastName"
  ) { invocation in
    guard !invocation.arguments.has(.readings) else { return try invocation.listReadings() }
    let reading = try invocation.readImport()
    guard !invocation.arguments.has(.preview) else { return try invocation.preview(reading) }
    reading.note(withShape: true)
    try invocation.printer.summary(invocation.save(reading.source))
    if invocation.arguments.has(.dryRun) { Terminal.note("a dry run: nothing was stored") }
  }

  static let diff: Command = Command(
    name: "diff", summary: "Print what importing a new edition of the source would change",
    details: """
      A line is the change, the id, the name, and the old and the new value. The changes are added, removed,
      renamed, moved, reordered and data. Nothing is stored.
      """, operands: Operands(usage: "SOURCE", count: 1...1, offering: .files),
    options: Option.ofReader + [.diffUnder], example: "espalier diff accounts-2027.csv --json"
  ) { invocation in
    let tree = try invocation.tree(.read).nodes
    let parent = invocation.arguments.value(.diffUnder).map { NodeID($0) }
    let reading = try invocation.readSource(replacing: EarlierEdition(tree, under: parent))
    reading.note(withShape: true)
    var count = 0
    try tree.forEachDifference(from: reading.source, under: parent) {
      try invocation.printer.difference($0)
      count += 1
    }
    if count == 0 { Terminal.note("there are no differences") }
    try invocation.noteIfTreeIsEmpty()
  }
}

extension SourceReader.Reading {
  fileprivate func note(withShape: Bool) {
    let outcome = withShape ? "; that gives \(shape)" : ""
    Terminal.note(Advice.note("read as \(summary)\(outcome)", offering: remedies))
  }
}

extension Invocation {
  private static let previewRows: Int = 20

  private var origin: SourceReader.Origin {
    arguments.operands[0] == "-" ? .standardInput : .path(arguments.operands[0])
  }

  private var sourceName: String {
    arguments.operands[0] == "-" ? "standard input" : arguments.operands[0]
  }

  /// Reads the source of an import, as a new edition of any nodes that it is to replace.
  fileprivate func readImport() throws -> SourceReader.Reading {
    guard arguments.has(.replace), let store = try existingStore() else {
      return try readSource(replacing: nil)
    }
    let parent = arguments.value(.importUnder).map { NodeID($0) }
    let reading = try readSource(replacing: EarlierEdition(tree(in: store).nodes, under: parent))
    try store.close()
    return reading
  }

  fileprivate func readSource(replacing edition: EarlierEdition?) throws -> SourceReader.Reading {
    var reader = try SourceReader(arguments)
    reader.allowsEmpty = arguments.has(.importUnder)
    return try ProgressBar.run("Reading") { progress in
      try reader.read(origin, replacing: edition, progress: progress) { question, candidates in
        guard arguments.has(.preview) else {
          return try ReadingChooser(source: sourceName).choose(question, among: candidates)
        }
        Terminal.clearStatus()
        Terminal.note(
          "\(question); this is the likeliest way to read it, and --readings lists the others")
        return candidates[0]
      }
    }
  }

  fileprivate func listReadings() throws {
    let reader = try SourceReader(arguments)
    let (candidates, fault) = try ProgressBar.run("Reading") {
      try reader.candidates(origin, progress: $0)
    }
    if let fault { Terminal.note("\(sourceName): \(fault)") }
    for candidate in candidates {
      let figures = candidate.statistics
      try printer.line([candidate.options, candidate.description]) { json in
        json.add("options", texts: candidate.reader.arguments)
        json.add("stated", json: String(candidate.isStated))
        json.add("nodes", figures.nodeCount)
        json.add("tops", figures.topNodeCount)
        json.add("depth", figures.depth)
        json.add("sample", texts: candidate.reading.source.deepestPath)
        json.add("rule", candidate.rule)
        if candidate.isPartial { json.add("partial", json: "true") }
      }
    }
  }

  fileprivate func preview(_ reading: SourceReader.Reading) throws {
    reading.note(withShape: false)
    let figures = reading.source.statistics
    let words = reading.reader.arguments
    let nodes = reading.source.firstNodes(Self.previewRows)
    for node in nodes { try printer.drawing(node) }
    guard !printer.usesJSON else {
      return try printer.line([]) { json in
        json.add("nodes", figures.nodeCount)
        json.add("roots", figures.topNodeCount)
        json.add("leaves", figures.leafCount)
        json.add("depth", figures.depth)
        json.add("options", texts: words)
        json.add("rule", reading.rule)
      }
    }
    if figures.nodeCount > nodes.count {
      try output.line("… and \(figures.nodeCount - nodes.count) more")
    }
    try printer.text(reading.shape, key: "shape")
    try printer.text("the rule: \(reading.rule)", key: "rule")
    try printer.text(
      "to read it this way again: " + words.map(shellWord).joined(separator: " "),
      key: "options")
    Terminal.note("a preview: nothing was stored")
  }

  fileprivate func save(_ source: TreeSource) throws -> ImportSummary {
    var options = ImportOptions()

    let parent = arguments.value(.importUnder).map { NodeID($0) }
    let replaces = arguments.has(.replace)
    options.mode =
      parent.map { replaces ? .replacing(under: $0) : .under($0) } ?? (replaces ? .replace : .fill)
    options.locksOutReadersPast = 20_000
    options.expandsAll = arguments.has(.expanded)
    options.isDryRun = arguments.has(.dryRun)
    options.force = arguments.has(.force)
    func fill(_ store: Store) throws -> ImportSummary {
      try ProgressBar.run("Storing") {
        try (replaces ? intendedTree(in: store) : tree(in: store)).import(
          source, options: options, progress: $0)
      }
    }
    do {
      guard !options.isDryRun, parent == nil else {
        return try fill(store(options.isDryRun ? .read : .write))
      }
      return try creatingStore { store in
        let path = arguments.operands[0]
        if path != "-" { try store.database.limitAccess(toThatOf: path) }
        return try fill(store)
      }
    } catch let error as EspalierError
      where options.isDryRun && parent == nil && error.code == .storeNotFound
    {
      return ImportSummary(added: source.statistics.nodeCount)
    } catch let error as EspalierError
      where [.duplicateID, .limitExceeded, .cycle].contains(error.code)
    {
      throw Failure(
        "\(sourceName): \(Advice.message(for: error))"
          + (error.code == .duplicateID && !replaces
            ? "; or make what is under the node like the source with --replace, which moves it there and removes the rest"
            : ""))
    }
  }
}

import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let key: Option = Option(
    name: "key", value: "KEY", repeats: true,
    help: "Add up this key of the nodes' data, or this column of the table; may be repeated")
  fileprivate static let from: Option = Option(
    name: "from", value: "TABLE", offering: .files,
    help: "Add up the numbers of a CSV or TSV file, or a workbook; - is standard input")
  fileprivate static let countRows: Option = Option(
    name: "rows", help: "Count each row of the table as 1, whatever else it holds")
  fileprivate static let largest: Option = Option(
    name: "top", value: "N", help: "Only the N largest children of each node, largest first")
  fileprivate static let human: Option = Option(
    name: "human", help: "The numbers are bytes, to be shown with units such as MiB")
  static let subtotals: Option = Option(
    name: "subtotals", help: "A branch's number includes what is under it, as with du")
  static let own: Option = Option(
    name: "own", help: "A branch's number is to be added to what is under it")
}

extension Command {
  static let sum: Command = Command(
    name: "sum", summary: "Add numbers up the tree, exactly, and draw it with its sums and shares",
    details: """
      It prints each node that has a number in its subtree. Several keys, or a table's columns of numbers, are summed
      side by side, and shares and --top go by the first. In a table, repeats add up. In a list, a NODE alone counts 1.
      """,
    operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.key, .from, .countRows] + Option.ofTable + [
      .subtotals, .own, .decimal, .depth, .largest, .human, .keepGoing, .columns, .tableFormat,
    ],
    example: "espalier sum Expenses --key budget --key spent --depth 2"
  ) { invocation in
    let arguments = invocation.arguments
    guard arguments.has(.key) || arguments.has(.from) else {
      throw arguments.misuse("sum needs --key KEY or --from TABLE")
    }
    guard Set(arguments.all(.key)).count == arguments.all(.key).count else {
      throw arguments.misuse("--key names a key twice")
    }
    if !arguments.has(.from) {
      try arguments.refuse(
        Option.ofTable + [.countRows, .keepGoing], because: "it is given no table")
    }
    if arguments.has(.countRows) { try arguments.refuse([.key], because: "--rows counts the rows") }
    if arguments.has(.json) { try arguments.refuse([.human], because: "JSON has exact numbers") }
    try invocation.sum()
  }
}

extension Invocation {
  func branchNumbers() throws -> NodeSum.BranchNumbers? {
    guard !arguments.has(.subtotals) || !arguments.has(.own) else {
      throw arguments.misuse("give only one of --subtotals and --own")
    }
    return arguments.has(.subtotals) ? .subtotals : arguments.has(.own) ? .own : nil
  }

  fileprivate func sum() throws {
    let depth = try arguments.number(.depth) ?? .max
    let largest = try arguments.number(.largest, atLeast: 1)
    let branchNumbers = try branchNumbers()
    let mark = try decimalMark(for: "sum", isUsed: true)
    let keys = arguments.all(.key)
    let tree = try tree(.read).nodes
    let root = try tree.resolve(arguments.operands).first
    let batch = Batch(self)
    let summary: NodeSum.Summary
    if let path = arguments.value(.from) {
      let source = try table(at: path, referringTo: tree)
      let table = try AmountTable(
        source, keys: keys, countsRows: arguments.has(.countRows), decimalMark: mark)
      if arguments.has(.countRows) { try source.requireKnownColumn() }
      guard !table.titles.isEmpty else {
        throw Failure(
          "\(source.name): no column holds amounts; choose one with --key, or count each row as 1 with --rows"
        )
      }
      if !table.leftOutTitles.isEmpty {
        Terminal.note(
          "left out columns of text, ids or nothing, which --key can choose: \(listed(table.leftOutTitles))"
        )
      }
      let titles = table.titles
      var printer = try sumPrinter(
        titles: titles.count > 1 || source.header.count > 1 ? titles : [], for: tree)
      func fill(_ collector: inout AmountCollector) throws {
        try table.read(into: &collector, refusing: batch.miss)
      }
      summary = try tree.forEachSum(
        columns: titles.count, under: root, maxDepth: depth, largest: largest,
        branchNumbers: branchNumbers, adding: fill
      ) { try printer.print($0) }
      if let first = table.leftOutLines.min() {
        Terminal.note(
          "left out \(counted(table.leftOutLines.count, "row")) of totals or comments, from line \(first)"
        )
      }
    } else {
      for key in keys { try tree.requireKey(key) }
      var printer = try sumPrinter(titles: keys.count > 1 ? keys : [], for: tree)
      summary = try tree.forEachSum(
        of: keys, under: root, maxDepth: depth, largest: largest, branchNumbers: branchNumbers,
        decimalMark: mark
      ) { try printer.print($0) }
    }
    guard !summary.isEmpty else { throw nothingToAdd(under: root, isPartial: summary.isPartial) }
    if summary.isPartial, !arguments.has(.json) {
      Terminal.note("the total is partial, as some nodes are not loaded")
    }
    try batch.finish()
  }

  private func sumPrinter(titles: [String], for tree: Tree) throws -> SumPrinter {
    let columns = try columns(usual: [.id, .name, .level]).map { try ColumnReader($0, of: tree) }
    try startTable(titles: (columns?.titles ?? []) + SumPrinter.figureTitles(for: titles))
    var printer = SumPrinter(printer, titles: titles, columns: columns)
    printer.usesUnits = arguments.has(.human)
    return printer
  }

  private func nothingToAdd(under root: NodeID?, isPartial: Bool) -> Failure {
    let place = root.map { "at or under \(quoted($0))" } ?? "of the tree \(quoted(treeName))"
    let numbers =
      arguments.has(.from)
      ? "any of the numbers" : "a value for the key \(listed(arguments.all(.key)))"
    return Failure(
      "there is nothing to add up: no node \(place) has \(numbers)"
        + (isPartial ? ", but some nodes are not loaded" : ""))
  }
}

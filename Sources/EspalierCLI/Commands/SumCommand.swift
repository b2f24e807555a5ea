import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let key: Option = Option(
    name: "key", value: "KEY", help: "Add up this key of the nodes' data")
  fileprivate static let from: Option = Option(
    name: "from", value: "FILE", offering: .files,
    help: "Add up lines of a NODE, a tab and a number; - is standard input")
  static let subtotals: Option = Option(
    name: "subtotals", help: "A branch's number includes what is under it, as with du")
  static let own: Option = Option(
    name: "own", help: "A branch's number is to be added to what is under it")
}

extension Command {
  static let sum: Command = Command(
    name: "sum", summary: "Add numbers up the tree, exactly, and draw it with its sums and shares",
    details:
      "It prints each node that has a number in its subtree. In a file, a NODE alone counts 1, and repeats add up.",
    operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.key, .from, .subtotals, .own, .decimal, .depth, .keepGoing, .columns],
    example: "espalier sum Expenses --key balance --depth 2"
  ) { invocation in
    let arguments = invocation.arguments
    guard arguments.has(.key) != arguments.has(.from),
      !arguments.has(.key) || !arguments.has(.keepGoing)
    else {
      throw arguments.misuse(
        "sum needs either --key KEY, or --from FILE with or without --keep-going")
    }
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
    let branchNumbers = try branchNumbers()
    let mark = try decimalMark(for: "sum", isUsed: true)
    let tree = try tree(.read).nodes
    let root = try tree.resolve(arguments.operands).first
    let batch = Batch(self)
    var printer = SumPrinter(printer, columns: try columns().map { try ColumnReader($0, of: tree) })
    let summary: NodeSum.Summary
    if let key = arguments.value(.key) {
      summary = try tree.forEachSum(
        of: key, under: root, maxDepth: depth, branchNumbers: branchNumbers, decimalMark: mark
      ) { try printer.print($0) }
      if summary.isEmpty { try tree.requireKey(key) }
    } else {
      let path = arguments.value(.from)
      let file = AmountFile(path: path == "-" ? nil : path, decimalMark: mark)
      func fill(_ collector: inout AmountCollector) throws {
        let header = try file.read(into: &collector, of: tree, refusing: batch.miss)
        if let header { Terminal.note("took the first line, \(quoted(header)), for a header") }
      }
      func miss(_ error: EspalierError) throws { try batch.miss(file.explaining(error)) }
      summary = try tree.forEachSum(
        under: root, maxDepth: depth, branchNumbers: branchNumbers, adding: fill,
        missing: miss
      ) { try printer.print($0) }
    }
    guard !summary.isEmpty else { throw nothingToAdd(under: root, isPartial: summary.isPartial) }
    if summary.isPartial, !arguments.has(.json) {
      Terminal.note("the total is partial, as some nodes are not loaded")
    }
    try batch.finish()
  }

  private func nothingToAdd(under root: NodeID?, isPartial: Bool) -> Failure {
    let place = root.map { "at or under \(quoted($0))" } ?? "of the tree \(quoted(treeName))"
    let numbers = arguments.value(.key).map { "a value for the key \(quoted($0))" }
    return Failure(
      "there is nothing to add up: no node \(place) has \(numbers ?? "any of the numbers")"
        + (isPartial ? ", but some nodes are not loaded" : ""))
  }
}

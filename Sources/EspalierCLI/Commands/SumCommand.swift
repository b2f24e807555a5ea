import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let key: Option = Option(
    name: "key", value: "KEY", help: "Add up this key of the nodes' data")
  fileprivate static let from: Option = Option(
    name: "from", value: "FILE", offering: .files,
    help: "Add up lines of a NODE, a tab and a number; - is standard input")
}

extension Command {
  static let sum: Command = Command(
    name: "sum", summary: "Add numbers up the tree, exactly, and draw it with its sums and shares",
    details:
      "It prints each node that has a number in its subtree. In a file, a NODE alone counts 1, and repeats add up.",
    operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.key, .from, .depth, .keepGoing, .columns],
    example: "espalier sum Expenses --key balance --depth 2"
  ) { invocation in
    let arguments = invocation.arguments
    guard arguments.has(.key) != arguments.has(.from),
      !arguments.has(.key) || !arguments.has(.keepGoing)
    else {
      throw arguments.misuse(
        "sum needs either --key KEY, or --from FILE with or without --keep-going")
    }
    let (depth, tree, batch) = (
      try arguments.number(.depth) ?? .max, try invocation.tree(.read), Batch(invocation)
    )
    let root = try tree.resolve(arguments.operands).first
    try tree.noteLazyNodes("a sum covers only the nodes that are loaded")
    var printer = SumPrinter(
      invocation.printer, columns: try invocation.columns().map { try ColumnReader($0, of: tree) })
    guard let path = arguments.value(.from) else {
      try tree.forEachSum(of: arguments.value(.key) ?? "", under: root, maxDepth: depth) {
        try printer.print($0)
      }
      return
    }
    let file = AmountFile(path: path == "-" ? nil : path)
    func fill(_ collector: inout AmountCollector) throws {
      let header = try file.read(into: &collector, of: tree, refusing: batch.miss)
      if let header { Terminal.note("took the first line, \(quoted(header)), for a header") }
    }
    func miss(_ error: EspalierError) throws { try batch.miss(file.explaining(error)) }
    try tree.forEachSum(under: root, maxDepth: depth, adding: fill, missing: miss) {
      try printer.print($0)
    }
    try batch.finish()
  }
}

import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let joiner: Option = Option(
    name: "separator", value: "S", help: "What goes between the names (;)")
  fileprivate static let rankKey: Option = Option(
    name: "by", value: "KEY", help: "The key of the data that --pick goes by")
  fileprivate static let ranks: Option = Option(
    name: "pick", value: "V,V", help: "A column for each: the name on the path with that value")
  fileprivate static let from: Option = Option(
    name: "from", value: "TABLE", offering: .files,
    help: "Add the lineages to the rows of a CSV or TSV file, or a workbook")
}

extension Command {
  static let lineage: Command = Command(
    name: "lineage", summary: "Print each node's path of names on one line, or chosen ranks of it",
    details: """
      A line starts with its input and a tab. With --from, or with - and --field, that input is a table's whole row.
      Where a path has a picked value twice, the lower counts.
      """,
    operands: .nodes,
    options: [.joiner, .rankKey, .ranks, .from] + Option.ofTable + [.tableFormat, .keepGoing],
    example: "espalier lineage --from reads.csv --field taxid --by rank --pick phylum,genus"
  ) { invocation in
    let arguments = invocation.arguments
    let key = arguments.value(.rankKey)
    let values = arguments.list(.ranks) ?? []
    guard (key == nil) == values.isEmpty, key == nil || !arguments.has(.joiner) else {
      throw arguments.misuse("--by KEY and --pick V,V go together, and not with --separator")
    }
    guard Set(values).count == values.count else {
      throw arguments.misuse("--pick names a value twice")
    }
    guard arguments.operands.isEmpty == arguments.has(.from) else {
      throw arguments.misuse("lineage needs either NODE... or --from TABLE")
    }
    let readsTable = arguments.operands == ["-"] && Option.ofTable.contains(where: arguments.has)
    let path = arguments.value(.from) ?? (readsTable ? "-" : nil)
    if path == nil { try arguments.refuse(Option.ofTable, because: "it is given no table") }
    let separator = arguments.value(.joiner).map { $0 == "tab" || $0 == #"\t"# ? "\t" : $0 } ?? ";"
    let tree = try invocation.tree(.read).nodes
    let lineages = Lineages(
      invocation: invocation, tree: tree, key: key, values: values, batch: Batch(invocation),
      printer: LineagePrinter(invocation.printer, separator: separator, picking: values))
    if let key { try tree.requireKey(key) }
    try path.map(lineages.add(toTableAt:)) ?? lineages.printForOperands()
    try lineages.batch.finish()
  }
}

private struct Lineages {
  let invocation: Invocation
  let tree: Tree
  let key: String?
  let values: [String]
  let batch: Batch
  let printer: LineagePrinter

  func printForOperands() throws {
    try invocation.startTable(titles: ["of"] + printer.titles)
    let inputs = try invocation.nodeOperands(keepingBlanks: batch.keepsGoing)
    try print(inputs, results: tree.resolveEach(inputs), isTable: false) { nil }
  }

  /// Prints a table with further columns. As text it keeps its other lines too, such as titles and comments.
  func add(toTableAt path: String) throws {
    let table = try invocation.table(at: path, referringTo: tree)
    let (rows, width) = try table.resolve(in: tree)
    let titles = (0..<width).map(table.title)
    try invocation.startTable(titles: titles + printer.titles)
    let isText = invocation.output.table == nil && !invocation.printer.usesJSON
    let numberColumns = invocation.output.table == nil ? [] : try table.numberColumns()
    let lines = table.lines()
    func padded<Value>(_ cells: [Value], with empty: Value) -> [Value] {
      let isRagged = isText && table.header.isEmpty && table.isTabbed
      return cells + repeatElement(empty, count: isRagged ? 0 : max(width - cells.count, 0))
    }
    func skip(to line: Int) throws {
      while try lines.next(), lines.number < line {
        guard isText else { continue }
        try invocation.printer.cells(
          lines.kind == .header
            ? padded(table.header, with: "") + printer.titles : lines.cellsAsWritten)
      }
    }
    var rest = rows[...]
    try print(rows.map(\.reference), results: rows.map(\.node), isTable: true) {
      try skip(to: rest.removeFirst().line)
      let cells =
        isText
        ? lines.cellsAsWritten.map { Cell($0) } : lines.typedCells(numberColumns: numberColumns)
      return padded(cells, with: Cell(""))
    }
    try skip(to: .max)
  }

  /// Prints a line for each input. `nextRow` is called once for each, and gives its row of a table.
  private func print(
    _ inputs: [String], results: [Result<NodeID, EspalierError>], isTable: Bool,
    nextRow: () throws -> [Cell]?
  ) throws {
    try batch.forEachLine(of: inputs, results: results, allowsBlanks: isTable) {
      try printer.print(miss: $1, of: ($0, nextRow()))
    } answer: { ids, input in
      guard let key else {
        return try tree.forEachPath(to: ids) {
          try printer.print(names: $1, of: (input(), nextRow()))
        }
      }
      let unknown = try tree.forEachPath(to: ids, by: key, picking: values) {
        try printer.print(picked: $1, of: (input(), nextRow()))
      }
      for value in unknown {
        Terminal.note("no node has the \(quoted(key)) \(quoted(value)), so its column is empty")
      }
    }
  }
}

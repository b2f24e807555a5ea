import Espalier
import EspalierCommandLine

extension Option {
  static let depth: Option = Option(
    name: "depth", value: "N", help: "Go down this many levels; 1 gives the children")
  static let keepGoing: Option = Option(
    name: "keep-going", help: "Name each miss on standard error, answer the rest, and exit with 1")
  static let condition: Option = Option(
    name: "where", value: "KEY=VALUE", repeats: true,
    help: "Only nodes with such data; also != < <= > >=; may be repeated")
  static let decimal: Option = Option(
    name: "decimal", value: ".|,", offering: .words(DecimalMark.allCases.map(\.description)),
    help: "The decimal mark, so that 1,234.50 or 1.234,50, and (5.00), are numbers")
  static let columns: Option = Option(
    name: "columns", value: "C,C", offering: .words(NodeColumn.fixed.map(\.description)),
    help: "Print these: " + NodeColumn.fixed.map(\.description).joined(separator: ", ")
      + " or data.KEY")
}

extension Invocation {
  /// A function that prints a node as `--columns`, `--format` or `--json` asks.
  ///
  /// - Parameter isKeyed: Whether each line starts with the id that its node was found for.
  func nodePrinter(for tree: Tree, isKeyed: Bool = false) throws -> (Node, NodeID?) throws -> Void {
    let printer = printer
    guard let columns = try columns() else { return printer.node(_:of:) }
    let reader = try ColumnReader(columns, of: tree)
    try startTable(titles: (isKeyed ? ["of"] : []) + reader.titles)
    return { node, key in
      try printer.row((key.map { [Cell($0.text)] } ?? []) + reader.cells(of: node))
    }
  }

  /// The columns that are asked for. A table has `usual` ones if none are.
  func columns(usual: [NodeColumn] = [.id, .name]) throws -> [NodeColumn]? {
    guard let names = arguments.list(.columns) else {
      return arguments.has(.tableFormat) ? usual : nil
    }
    guard !arguments.has(.json), !arguments.has(.count) else {
      throw arguments.misuse(
        "--columns is for nodes as text, and goes with neither --json nor --count")
    }
    return try (names.isEmpty ? [""] : names).map { name in
      guard let column = NodeColumn(name) else {
        throw arguments.misuse(
          "there is no column \(quoted(name)); choose from \(NodeColumn.fixed.map(\.description).joined(separator: ", ")), or for a key of the data write \(shellWord("data." + name))"
        )
      }
      return column
    }
  }

  /// The value of `--decimal`, which is refused where it would do nothing.
  func decimalMark(for use: String, isUsed: Bool) throws -> DecimalMark? {
    guard let text = arguments.value(.decimal) else { return nil }
    guard isUsed else { throw arguments.misuse("--decimal goes with \(use)") }
    guard let mark = DecimalMark(rawValue: text) else {
      throw arguments.misuse("--decimal takes a point or a comma, not \(quoted(text))")
    }
    return mark
  }

  func conditions() throws -> [DataCondition] {
    try conditions(
      of: .condition, mark: decimalMark(for: "--where", isUsed: arguments.has(.condition)))
  }

  /// The tests that an option gives.
  func conditions(of option: Option, mark: DecimalMark?) throws -> [DataCondition] {
    try arguments.all(option).map { text in
      guard var condition = DataCondition(parsing: text) else {
        throw arguments.misuse(
          "--\(option.name) takes a key, one of = != < <= > >=, and a value, not \(quoted(text)); put it in quotes, or the shell takes < and > for itself"
        )
      }
      condition.decimalMark = mark
      return condition
    }
  }

  /// Prints the nodes, or with `--count` their number.
  func answer(_ query: NodeQuery, in tree: Tree, didPrint: (Node) -> Void = { _ in }) throws {
    let print = try nodePrinter(for: tree)
    for condition in query.conditions { try tree.requireKey(condition.key) }
    guard !arguments.has(.count) else { return try report(tree.count(query)) }
    try report(
      tree.forEachNode(query) { node in
        try print(node, nil)
        didPrint(node)
      })
  }

  func report(_ outcome: NodeQuery.Outcome) throws {
    if arguments.has(.count) { try output.line(String(outcome.count)) }
    for (key, value) in outcome.nonNumbers.sorted(by: <) {
      Terminal.note(
        "\(quoted(value)) is not a number, and text is neither less nor greater than one, so some nodes failed the test of \(quoted(key))"
      )
    }
    if outcome.isPartial { Terminal.note("the answer is partial, as some nodes are not loaded") }
  }
}

extension Tree {
  /// Warns of lazy nodes, so that an answer about a partly loaded tree doesn't pass for a whole one.
  func noteLazyNodes(_ consequence: String) throws {
    let count = try statistics().lazyCount
    if count > 0 { Terminal.note("the tree has \(counted(count, "lazy node")); \(consequence)") }
  }
}

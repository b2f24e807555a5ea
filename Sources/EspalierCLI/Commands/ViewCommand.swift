import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let keep: Option = Option(
    name: "where", value: "TEST", repeats: true,
    help: "Keep the nodes that pass all such tests, as rank=species, and their ancestors")
  fileprivate static let hide: Option = Option(
    name: "hide", value: "TEST", repeats: true,
    help: "Leave out each node that passes any such test, with its subtree")
  fileprivate static let summed: Option = Option(
    name: "sum", value: "KEY", repeats: true,
    help: "Give each row the sum of this key over its subtree")
  fileprivate static let order: Option = Option(
    name: "sort", value: "name|data.KEY|sum.KEY", help: "Order each list of siblings by this")
  fileprivate static let ofDefinition: [Option] = [keep, hide, summed, order, descending, decimal]
}

extension Command {
  static let view: Command = Command(
    name: "view", summary: "Make, list or remove views, which filter, sort and sum the tree",
    details: """
      A view belongs to one user in this store, and follows every change of the tree. Pass --view NAME to the
      outline's commands, to browse or to export. `add` with a name that is taken gives that view a new definition.
      A test is a key, one of = != < <= > >=, and a value.
      """,
    operands: Operands(
      usage: "add NAME | list | remove NAME", count: 1...2,
      offering: .words(["add", "list", "remove"])),
    options: Option.ofDefinition,
    example: "espalier view add heavy --where 'grams>100' --sum grams --sort sum.grams --descending"
  ) { invocation in
    let arguments = invocation.arguments
    if arguments.operands[0] != "add" {
      try arguments.refuse(Option.ofDefinition, because: "only `view add` takes a definition")
    }
    switch (arguments.operands[0], arguments.operands.dropFirst().first) {
    case ("add", let name?): try invocation.addView(named: name)
    case ("list", nil):
      for (name, definition) in try invocation.tree(.read).views() {
        try invocation.print(definition, named: name)
      }
    case ("remove", let name?):
      try invocation.knownTree(.write).removeView(name)
      try invocation.printer.removal(of: name)
    default: throw arguments.misuse("view needs add NAME, list or remove NAME")
    }
  }
}

extension Invocation {
  fileprivate func addView(named name: String) throws {
    let definition = try definition()
    let tree = try knownTree(.write)
    try tree.requireClearNumbers(for: definition)
    let summary = try ProgressBar.run("Building") {
      try tree.defineView(name, as: definition, progress: $0)
    }
    try printer.line(["the view \(quoted(name)) has \(counted(summary.nodeCount, "node"))"]) {
      json in
      json.add("view", name)
      json.add("nodes", summary.nodeCount)
    }
    for (key, value) in summary.nonNumbers.sorted(by: <) {
      let advice = definition.decimalMark == nil ? "; --decimal reads numbers such as 1,234.50" : ""
      Terminal.note(
        "\(quoted(value)) is not a number, so some values of \(quoted(key)) count as none\(advice)")
    }
    for key in Set(definition.keys).sorted() {
      do { try tree.nodes.requireKey(key) } catch let error as EspalierError
        where error.code == .invalidInput
      {
        Terminal.note("so far, \(error)")
      }
    }
  }

  private func definition() throws -> ViewDefinition {
    let sort = try arguments.value(.order).map { text in
      guard let sort = ViewDefinition.Sort(parsing: text) else {
        throw arguments.misuse("--sort takes name, data.KEY or sum.KEY, not \(quoted(text))")
      }
      return sort
    }
    guard sort != nil || !arguments.has(.descending) else {
      throw arguments.misuse("--descending goes with --sort")
    }
    var definition = try ViewDefinition(
      where: conditions(of: .keep, mark: nil), hiding: conditions(of: .hide, mark: nil),
      sums: arguments.all(.summed),
      sort: sort, descending: arguments.has(.descending))
    definition.decimalMark = try decimalMark(
      for: "a test, a sum or a sort by a key", isUsed: !definition.keys.isEmpty)
    return definition
  }

  /// Prints a view's name, and the options that would make it.
  fileprivate func print(_ definition: ViewDefinition, named name: String) throws {
    func texts(_ tests: [DataCondition]) -> [String] {
      tests.map { "\($0.key)\($0.relation)\($0.value)" }
    }
    let lists: [(option: Option, values: [String])] = [
      (.keep, texts(definition.conditions)), (.hide, texts(definition.hiding)),
      (.summed, definition.sums),
    ]
    let singles: [(option: Option, value: String?)] = [
      (.order, definition.sort?.description), (.decimal, definition.decimalMark?.description),
    ]
    let words = (lists + singles.map { ($0, $1.map { [$0] } ?? []) }).flatMap { option, values in
      values.map { "--\(option.name) \(shellWord($0))" }
    }
    try printer.line([
      name, (words + (definition.isDescending ? ["--descending"] : [])).joined(separator: " "),
    ]) { json in
      json.add("name", name)
      for (option, values) in lists { json.add(option.name, texts: values) }
      for (option, value) in singles { json.add(option.name, value) }
      json.add("descending", json: String(definition.isDescending))
    }
  }
}

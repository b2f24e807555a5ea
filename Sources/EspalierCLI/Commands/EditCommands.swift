import Espalier
import EspalierCommandLine
import EspalierFormats

extension Option {
  fileprivate static let under: Option = Option(
    name: "under", value: "ID", help: "As this node's last child")
  fileprivate static let before: Option = Option(
    name: "before", value: "ID", help: "Just before this node")
  fileprivate static let after: Option = Option(
    name: "after", value: "ID", help: "Just after this node")
  fileprivate static let top: Option = Option(name: "top", help: "As the last top node")
  fileprivate static let places: [Option] = [under, before, after, top]

  fileprivate static let id: Option = Option(
    name: "id", value: "ID", help: "Its id, in place of a random one")
  fileprivate static let data: Option = Option(
    name: "data", value: "JSON",
    help: "Its data, a JSON object, or - to read it from standard input")
  fileprivate static let lazy: Option = Option(
    name: "lazy", help: "It has children that are not loaded yet")
  fileprivate static let dataKey: Option = Option(
    name: "key", value: "KEY", help: "Set only this key, to any JSON value; null removes it")
  fileprivate static let by: Option = Option(
    name: "by", value: "name|data.KEY", help: "What to compare; the default is the name")
  static let descending: Option = Option(
    name: "descending", help: "Put the greatest first")
}

extension Command {
  static let add: Command = Command(
    name: "add", summary: "Add a node, and print its id",
    details: "Without a place, it becomes the last top node.",
    operands: Operands(usage: "NAME", count: 1...1), options: Option.places + [.id, .data, .lazy],
    example: #"espalier add Wren --under 11 --data '{"legs":2}'"#
  ) { invocation in
    let arguments = invocation.arguments
    let place = try arguments.place() ?? .top
    let data = try arguments.value(.data).map(Self.json)
    let id = try invocation.edit(invocation.tree(.write)) { editor in
      try editor.add(
        arguments.operands[0], id: arguments.value(.id).map { NodeID($0) }, at: place,
        data: data, isLazy: arguments.has(.lazy))
    }
    try invocation.printer.text(id.text, key: "id")
  }

  static let rename: Command = Command(
    name: "rename", summary: "Give a node another name",
    operands: Operands(usage: "ID NAME", count: 2...2), example: "espalier rename 11 Aves"
  ) { invocation in try invocation.edit { try $0.rename($1, to: invocation.arguments.operands[1]) }
  }

  static let setData: Command = Command(
    name: "set-data", summary: "Replace a node's data, or one key of it",
    details:
      "The data is a JSON object. {} or null removes it, and - reads it from standard input.",
    operands: Operands(usage: "ID JSON", count: 2...2), options: [.dataKey],
    example: #"espalier set-data 11 '{"legs":2}'"#
  ) { invocation in
    let json = try Self.json(invocation.arguments.operands[1])
    if let key = invocation.arguments.value(.dataKey) {
      return try invocation.edit { try $0.setData(of: $1, key: key, to: json) }
    }
    try invocation.edit {
      try $0.setData(
        of: $1, to: json.split(whereSeparator: \.isWhitespace) == ["null"] ? nil : json)
    }
  }

  static let move: Command = Command(
    name: "move", summary: "Move a node, with its subtree, to a place",
    details: "What the user has opened and selected in it stays so.",
    operands: Operands(usage: "ID", count: 1...1),
    options: Option.places, example: "espalier move 12 --before 11"
  ) { invocation in
    let place = try invocation.arguments.requiredPlace()
    try invocation.edit { try $0.move($1, to: place) }
  }

  static let copy: Command = Command(
    name: "copy", summary: "Copy a node, with its subtree, to a place, and print the copy's id",
    details: "Every node of the copy has a new id.", operands: .node, options: Option.places,
    example: "espalier copy Birds --top"
  ) { invocation in
    let place = try invocation.arguments.requiredPlace()
    let tree = try invocation.tree(.write)
    let original = try tree.nodes.resolve(invocation.arguments.operands)[0]
    let id = try invocation.edit(tree) { try $0.copy(original, to: place) }
    try invocation.printer.text(id.text, key: "id")
  }

  static let remove: Command = Command(
    name: "remove", summary: "Remove a node", details: "A node with children needs --recursive.",
    operands: Operands(usage: "ID", count: 1...1), options: [.recursive],
    example: "espalier remove 11 --recursive"
  ) { invocation in
    try invocation.edit { try $0.remove($1, recursively: invocation.arguments.has(.recursive)) }
  }

  static let unload: Command = Command(
    name: "unload", summary: "Remove what is under a node, and make it lazy",
    details: "What has been opened and selected there applies again when the nodes come back.",
    operands: Operands(usage: "ID", count: 1...1), example: "espalier unload 11"
  ) { invocation in try invocation.edit { try $0.unloadChildren(of: $1) } }

  static let sort: Command = Command(
    name: "sort", summary: "Put a node's children, or the top nodes, in order",
    details: """
      Letters sort without their case and accents, and numbers by their value (a2 before a10). Equal nodes
      keep their order, and those that lack the data key come last.
      """,
    operands: Operands(usage: "[ID]", count: 0...1),
    options: [.by, .decimal, .descending, .recursive],
    example: "espalier sort 11 --by data.size --descending"
  ) { invocation in
    let arguments = invocation.arguments
    let by = arguments.value(.by) ?? "name"
    guard by == "name" || by.hasPrefix("data.") && by != "data." else {
      throw arguments.misuse("--by takes name, or data. and a key")
    }
    let dataKey = by == "name" ? nil : String(by.unicodeScalars.dropFirst(5))
    let mark = try invocation.decimalMark(for: "--by data.KEY", isUsed: dataKey != nil)
    try invocation.edit { editor, id in
      try editor.sortChildren(
        of: arguments.operands.isEmpty ? nil : id,
        by: dataKey.map { .data($0, decimalMark: mark) } ?? .name,
        descending: arguments.has(.descending), recursively: arguments.has(.recursive))
    }
  }

  /// The argument, or for `-` standard input, since an argument can hold far less than a node's data may.
  private static func json(_ argument: String) throws -> String {
    guard argument == "-" else { return argument }
    return try UnicodeInput.text(path: nil, limit: .data)
  }
}

extension Arguments {
  fileprivate func requiredPlace() throws -> TreeEditor.Place {
    guard let place = try place() else {
      throw misuse("\(command?.name ?? "it") needs --under, --before, --after or --top")
    }
    return place
  }

  fileprivate func place() throws -> TreeEditor.Place? {
    guard Option.places.count(where: has) <= 1 else {
      throw misuse("give only one of --under, --before, --after and --top")
    }
    if let id = value(.under) { return .under(NodeID(id)) }
    if let id = value(.before) { return .before(NodeID(id)) }
    if let id = value(.after) { return .after(NodeID(id)) }
    return has(.top) ? .top : nil
  }
}

extension Invocation {
  /// Edits the node that the first operand names, and prints how the user's rows changed.
  fileprivate func edit(_ change: (inout TreeEditor, NodeID) throws -> Void) throws {
    let tree = try tree(.write)
    let outline = try tree.outline()
    try edit(tree) { try change(&$0, NodeID(arguments.operands.first ?? "")) }
    try printer.changes(outline.refresh())
  }

  fileprivate func edit<Value>(_ tree: UserTree, _ edits: (inout TreeEditor) throws -> Value) throws
    -> Value
  {
    do {
      return try tree.edit(edits)
    } catch let error as EspalierError where error.code == .nodeNotFound {
      throw Failure("\(error); edits take ids, which `espalier get NAME` prints")
    }
  }
}

import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let offset: Option = Option(
    name: "offset", value: "N", help: "Start at this row, counting from 0")
  fileprivate static let filter: Option = Option(
    name: "filter", value: "TEXT",
    help: "Show the nodes whose name has this in it, and their ancestors")
  static let limit: Option = Option(name: "limit", value: "N", help: "Print at most this many")
}

extension Command {
  static let show: Command = Command(
    name: "show", summary: "Print the visible rows",
    details: "▾ is an open branch and ▸ a closed one. After the check and the name comes the id.",
    options: [.offset, .limit, .filter, .root, .view],
    example: "espalier show --offset 1300000 --limit 50"
  ) { invocation in
    let offset = try invocation.arguments.number(.offset) ?? 0
    let limit = try invocation.arguments.number(.limit) ?? .max
    let range = offset..<offset + min(limit, .max - offset)
    let tree = try invocation.tree(.read)
    let printer = invocation.printer
    let root = try invocation.arguments.value(.root).map { try tree.nodes.resolve([$0])[0] }
    let view = invocation.arguments.value(.view)
    var isEmpty = true
    func show(_ row: Row) throws {
      isEmpty = false
      try printer.row(row)
    }
    if let text = invocation.arguments.value(.filter) {
      try tree.outline(root: root, view: view).forEachRow(
        in: range, filter: tree.makeFilter(matching: text, under: root, view: view), show)
    } else {
      try tree.forEachRow(in: range, root: root, view: view, show)
    }
    if isEmpty { try invocation.noteIfTreeIsEmpty() }
  }

  static let count: Command = Command(
    name: "count", summary: "Print the number of visible rows", options: [.root, .view],
    example: "espalier count --user ana"
  ) { invocation in
    let count = try invocation.outline(.read).outline.count
    try invocation.output.line(String(count))
    if count == 0 { try invocation.noteIfTreeIsEmpty() }
  }

  static let index: Command = Command(
    name: "index", summary: "Print a node's row number, counting from 0",
    details: "Exits with 1 if the node is hidden under a closed branch.", operands: .node,
    options: [.root, .view],
    example: "espalier show --offset \"$(espalier index Birds)\" --limit 10"
  ) { invocation in
    let (outline, nodes) = try invocation.outline(.read)
    guard let index = try outline.index(of: nodes[0]) else {
      throw Failure(
        "\(quoted(nodes[0])) is hidden; `espalier reveal` opens its ancestors\(outline.settings.maxLevel.map { ", and `espalier config max-level none` shows the levels past \($0)" } ?? "")"
      )
    }
    try invocation.output.line(String(index))
  }
}

extension Invocation {
  /// Says that the tree is empty, if the store has none of that name and the output is not JSON.
  func noteIfTreeIsEmpty() throws {
    let store = try store(.read)
    guard !arguments.has(.json), try !store.treeNames().contains(treeName) else { return }
    Terminal.note("the tree \(quoted(treeName)) is empty; fill it with `espalier import FILE`")
  }
}

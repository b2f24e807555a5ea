import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let topmost: Option = Option(
    name: "top", help: "Only the highest nodes whose check is on")
  fileprivate static let rules: Option = Option(
    name: "rules",
    help: "Print steps to replay in order, which also cover nodes that are not loaded")
  static let count: Option = Option(name: "count", help: "Print only how many there are")
}

extension Command {
  static let select: Command = Command(
    name: "select", summary: "Select nodes",
    details: "In cascade mode, the default, all that is under them is selected too.",
    operands: .nodes, options: [.recursive, .all, .root, .view], example: "espalier select Birds"
  ) { invocation in
    try invocation.act(onNodesOr: [.all]) { outline, nodes, isRecursive in
      try nodes.map { try outline.select($0, recursively: isRecursive) } ?? outline.selectAll()
    }
  }

  static let deselect: Command = Command(
    name: "deselect", summary: "Deselect nodes", operands: .nodes,
    options: [.recursive, .all, .root, .view], example: "espalier deselect Robin"
  ) { invocation in
    try invocation.act(onNodesOr: [.all]) { outline, nodes, isRecursive in
      try nodes.map { try outline.deselect($0, recursively: isRecursive) } ?? outline.deselectAll()
    }
  }

  static let selected: Command = Command(
    name: "selected", summary: "Print the selected nodes, in tree order",
    details: "In cascade mode those are the selected nodes without children.",
    options: [
      .topmost, .count, .root, .view, .condition, .decimal, .columns, .tableFormat, .rules,
    ],
    example: "espalier selected --top"
  ) { invocation in
    guard !invocation.arguments.has(.rules) else {
      guard
        ![.topmost, .count, .root, .view, .condition, .decimal, .columns, .tableFormat].contains(
          where: invocation.arguments.has)
      else {
        throw invocation.arguments.misuse(
          "--rules goes with none of --top, --count, --root, --view, --where, --decimal, --columns and --format"
        )
      }
      return try invocation.tree(.read).forEachSelectionRule(
        invocation.printer.rule)
    }
    let conditions = try invocation.conditions()
    let topmost = invocation.arguments.has(.topmost)
    let counts = invocation.arguments.has(.count)
    let outline = try invocation.outline(.read).outline
    let print = try invocation.nodePrinter(for: outline.tree.nodes)
    for condition in conditions { try outline.tree.nodes.requireKey(condition.key) }
    guard !counts || !conditions.isEmpty else {
      return try invocation.output.line(String(outline.selectedCount(topmost: topmost)))
    }
    try invocation.report(
      outline.forEachSelectedNode(topmost: topmost, where: conditions) {
        if !counts { try print($0, nil) }
      })
  }
}

import Espalier
import EspalierCommandLine

extension Option {
  static let recursive: Option = Option(
    name: "recursive", help: "Include all that is under the nodes")
  static let all: Option = Option(name: "all", help: "The whole outline, in place of nodes")
  fileprivate static let toLevel: Option = Option(
    name: "to-level", value: "K", help: "Show exactly levels 1 to K, in place of nodes")
}

extension Command {
  static let expand: Command = Command(
    name: "expand", summary: "Open branches", operands: .nodes,
    options: [.recursive, .all, .toLevel, .root, .view], example: "espalier expand Animals Birds"
  ) { invocation in
    let level = try invocation.arguments.number(.toLevel, atLeast: 1)
    try invocation.act(onNodesOr: [.all, .toLevel]) { outline, nodes, isRecursive in
      if let level { return try outline.expand(toLevel: level) }
      return try nodes.map { try outline.expand($0, recursively: isRecursive) }
        ?? outline.expandAll()
    }
  }

  static let collapse: Command = Command(
    name: "collapse", summary: "Close branches", operands: .nodes,
    options: [.recursive, .all, .root, .view], example: "espalier collapse Animals --recursive"
  ) { invocation in
    try invocation.act(onNodesOr: [.all]) { outline, nodes, isRecursive in
      try nodes.map { try outline.collapse($0, recursively: isRecursive) } ?? outline.collapseAll()
    }
  }

  static let toggle: Command = Command(
    name: "toggle", summary: "Open a closed branch, close an open one, or activate a leaf",
    operands: .node, options: [.root, .view], example: "espalier toggle Birds --json"
  ) { invocation in
    let (outline, nodes) = try invocation.outline(.write)
    let result = try outline.toggle(nodes[0])
    try invocation.printer.changes(
      result.changes, activated: result.effect == .activated ? result.id : nil)
  }

  static let reveal: Command = Command(
    name: "reveal", summary: "Open a node's ancestors, so that it has a row", operands: .node,
    options: [.root, .view], example: "espalier reveal Robin"
  ) { invocation in
    let (outline, nodes) = try invocation.outline(.write)
    try invocation.printer.changes(outline.reveal(nodes[0]))
  }
}

extension Invocation {
  /// Runs an action on the nodes that the operands name, or on nil if one of the options stands in for them.
  func act(
    onNodesOr standIns: [Option],
    _ action: (Outline, [NodeID]?, _ isRecursive: Bool) throws -> RowChanges
  ) throws {
    let hasNodes = !arguments.operands.isEmpty
    guard standIns.count(where: arguments.has) == (hasNodes ? 0 : 1) else {
      let options = standIns.map { "--\($0.name)" }.joined(separator: " or ")
      throw arguments.misuse("give either nodes or \(options)")
    }
    guard hasNodes || !arguments.has(.recursive) else {
      throw arguments.misuse("--recursive goes with nodes")
    }
    let (outline, nodes) = try outline(.write)
    try printer.changes(action(outline, hasNodes ? nodes : nil, arguments.has(.recursive)))
    if outline.count == 0 { try noteIfTreeIsEmpty() }
  }
}

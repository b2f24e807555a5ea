import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let keyed: Option = Option(
    name: "keyed", help: "Say on each line which node it is an ancestor of")
  fileprivate static let depth: Option = Option(
    name: "depth", value: "N", help: "Go down this many levels; 1 gives the children")
  fileprivate static let leaves: Option = Option(name: "leaves", help: "Only the leaves")
  fileprivate static let searchUnder: Option = Option(
    name: "under", value: "NODE", help: "Search only under this node")
}

extension Command {
  static let get: Command = Command(
    name: "get", summary: "Print nodes", operands: .someNodes, example: "espalier get Birds --json"
  ) { invocation in
    let (tree, ids): (Tree, [NodeID]) = try invocation.queriedNodes()
    for node in try tree.nodes(ids) { try invocation.printer.node(node) }
  }

  static let children: Command = Command(
    name: "children", summary: "Print a node's children, or the top nodes",
    operands: Operands(usage: "[NODE]", count: 0...1), example: "espalier children Animals"
  ) { invocation in
    let (tree, ids): (Tree, [NodeID]) = try invocation.queriedNodes()
    try tree.forEachDescendant(of: ids.first, depth: 1, invocation.printer.node)
    if ids.isEmpty { try invocation.noteIfTreeIsEmpty() }
  }

  static let ancestors: Command = Command(
    name: "ancestors", summary: "Print each node's ancestors, from the top down",
    operands: .someNodes, options: [.keyed], example: "espalier ancestors --keyed - < ids.txt"
  ) { invocation in
    let (tree, ids): (Tree, [NodeID]) = try invocation.queriedNodes()
    let isKeyed: Bool = invocation.arguments.has(.keyed)
    let printer: Printer = invocation.printer
    try tree.forEachLineage(of: ids) { id, ancestors in
      for ancestor in ancestors { try printer.node(ancestor, of: isKeyed ? id : nil) }
    }
  }

  static let descendants: Command = Command(
    name: "descendants", summary: "Print all that is under a node, in tree order", operands: .node,
    options: [.depth, .leaves, .count], example: "espalier descendants Animals --leaves --count"
  ) { invocation in
    let depth: Int = try invocation.arguments.number(.depth) ?? .max
    let leavesOnly: Bool = invocation.arguments.has(.leaves)
    let (tree, ids): (Tree, [NodeID]) = try invocation.queriedNodes()
    guard invocation.arguments.has(.count) else {
      return try tree.forEachDescendant(
        of: ids[0], depth: depth, leavesOnly: leavesOnly, invocation.printer.node)
    }
    try invocation.output.line(
      String(tree.descendantCount(of: ids[0], depth: depth, leavesOnly: leavesOnly)))
  }

  static let commonAncestor: Command = Command(
    name: "common-ancestor",
    summary: "Print the lowest node that is, or is above, each of some nodes",
    details: "Exits with 1 if there is none.", operands: .someNodes,
    example: "espalier common-ancestor Robin Fish"
  ) { invocation in
    let (tree, ids): (Tree, [NodeID]) = try invocation.queriedNodes()
    guard let node: Node = try tree.commonAncestor(of: ids) else {
      throw Failure(
        ids.isEmpty
          ? "no nodes were given"
          : "they have no common ancestor, since they lie under different top nodes")
    }
    try invocation.printer.node(node)
  }

  static let find: Command = Command(
    name: "find", summary: "Print the nodes whose name contains some text, in any letter case",
    details: "They come as they are stored, which after an import is tree order.",
    operands: Operands(usage: "TEXT", count: 1...1), options: [.searchUnder, .limit],
    example: "espalier find robin --under Birds --limit 10"
  ) { invocation in
    let limit: Int = try invocation.arguments.number(.limit) ?? .max
    let tree: Tree = try invocation.tree(.read)
    let under: NodeID? = try invocation.arguments.value(.searchUnder).map {
      try tree.resolve([$0])[0]
    }
    try tree.forEachNode(
      matching: invocation.arguments.operands[0], under: under, limit: limit,
      invocation.printer.node)
    if try tree.statistics().nodeCount == 0 { try invocation.noteIfTreeIsEmpty() }
  }

  static let stats: Command = Command(
    name: "stats", summary: "Print the tree's figures", example: "espalier stats --json"
  ) { invocation in
    let figures: Tree.Statistics = try invocation.tree(.read).statistics()
    try invocation.printer.figures([
      "nodes": figures.nodeCount, "roots": figures.topNodeCount, "leaves": figures.leafCount,
      "depth": figures.depth,
    ])
    if figures.nodeCount == 0 { try invocation.noteIfTreeIsEmpty() }
  }
}

extension Invocation {
  /// The tree, and the ids of the nodes that the operands refer to.
  fileprivate func queriedNodes() throws -> (Tree, [NodeID]) {
    let tree: Tree = try tree(.read)
    return (tree, try tree.resolve(nodeOperands()))
  }
}

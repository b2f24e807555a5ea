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
    try invocation.query { tree, ids in try tree.nodes(ids).forEach(invocation.printer.node) }
  }

  static let children: Command = Command(
    name: "children", summary: "Print a node's children, or the top nodes",
    operands: Operands(usage: "[NODE]", count: 0...1), example: "espalier children Animals"
  ) { invocation in
    try invocation.query { tree, ids in
      try tree.forEachDescendant(of: ids.first, maxDepth: 1, invocation.printer.node)
    }
    if invocation.arguments.operands.isEmpty { try invocation.noteIfTreeIsEmpty() }
  }

  static let ancestors: Command = Command(
    name: "ancestors", summary: "Print each node's ancestors, from the top down",
    operands: .someNodes, options: [.keyed], example: "espalier ancestors --keyed - < ids.txt"
  ) { invocation in
    let isKeyed = invocation.arguments.has(.keyed)
    let printer = invocation.printer
    try invocation.query { tree, ids in
      try tree.forEachLineage(of: ids) { id, ancestors in
        for ancestor in ancestors { try printer.node(ancestor, of: isKeyed ? id : nil) }
      }
    }
  }

  static let descendants: Command = Command(
    name: "descendants", summary: "Print all that is under a node, in tree order", operands: .node,
    options: [.depth, .leaves, .count], example: "espalier descendants Animals --leaves --count"
  ) { invocation in
    let depth = try invocation.arguments.number(.depth) ?? .max
    let leavesOnly = invocation.arguments.has(.leaves)
    try invocation.query { tree, ids in
      guard invocation.arguments.has(.count) else {
        return try tree.forEachDescendant(
          of: ids[0], maxDepth: depth, leavesOnly: leavesOnly, invocation.printer.node)
      }
      try invocation.output.line(
        String(tree.descendantCount(of: ids[0], maxDepth: depth, leavesOnly: leavesOnly)))
    }
  }

  static let commonAncestor: Command = Command(
    name: "common-ancestor",
    summary: "Print the lowest node that is, or is above, each of some nodes",
    details: "Exits with 1 if there is none.", operands: .someNodes,
    example: "espalier common-ancestor Robin Fish"
  ) { invocation in
    try invocation.query { tree, ids in
      guard let node = try tree.commonAncestor(of: ids) else {
        throw Failure(
          ids.isEmpty
            ? "no nodes were given"
            : "they have no common ancestor, since they lie under different top nodes")
      }
      try invocation.printer.node(node)
    }
  }

  static let find: Command = Command(
    name: "find", summary: "Print the nodes whose name contains some text, in any letter case",
    details: "They come as they are stored, which after an import is tree order.",
    operands: Operands(usage: "TEXT", count: 1...1), options: [.searchUnder, .limit],
    example: "espalier find robin --under Birds --limit 10"
  ) { invocation in
    let limit = try invocation.arguments.number(.limit) ?? .max
    let tree = try invocation.tree(.read)
    let under = try invocation.arguments.value(.searchUnder).map { try tree.resolve([$0])[0] }
    try tree.forEachNode(
      matching: invocation.arguments.operands[0], under: under, limit: limit,
      invocation.printer.node)
    if try tree.statistics().nodeCount == 0 { try invocation.noteIfTreeIsEmpty() }
  }

  static let stats: Command = Command(
    name: "stats", summary: "Print the tree's figures", example: "espalier stats --json"
  ) { invocation in
    let figures = try invocation.tree(.read).statistics()
    try invocation.printer.figures([
      "nodes": figures.nodeCount, "roots": figures.topNodeCount, "leaves": figures.leafCount,
      "depth": figures.depth,
    ])
    if figures.nodeCount == 0 { try invocation.noteIfTreeIsEmpty() }
  }
}

extension Invocation {
  /// Runs a query on the nodes that the operands refer to. It tries them as ids first, which spares
  /// looking each up twice, so `body` must print nothing before it has found them all.
  fileprivate func query(_ body: (Tree, [NodeID]) throws -> Void) throws {
    let tree = try tree(.read)
    let references = try nodeOperands()
    do {
      try body(tree, references.map { NodeID($0) })
    } catch let error as EspalierError where error.code == .nodeNotFound {
      try body(tree, tree.resolve(references))
    }
  }
}

import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let keyed: Option = Option(
    name: "keyed", help: "Say on each line which node it is an ancestor of")
  fileprivate static let best: Option = Option(
    name: "best", help: "The exact id first, then whole names and aliases, then names that start so"
  )
  fileprivate static let inData: Option = Option(
    name: "in-data", help: "Also search the values in the data")
  fileprivate static let leaves: Option = Option(name: "leaves", help: "Only the leaves")
  fileprivate static let searchUnder: Option = Option(
    name: "under", value: "NODE", help: "Search only under this node")
}

extension Command {
  static let get: Command = Command(
    name: "get", summary: "Print nodes", operands: .someNodes,
    options: [.columns, .tableFormat, .keepGoing],
    example: "espalier get Birds --json"
  ) { invocation in
    guard invocation.arguments.has(.keepGoing) else {
      return try invocation.query { tree, ids in
        let print = try invocation.nodePrinter(for: tree)
        for node in try tree.nodes(ids) { try print(node, nil) }
      }
    }
    let tree = try invocation.tree(.read).nodes
    let inputs = try invocation.nodeOperands(keepingBlanks: true)
    let batch = Batch(invocation)
    let print = try invocation.nodePrinter(for: tree)
    try batch.forEachLine(of: inputs, results: tree.resolveEach(inputs), miss: batch.printBlankNode)
    {
      ids, input in
      for node in try tree.nodes(ids) {
        _ = try input()
        try print(node, nil)
      }
    }
    try batch.finish()
  }

  static let children: Command = Command(
    name: "children", summary: "Print a node's children, or the top nodes",
    operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.condition, .decimal, .columns, .tableFormat, .count],
    example: "espalier children Animals"
  ) { invocation in
    try invocation.listDescendants(maxDepth: 1)
  }

  static let ancestors: Command = Command(
    name: "ancestors", summary: "Print each node's ancestors, from the top down",
    operands: .someNodes, options: [.keyed, .columns, .tableFormat, .keepGoing],
    example: "espalier ancestors --keyed - < ids.txt"
  ) { invocation in
    let isKeyed = invocation.arguments.has(.keyed)
    let batch = Batch(invocation)
    try invocation.query(in: batch) { tree, ids in
      let print = try invocation.nodePrinter(for: tree, isKeyed: isKeyed)
      try tree.forEachLineage(of: ids) { id, ancestors in
        for ancestor in ancestors { try print(ancestor, isKeyed ? id : nil) }
      }
    }
    try batch.finish()
  }

  static let descendants: Command = Command(
    name: "descendants",
    summary: "Print all that is under a node, or the whole tree, in tree order",
    operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.depth, .leaves, .condition, .decimal, .columns, .tableFormat, .count],
    example: "espalier descendants Animals --where 'legs>=4' --count"
  ) { invocation in
    try invocation.listDescendants(maxDepth: invocation.arguments.number(.depth) ?? .max)
  }

  static let find: Command = Command(
    name: "find",
    summary:
      "Print the nodes whose name or an alias contains some text, whatever its case and accents",
    details:
      "They come as they are stored, which after an import is tree order. `espalier optimize` makes it faster.",
    operands: Operands(usage: "TEXT", count: 1...1),
    options: [
      .searchUnder, .best, .inData, .condition, .decimal, .limit, .columns, .tableFormat, .count,
    ],
    example: "espalier find robin --under Birds --best --limit 10"
  ) { invocation in
    let arguments = invocation.arguments
    var query = NodeQuery(matching: arguments.operands[0], where: try invocation.conditions())
    query.putsBestFirst = arguments.has(.best)
    query.searchesData = arguments.has(.inData)
    query.limit = try arguments.number(.limit) ?? .max
    let tree = try invocation.tree(.read).nodes
    query.root = try arguments.value(.searchUnder).map { try tree.resolve([$0])[0] }
    var aliases: [(alias: String, id: NodeID)] = []
    try invocation.answer(query, in: tree) { node in
      if let alias = query.matchingAlias(of: node) { aliases.append((alias, node.id)) }
    }
    if !aliases.isEmpty { Terminal.note(aliases: aliases) }
    if try tree.statistics().nodeCount == 0 { try invocation.noteIfTreeIsEmpty() }
  }

  static let stats: Command = Command(
    name: "stats", summary: "Print the tree's figures", example: "espalier stats --json"
  ) { invocation in
    let figures = try invocation.tree(.read).nodes.statistics()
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
  func query(in batch: Batch? = nil, _ body: (Tree, [NodeID]) throws -> Void) throws {
    let tree = try tree(.read).nodes
    let references = try nodeOperands()
    do {
      try body(tree, references.map { NodeID($0) })
    } catch let error as EspalierError where error.code == .nodeNotFound {
      let results = try tree.resolveEach(references)
      for case .failure(let miss) in results { try (batch ?? Batch(self)).miss(miss) }
      try body(tree, results.compactMap { try? $0.get() })
    }
  }

  fileprivate func listDescendants(maxDepth: Int) throws {
    var nodes = NodeQuery(where: try conditions())
    nodes.maxDepth = maxDepth
    nodes.leavesOnly = arguments.has(.leaves)
    try query { tree, ids in
      nodes.root = ids.first
      try answer(nodes, in: tree)
    }
    if arguments.operands.isEmpty { try noteIfTreeIsEmpty() }
  }
}

import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let joiner: Option = Option(
    name: "separator", value: "S", help: "What goes between the names (;)")
  fileprivate static let rankKey: Option = Option(
    name: "by", value: "KEY", help: "The key of the data that --pick goes by")
  fileprivate static let ranks: Option = Option(
    name: "pick", value: "V,V", help: "A column for each: the name on the path with that value")
  fileprivate static let eachLine: Option = Option(
    name: "each-line", help: "With -, answer each line of tab-separated nodes on standard input")
}

extension Command {
  static let lineage: Command = Command(
    name: "lineage", summary: "Print each node's path of names on one line, or chosen ranks of it",
    details:
      "A line starts with its input and a tab. Where a path has a picked value twice, the lower counts.",
    operands: .someNodes, options: [.joiner, .rankKey, .ranks, .keepGoing],
    example: "espalier lineage --by rank --pick phylum,genus --keep-going - < ids.txt"
  ) { invocation in
    let arguments = invocation.arguments
    let printer = invocation.printer
    let key = arguments.value(.rankKey)
    let values = arguments.list(.ranks) ?? []
    guard (key == nil) == values.isEmpty, key == nil || !arguments.has(.joiner) else {
      throw arguments.misuse("--by KEY and --pick V,V go together, and not with --separator")
    }
    guard Set(values).count == values.count else {
      throw arguments.misuse("--pick names a value twice")
    }
    let separator = arguments.value(.joiner).map { $0 == "tab" || $0 == #"\t"# ? "\t" : $0 } ?? ";"
    let tree = try invocation.tree(.read).nodes
    let inputs = try invocation.nodeOperands(keepingBlanks: arguments.has(.keepGoing))
    let batch = Batch(invocation)
    if let key { try tree.requireKey(key) }
    let blanks = [String](repeating: "", count: max(values.count, 1))
    try batch.forEachLine(
      of: inputs, results: tree.resolveEach(inputs), blank: blanks, startsWithInput: true
    ) {
      ids, input in
      guard let key else {
        return try tree.forEachPath(to: ids) {
          try printer.lineage($1, of: input(), separator: separator)
        }
      }
      let unknown = try tree.forEachPath(to: ids, by: key, picking: values) {
        try printer.picked(Array(zip(values, $1)), of: input())
      }
      for value in unknown {
        Terminal.note("no node has the \(quoted(key)) \(quoted(value)), so its column is empty")
      }
    }
    try batch.finish()
  }

  static let commonAncestor: Command = Command(
    name: "common-ancestor",
    summary: "Print the lowest node that is, or is above, each of some nodes",
    details: "Exits with 1 if there is none.", operands: .someNodes,
    options: [.eachLine, .keepGoing, .columns],
    example: "espalier common-ancestor Robin Fish"
  ) { invocation in
    guard !invocation.arguments.has(.eachLine) else {
      return try invocation.printCommonAncestorOfEachLine()
    }
    guard !invocation.arguments.has(.keepGoing) else {
      throw invocation.arguments.misuse("--keep-going goes with --each-line")
    }
    try invocation.query { tree, ids in
      guard let node = try tree.commonAncestor(of: ids) else {
        throw Failure(ids.isEmpty ? "no nodes were given" : "they have \(noCommonAncestor)")
      }
      try invocation.nodePrinter(for: tree)(node, nil)
    }
  }
}

private let noCommonAncestor: String =
  "no common ancestor, since they lie under different top nodes"

extension Invocation {
  fileprivate func printCommonAncestorOfEachLine() throws {
    guard arguments.operands == ["-"] else {
      throw arguments.misuse("--each-line reads standard input, so its one argument is -")
    }
    let tree = try tree(.read).nodes
    let batch = Batch(self)
    let print = try nodePrinter(for: tree)
    let blank = try batch.blankNode()
    let lines = try standardInputLines(limit: .line, keepingBlanks: batch.keepsGoing)
    let references = lines.map {
      $0.utf8.split(separator: 0x09).map { String(decoding: $0, as: UTF8.self) }
    }
    var resolved = try tree.resolveEach(references.flatMap { $0 })[...]
    let groups = references.map { line -> Result<[NodeID], EspalierError> in
      defer { resolved = resolved.dropFirst(line.count) }
      return Result { () throws(EspalierError) in
        guard !line.isEmpty else {
          throw EspalierError(.invalidInput, "a line names no node")
        }
        return try resolved.prefix(line.count).map { result throws(EspalierError) in
          try result.get()
        }
      }
    }
    let ancestors = try tree.commonAncestors(ofEach: groups.map { (try? $0.get()) ?? [] })
    let results = lines.indices.map { index in
      groups[index].flatMap { _ in
        ancestors[index].map(Result.success)
          ?? .failure(
            EspalierError(.invalidInput, "\(listed(references[index])) have \(noCommonAncestor)"))
      }
    }
    try batch.forEachLine(of: lines, results: results, blank: blank) { nodes, input in
      for node in nodes {
        let line = try input()
        try print(node, printer.usesJSON ? NodeID(line) : nil)
      }
    }
    try batch.finish()
  }
}

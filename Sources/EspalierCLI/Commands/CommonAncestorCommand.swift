import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let eachLine: Option = Option(
    name: "each-line", help: "With -, answer each line of tab-separated nodes on standard input")
}

extension Command {
  static let commonAncestor: Command = Command(
    name: "common-ancestor",
    summary: "Print the lowest node that is, or is above, each of some nodes",
    details: "Exits with 1 if there is none.", operands: .someNodes,
    options: [.eachLine, .keepGoing, .columns, .tableFormat],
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
    try batch.forEachLine(of: lines, results: results, miss: batch.printBlankNode) { nodes, input in
      for node in nodes {
        let line = try input()
        try print(node, printer.usesJSON ? NodeID(line) : nil)
      }
    }
    try batch.finish()
  }
}

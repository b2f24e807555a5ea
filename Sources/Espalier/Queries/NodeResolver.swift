import EspalierSQLite

/// Finds nodes by id, or else by name.
struct NodeResolver {
  private static let candidatesShown: Int = 10

  let connection: Connection
  let treeName: String

  func resolve(_ references: [String]) throws -> [NodeID] {
    let tree = try connection.trees.find(treeName)?.key ?? 0
    // Names are held as ids, to be compared by their bytes.
    let references = references.map { NodeID($0) }
    let names = Set(try references.filter { try connection.nodes.key(of: $0, tree: tree) == nil })
    guard !names.isEmpty else { return references }
    let matches = try keys(named: names)
    return try references.map { names.contains($0) ? try only(matches[$0] ?? [], named: $0) : $0 }
  }

  private func keys(named names: Set<NodeID>) throws -> [NodeID: [Int64]] {
    var isLength = [Bool](repeating: false, count: 256)
    for name in names { isLength[name.text.utf8.count % 256] = true }
    var matches: [NodeID: [Int64]] = [:]
    try QueryRepository(connection: connection, treeName: treeName)?.scan(
      names: { [isLength] in isLength[$0.count % 256] && names.contains(NodeID($0.text)) },
      while: { row in
        matches[NodeID(row.name), default: []].append(row.key)
        return true
      })
    return matches
  }

  private func only(_ keys: [Int64], named name: NodeID) throws -> NodeID {
    guard let first = keys.first else {
      throw EspalierError(
        .nodeNotFound,
        "no node in the tree \(quoted(treeName)) has the id or the name \(quoted(name))")
    }
    guard keys.count > 1 else { return try connection.nodes.id(of: first) }
    var candidates = try keys.prefix(Self.candidatesShown).map { key in
      let node = try connection.nodes.node(key: key)
      return "\(quoted(node.id)) (\(node.parent.map { "under \(quoted($0))" } ?? "at the top"))"
    }
    if keys.count > candidates.count { candidates.append("\(keys.count - candidates.count) more") }
    throw EspalierError(
      .invalidInput,
      "\(keys.count) nodes are named \(quoted(name)); use one of their ids: "
        + candidates.joined(separator: ", "))
  }
}

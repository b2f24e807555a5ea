extension QueryRepository {
  func nodes(withIDs ids: [NodeID]) throws -> [Node] {
    var lineage = Lineage(queries: self)
    return try ids.map { try lineage.node(row(of: $0)) }
  }

  func forEachLineage(of ids: [NodeID], _ body: (NodeID, [Node]) throws -> Void) throws {
    var lineage = Lineage(queries: self)
    var parents = [Int64](repeating: 0, count: ids.count)
    for index in ids.indicesSorted(byID: \.self) { parents[index] = try row(of: ids[index]).parent }
    for (id, parent) in zip(ids, parents) { try body(id, lineage.path(to: parent)) }
  }

  func commonAncestor(of ids: [NodeID]) throws -> Node? {
    let keys = try ids.map(key)
    guard let first = keys.first else { return nil }
    let path = try nodes.path(to: first).map(\.key)
    // For each node seen so far, the level at which its line meets the first node's.
    var meets = Dictionary(path.enumerated().map { ($1, $0) }) { first, _ in first }
    var lowest = path.count - 1
    for key in keys {
      let line = try climb(from: key, until: { meets[$0] != nil }, reading: nodes.record)
      let level = try NodeRepository.existing(meets[line.last?.parent ?? key])
      for node in line { meets[node.key] = level }
      lowest = min(lowest, level)
    }
    return lowest == 0 ? nil : try nodes.node(key: path[lowest])
  }
}

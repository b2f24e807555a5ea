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

  /// Visits the nodes with some ids, once all are found. Their keys are looked up in the order of the index.
  func forEachRow(of ids: [NodeID], _ body: (NodeID, Row) throws -> Void) throws {
    var keys = [Int64](repeating: 0, count: ids.count)
    for index in ids.indicesSorted(byID: \.self) {
      guard let key = try nodes.key(of: ids[index], tree: tree.key) else {
        throw EspalierError.noNode(ids[index], tree: treeName)
      }
      keys[index] = key
    }
    for (id, key) in zip(ids, keys) { try body(id, row(key: key)) }
  }

  /// Visits each id with the names on its path whose data has `values` for `key`, and returns the values that
  /// no node of the tree has.
  func forEachLineage(
    of ids: [NodeID], by key: String, picking values: [String],
    _ body: (NodeID, [String?]) throws -> Void
  ) throws -> [String] {
    let columns = Dictionary(values.enumerated().map { ($1, $0) }) { first, _ in first }
    let firsts = values.map { columns[$0] ?? 0 }
    var isUsed = values.map { _ in false }
    var lineage = Lineage(queries: self) { node in
      let column = node.value(forKey: key).flatMap { columns[$0] }
      if let column { isUsed[column] = true }
      return column
    }
    try forEachRow(of: ids) { id, row in
      let names = try lineage.pick(values.count, onPathTo: row)
      try body(id, firsts.map { names[$0] })
    }
    return try zip(values, firsts).filter { value, column in
      try !isUsed[column] && !hasNode(key: key) { $0.text.text == value }
    }.map(\.0)
  }
}

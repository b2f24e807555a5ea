extension Snapshot {
  func ancestors(of id: NodeID) throws -> [Node] {
    let depth = try line(to: id, in: reader(.open)).count
    guard let queries = try QueryRepository(connection: connection, treeName: scope.tree) else {
      return []
    }
    var lineage = Lineage(queries: queries)
    return try lineage.path(to: queries.row(of: id).parent).suffix(depth - 1)
  }

  /// The node's row, or that of its lowest visible ancestor.
  func index(nearest id: NodeID) throws -> Int? {
    let open = reader(.open)
    let line = try line(to: id, in: open).prefix(version.settings.maxLevel ?? .max)
    return try (line.first { !$0.isOn } ?? line.last).flatMap {
      try locator(open)?.index(of: $0.node.key)
    }
  }

  /// For a row, its node's place among its siblings at each level.
  func ordinals(ofRow index: Int) throws -> [Int] {
    guard let locator = try self.locator(), (0..<locator.count).contains(index) else {
      throw EspalierError.noRow(index)
    }
    let nodes = try locator.path(toRow: index)
    return try zip(nodes.dropFirst(), nodes).map {
      try locator.open.place(of: $0.node, in: $1.node).children
    }
  }

  /// The node that has these places among its siblings, from level 1 down.
  func node(at path: [Int]) throws -> (node: FlagState, locator: RowLocator) {
    guard !path.isEmpty, let locator = try locator(),
      let node = try path.reduce(
        locator.root,
        { parent, ordinal in try parent.flatMap { try locator.child(of: $0, at: ordinal) } })
    else { throw EspalierError(.nodeNotFound, "the outline has no node at the path \(path)") }
    return (node, locator)
  }

  /// The states from level 1 down to a node itself.
  private func line(to id: NodeID, in reader: FlagReader) throws -> ArraySlice<FlagState> {
    let root = try requireRoot()
    return try reader.path(to: state(of: id, in: reader).node.key).drop { $0.node.key != root }
      .dropFirst()
  }
}

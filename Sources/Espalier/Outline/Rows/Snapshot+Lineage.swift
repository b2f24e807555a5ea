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
    let line = try line(to: lowestInView(from: id), in: open).prefix(
      version.settings.maxLevel ?? .max)
    return try (line.first { !$0.isOn } ?? line.last).flatMap {
      try locator(open)?.index(of: $0.node.key)
    }
  }

  /// For a row, its node's place among its siblings at each level.
  func ordinals(ofRow index: Int) throws -> [Int] {
    let (nodes, locator) = try path(toRow: index)
    return try zip(nodes.dropFirst(), nodes).map {
      try locator.open.place(of: $0.node, in: $1.node).children
    }
  }

  func siblingPlace(ofRow index: Int) throws -> (index: Int, count: Int) {
    let (nodes, locator) = try path(toRow: index)
    let parent = nodes[nodes.count - 2].node
    return (
      try locator.open.place(of: nodes[nodes.count - 1].node, in: parent).children,
      parent.subtree.children
    )
  }

  func ancestorIndexes(ofRow index: Int) throws -> [Int] {
    let (nodes, locator) = try path(toRow: index)
    return try nodes.dropFirst().dropLast().compactMap { try locator.index(of: $0.node.key) }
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

  /// The nodes from the root down to a row.
  private func path(toRow index: Int) throws -> (nodes: [FlagState], locator: RowLocator) {
    guard let locator = try locator(), (0..<locator.count).contains(index) else {
      throw EspalierError.noRow(index)
    }
    return (try locator.path(toRow: index), locator)
  }

  /// A node itself, or if the view leaves it out, its lowest ancestor that the view has.
  private func lowestInView(from id: NodeID) throws -> NodeID {
    let nodes = connection.nodes
    guard let view = version.view, let key = try nodes.key(of: id, tree: view.profile.tree) else {
      return id
    }
    let lowest = try nodes.path(to: key).last { try nodes.key(for: $0.key, in: view.space) != nil }
    return try lowest.map { try nodes.id(of: $0.key) } ?? id
  }

  /// The states from level 1 down to a node itself.
  private func line(to id: NodeID, in reader: FlagReader) throws -> ArraySlice<FlagState> {
    let root = try requireRoot()
    return try reader.path(to: state(of: id, in: reader).node.key).drop { $0.node.key != root }
      .dropFirst()
  }
}

extension Outline {
  /// A node's ancestors in this outline, from level 1 down, as for a breadcrumb.
  ///
  /// - Complexity: O(*d*)
  public func ancestors(of id: NodeID) throws -> [Node] {
    try reading { snapshot in
      let depth: Int = try snapshot.line(to: id, in: snapshot.reader(.open)).count
      guard
        let queries: QueryRepository = try QueryRepository(
          connection: snapshot.connection, treeName: tree.name)
      else { return [] }
      var lineage: Lineage = Lineage(queries: queries)
      return try lineage.path(to: queries.row(of: id).parent).suffix(depth - 1)
    }
  }

  /// The row that stands for a node: its own, or if it is hidden, that of its lowest visible ancestor.
  /// That is where a highlight belongs after a change. Nil if the outline has no such node.
  ///
  /// - Complexity: O(*d* log *s*)
  public func index(nearest id: NodeID) throws -> Int? {
    do {
      return try reading { snapshot in
        let open: FlagReader = snapshot.reader(.open)
        let line: ArraySlice<FlagState> = try snapshot.line(to: id, in: open).prefix(
          snapshot.version.settings.maxLevel ?? .max)
        return try (line.first { !$0.isOn } ?? line.last).flatMap {
          try snapshot.locator(open)?.index(of: $0.node.key)
        }
      }
    } catch let error as EspalierError where error.code == .nodeNotFound {
      return nil
    }
  }
}

extension Snapshot {
  /// From level 1 down to the node itself.
  fileprivate func line(to id: NodeID, in reader: FlagReader) throws -> ArraySlice<FlagState> {
    let root: Int64 = try requireRoot()
    return try reader.path(to: state(of: id, in: reader).node.key).drop { $0.node.key != root }
      .dropFirst()
  }
}

extension Outline {
  /// The ids and names of a node's ancestors in this outline, from level 1 down, as for a breadcrumb.
  ///
  /// - Complexity: O(*d*)
  public func ancestors(of id: NodeID) throws -> [(id: NodeID, name: String)] {
    try reading { snapshot in
      let nodes: NodeRepository = NodeRepository(connection: snapshot.connection)
      return try snapshot.line(to: id, in: snapshot.reader(.open)).dropLast().map { state in
        let (id, name, _): (NodeID, String, String?) = try nodes.text(of: state.node.key)
        return (id, name)
      }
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

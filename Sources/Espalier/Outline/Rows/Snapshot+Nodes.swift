extension Snapshot {
  func key(of id: NodeID) throws -> Int64? {
    try version.tree.flatMap { try connection.nodes.key(of: id, tree: $0.key) }
  }

  func id(of state: FlagState) throws -> NodeID {
    try connection.nodes.id(of: state.node.key)
  }

  func requireRoot() throws -> Int64 {
    guard let root = version.root else {
      throw EspalierError.noNode(scope.root ?? .anchor, tree: scope.tree)
    }
    return root
  }

  /// A node's state. It must be inside the outline, though it may be hidden.
  func state(of id: NodeID, in reader: FlagReader) throws -> FlagState {
    var known: [Int64: Bool] = [:]
    return try state(of: id, in: reader, knowing: &known)
  }

  /// The state of a node inside the outline. `known` keeps which ancestors are the root or under it.
  func state(of id: NodeID, in reader: FlagReader, knowing known: inout [Int64: Bool]) throws
    -> FlagState
  {
    guard let key = try key(of: id) else { throw EspalierError.noNode(id, tree: scope.tree) }
    let state = try reader.state(of: key)
    guard let rootID = scope.root else { return state }
    let root = try requireRoot()
    guard
      try isNode(
        state.node.parent, within: root, knowing: &known, reading: { try reader.state(of: $0).node }
      )
    else {
      throw EspalierError(
        .nodeNotFound, "\(quoted(id)) is not under the outline's root, \(quoted(rootID))")
    }
    return state
  }
}

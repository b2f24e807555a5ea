extension Snapshot {
  func requireRoot() throws -> Int64 {
    guard let root: Int64 = version.root else { throw missing(scope.root ?? .anchor) }
    return root
  }

  /// A node's state. It must be inside the outline, though it may be hidden.
  func state(of id: NodeID, in reader: FlagReader) throws -> FlagState {
    guard let key: Int64 = try key(of: id) else { throw missing(id) }
    let state: FlagState = try reader.state(of: key)
    guard let rootID: NodeID = scope.root else { return state }
    let root: Int64 = try requireRoot()
    guard try reader.path(to: key).dropLast().contains(where: { $0.node.key == root }) else {
      throw EspalierError(
        .nodeNotFound, "\(quoted(id)) is not under the outline's root, \(quoted(rootID))")
    }
    return state
  }

  private func missing(_ id: NodeID) -> EspalierError {
    EspalierError(
      .nodeNotFound, "the tree \(quoted(scope.tree)) has no node with the id \(quoted(id))")
  }
}

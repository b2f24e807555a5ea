extension Snapshot {
  /// A node's key in the outline's tree or view.
  func key(of id: NodeID) throws -> Int64? {
    try keyInTree(of: id).flatMap { try connection.nodes.key(for: $0, in: version.space) }
  }

  func id(of state: FlagState) throws -> NodeID {
    try connection.nodes.id(of: state.node.key)
  }

  /// The sums of a row of the outline's view. Any other node has none.
  func sums(of key: Int64) throws -> [String: Amount] {
    let keys = try summedKeys()
    guard !keys.isEmpty, KeySpace(of: key) == version.space else { return [:] }
    var sums: [String: Amount] = [:]
    try queries()?.visit(key, depth: 0) { sums = try ViewSums.amounts(in: $0.sums, keys: keys) }
    return sums
  }

  /// Throws unless the view and the root are there. The view may leave the root out.
  func requireScope() throws {
    if let name = scope.view, version.view == nil {
      throw EspalierError.noView(name, tree: scope.tree)
    }
    guard let root = scope.root, version.root == nil, try keyInTree(of: root) == nil else { return }
    throw EspalierError.noNode(root, tree: scope.tree)
  }

  func requireRoot() throws -> Int64 {
    guard let root = version.root else { throw try absence(of: scope.root ?? .anchor) }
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
    guard version.root != nil || scope.view == nil, let key = try key(of: id) else {
      throw try absence(of: id)
    }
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

  private func keyInTree(of id: NodeID) throws -> Int64? {
    try version.tree.flatMap { try connection.nodes.key(of: id, tree: $0.key) }
  }

  /// The error for a node that the outline doesn't have.
  private func absence(of id: NodeID) throws -> EspalierError {
    guard let view = scope.view else { return .noNode(id, tree: scope.tree) }
    guard version.view != nil else { return .noView(view, tree: scope.tree) }
    guard try keyInTree(of: id) != nil else { return .noNode(id, tree: scope.tree) }
    return .leftOut(version.root == nil ? scope.root ?? id : id, byView: view)
  }
}

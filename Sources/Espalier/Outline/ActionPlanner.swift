/// Turns what a user asks for into the marks that it writes.
struct ActionPlanner {
  let snapshot: Snapshot
  let reader: FlagReader

  /// The node's state. It must be inside the outline.
  func node(_ id: NodeID) throws -> FlagState {
    try snapshot.state(of: id, in: reader)
  }

  func expand(_ node: FlagState, recursively: Bool) -> Action {
    setOpen(true, node, recursively: recursively)
  }

  func collapse(_ node: FlagState, recursively: Bool) -> Action {
    setOpen(false, node, recursively: recursively)
  }

  func reveal(_ node: FlagState) throws -> Action {
    var action: Action = Action()
    for ancestor in try ancestorsBelowRoot(of: node) { action.set(.own, true, at: ancestor) }
    return action
  }

  func setAll(_ isOn: Bool) throws -> Action {
    var action: Action = Action()
    action.set(.below, isOn, at: try snapshot.requireRoot())
    return action
  }

  func expand(toLevel level: Int) throws -> Action {
    guard level >= 1 else {
      throw EspalierError(.invalidInput, "there is no level \(level); the top nodes are at level 1")
    }
    var action: Action = try setAll(false)
    let branches: [Int64] = try NodeRepository(connection: reader.connection)
      .branches(under: snapshot.requireRoot(), depth: level - 1)
    for branch in branches { action.set(.own, true, at: branch) }
    return action
  }

  private func setOpen(_ isOpen: Bool, _ node: FlagState, recursively: Bool) -> Action {
    var action: Action = Action()
    guard node.node.isBranch else { return action }
    action.set(.own, isOpen, at: node.node.key)
    if recursively { action.set(.below, isOpen, at: node.node.key) }
    return action
  }

  private func ancestorsBelowRoot(of node: FlagState) throws -> [Int64] {
    let rootLevel: Int = try reader.state(of: snapshot.requireRoot()).level
    return try reader.path(to: node.node.key).dropLast().dropFirst(rootLevel + 1).map(\.node.key)
  }
}

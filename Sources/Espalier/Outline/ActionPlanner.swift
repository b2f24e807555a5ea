/// Applies the rules of actions to an outline's nodes.
final class ActionPlanner: ActionRules {
  let snapshot: Snapshot
  /// A reader of the flag that is acted on.
  let reader: FlagReader
  /// For each node that has been climbed through, whether it is the outline's root or under it.
  private var isInside: [Int64: Bool] = [:]
  /// While several actions are planned, the ancestors that a later one of them marks.
  private var markedAncestors: Set<Int64>?

  init(snapshot: Snapshot, reader: FlagReader) {
    self.snapshot = snapshot
    self.reader = reader
  }

  var settings: OutlineSettings { snapshot.version.settings }

  func root() throws -> Int64 {
    try snapshot.requireRoot()
  }

  func ancestorsToMark(of key: Int64, pastRoot: Bool) throws -> [Int64] {
    let top =
      pastRoot
      ? snapshot.version.tree.map { snapshot.version.space.key(for: $0.anchor) } : try root()
    return try climb(
      from: reader.state(of: key).node.parent,
      until: { $0 == top || markedAncestors?.insert($0).inserted == false },
      reading: { try reader.state(of: $0).node }
    ).reversed().map(\.key)
  }

  /// The node's state. It must be inside the outline.
  func node(_ id: NodeID) throws -> FlagState {
    try snapshot.state(of: id, in: reader, knowing: &isInside)
  }

  /// An action for each node, in order, without the marks on ancestors that a later one would
  /// replace. So nodes that share a long path pay for it once.
  func actions(on ids: [NodeID], _ plan: (FlagState) throws -> Action) throws -> [Action] {
    let keys = try ids.map { try node($0).node.key }
    markedAncestors = []
    defer { markedAncestors = nil }
    return try keys.reversed().map { try plan(reader.state(of: $0)) }.reversed()
  }

  /// Makes an action on the selection reach only the view's nodes. A mark on all that is below a node stays where the
  /// view has all of that, and otherwise gives way to marks on those of its children that need them.
  ///
  /// Single selection is left alone, since it has to clear the nodes that the view leaves out too.
  func confinedToView(_ action: Action) throws -> Action {
    guard snapshot.version.view != nil, reader.tallies.set.flag == .selected,
      settings.selection != .single
    else { return action }
    var confined = Action(marks: action.marks.filter { $0.reach == .own })
    for mark in action.marks where mark.reach == .below {
      var pending = [try reader.state(of: mark.node)]
      while let state = pending.popLast() {
        let inTree = try reader.connection.nodes.record(key: KeySpace.tree.key(for: state.node.key))
        guard inTree.subtree.size > state.node.subtree.size else {
          confined.set(.below, mark.isOn, at: state.node.key)
          continue
        }
        for entry in try reader.tallies.children(of: state.node.key, atLeastAsHighAs: 0) {
          let child = state.child(entry.node, tally: entry.tally)
          try confined.marks.requireRoomToAppend()
          if child.isOn != mark.isOn { confined.set(.own, mark.isOn, at: child.node.key) }
          if child.node.isBranch, child.passedDown.isOn != mark.isOn || child.hasLiveMarksInside {
            pending.append(child)
          }
        }
      }
    }
    return confined
  }

  func toggleEffect(on node: FlagState) throws -> ToggleResult.Effect {
    let level = try node.level - reader.state(of: snapshot.requireRoot()).level
    guard node.node.isBranch, level != snapshot.version.settings.maxLevel else { return .activated }
    return node.isOn ? .collapsed : .expanded
  }

  func expand(_ node: FlagState, recursively: Bool = false) throws -> Action {
    if recursively { try refuseInAccordion("expanding recursively") }
    return node.node.isBranch
      ? try setOpen(true, node.node.key, recursively: recursively) : Action()
  }

  func collapse(_ node: FlagState, recursively: Bool = false) throws -> Action {
    node.node.isBranch ? try setOpen(false, node.node.key, recursively: recursively) : Action()
  }

  func expand(toLevel level: Int) throws -> Action {
    try refuseInAccordion("expanding to a level")
    guard level >= 1 else {
      throw EspalierError(.invalidInput, "there is no level \(level); the top nodes are at level 1")
    }
    var action = try setAll(false)
    let branches = try reader.connection.nodes.branches(
      under: snapshot.requireRoot(), depth: level - 1)
    for branch in branches { action.set(.own, true, at: branch) }
    return action
  }

  func ancestorsBelowRoot(of node: FlagState) throws -> ArraySlice<FlagState> {
    let rootLevel = try reader.state(of: snapshot.requireRoot()).level
    return try reader.path(to: node.node.key).dropLast().dropFirst(rootLevel + 1)
  }
}

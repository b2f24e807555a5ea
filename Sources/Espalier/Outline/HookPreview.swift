/// Tells which branches an action is about to open and close, for an outline's hooks.
struct HookPreview {
  struct Branches {
    var opening: [NodeID] = []
    var closing: [NodeID] = []
  }

  let planner: ActionPlanner
  private let snapshot: Snapshot

  init(snapshot: Snapshot) {
    self.snapshot = snapshot
    planner = ActionPlanner(snapshot: snapshot, reader: snapshot.reader(.open))
  }

  func toggling(_ id: NodeID, effect: ToggleResult.Effect) throws -> Branches {
    switch effect {
    case .activated: Branches()
    case .expanded: try expanding([id], recursively: false)
    case .collapsed: try collapsing([id])
    }
  }

  func expanding(_ ids: [NodeID], recursively: Bool) throws -> Branches {
    let nodes = try distinct(ids).filter(\.node.isBranch)
    // Planning it throws whatever the action would, before any hook has been told of it.
    _ = try planner.actions(on: ids) { try planner.expand($0, recursively: recursively) }
    guard isAccordion, let last = nodes.last else { return try opening(nodes) }
    return try opening(only: planner.ancestorsBelowRoot(of: last) + [last])
  }

  func collapsing(_ ids: [NodeID]) throws -> Branches {
    Branches(
      closing: try distinct(ids).filter { $0.node.isBranch && $0.isOn }.map(snapshot.id(of:)))
  }

  func revealing(_ id: NodeID) throws -> Branches {
    let ancestors = Array(try planner.ancestorsBelowRoot(of: planner.node(id)))
    return isAccordion ? try opening(only: ancestors) : try opening(ancestors)
  }

  private var isAccordion: Bool { snapshot.version.settings.expansion == .accordion }

  private func distinct(_ ids: [NodeID]) throws -> [FlagState] {
    var seen: Set<NodeID> = []
    return try ids.filter { seen.insert($0).inserted }.map(planner.node)
  }

  private func opening(_ nodes: [FlagState]) throws -> Branches {
    Branches(opening: try nodes.filter { !$0.isOn }.map(snapshot.id(of:)))
  }

  private func opening(only path: [FlagState]) throws -> Branches {
    Branches(opening: try opening(path).opening, closing: try closedByAccordion(keeping: path))
  }

  /// The outermost visible open branches off a path that starts at level 1.
  private func closedByAccordion(keeping path: [FlagState]) throws -> [NodeID] {
    let reader = planner.reader
    let kept = Set(path.map(\.node.key))
    return try ([reader.state(of: snapshot.requireRoot())] + path.prefix(while: \.isOn)).flatMap {
      parent in
      try
        (parent.passedDown.isOn
        ? reader.branches(under: parent)
        : reader.children(of: parent, newerThan: parent.passedDown))
        .filter { $0.isOn && $0.node.isBranch && !kept.contains($0.node.key) }
        .map(snapshot.id(of:))
    }
  }
}

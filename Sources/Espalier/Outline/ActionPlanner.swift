/// Turns what a user asks for into the marks that it writes, by the user's policy and mode.
final class ActionPlanner {
  let snapshot: Snapshot
  /// A reader of the flag that is acted on.
  let reader: FlagReader
  /// For each node that has been climbed through, whether it is the outline's root or under it.
  private var isInside: [Int64: Bool] = [:]
  /// While several actions are planned, the ancestors that a later one of them marks.
  private var markedAncestors: Set<Int64>?

  init(snapshot: Snapshot, reader: FlagReader) {
    (self.snapshot, self.reader) = (snapshot, reader)
  }

  private var policy: ExpansionPolicy { snapshot.version.settings.expansion }
  private var mode: SelectionMode { snapshot.version.settings.selection }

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

  // MARK: Expansion

  func toggleEffect(on node: FlagState) throws -> ToggleResult.Effect {
    let level = try node.level - reader.state(of: snapshot.requireRoot()).level
    guard node.node.isBranch, level != snapshot.version.settings.maxLevel else { return .activated }
    return node.isOn ? .collapsed : .expanded
  }

  func expand(_ node: FlagState, recursively: Bool = false) throws -> Action {
    if recursively { try refuseInAccordion("expanding recursively") }
    guard node.node.isBranch else { return Action() }
    var action = policy == .accordion ? try reveal(node) : Action()
    action.set(.own, true, at: node.node.key)
    if recursively || policy == .forget { action.set(.below, recursively, at: node.node.key) }
    return action
  }

  func collapse(_ node: FlagState, recursively: Bool = false) -> Action {
    var action = Action()
    guard node.node.isBranch else { return action }
    action.set(.own, false, at: node.node.key)
    if recursively || policy != .remember { action.set(.below, false, at: node.node.key) }
    return action
  }

  func reveal(_ node: FlagState) throws -> Action {
    var action = policy == .accordion ? try setAll(false) : Action()
    try markAncestors(of: node, below: snapshot.requireRoot(), isOn: true, in: &action)
    return action
  }

  func expandAll() throws -> Action {
    try refuseInAccordion("expanding everything")
    return try setAll(true)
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

  // MARK: Selection

  func setSelected(_ isOn: Bool, _ node: FlagState, recursively: Bool) throws -> Action {
    if recursively { try refuseInSingle("\(isOn ? "selecting" : "deselecting") recursively") }
    var action = mode == .single && isOn ? try setAll(false) : Action()
    action.set(.own, isOn, at: node.node.key)
    if recursively || mode == .cascade { action.set(.below, isOn, at: node.node.key) }
    guard mode == .cascade, !isOn else { return action }
    // An ancestor that loses its last child shows its own flag. This goes past the outline's root.
    try markAncestors(of: node, below: snapshot.version.tree?.anchor, isOn: false, in: &action)
    return action
  }

  func selectAll() throws -> Action {
    try refuseInSingle("selecting everything")
    return try setAll(true)
  }

  // MARK: Both

  func setAll(_ isOn: Bool) throws -> Action {
    Action(marks: [Action.Mark(node: try snapshot.requireRoot(), reach: .below, isOn: isOn)])
  }

  func ancestorsBelowRoot(of node: FlagState) throws -> ArraySlice<FlagState> {
    let rootLevel = try reader.state(of: snapshot.requireRoot()).level
    return try reader.path(to: node.node.key).dropLast().dropFirst(rootLevel + 1)
  }

  private func markAncestors(
    of node: FlagState, below top: Int64?, isOn: Bool, in action: inout Action
  ) throws {
    let ancestors = try climb(
      from: node.node.parent, until: { $0 == top || markedAncestors?.insert($0).inserted == false },
      reading: { try reader.state(of: $0).node })
    for ancestor in ancestors.reversed() { action.set(.own, isOn, at: ancestor.key) }
  }

  private func refuseInAccordion(_ action: String) throws {
    guard policy == .accordion else { return }
    throw EspalierError(
      .notAllowed, "an accordion keeps one branch open, so \(action) needs another expansion policy"
    )
  }

  private func refuseInSingle(_ action: String) throws {
    guard mode == .single else { return }
    throw EspalierError(
      .notAllowed, "single selection holds one node, so \(action) needs another selection mode")
  }
}

import EspalierSQLite

/// Applies the rules of actions to nodes that the store need not have, and reads their flags.
struct StatePlanner: ActionRules {
  let settings: OutlineSettings
  private let connection: Connection
  private let profile: Profile?
  /// The ancestors of the node that is asked about, from the top down.
  private let ancestors: [NodeID]

  init(profile: Profile?, ancestors: [NodeID], on connection: Connection) throws {
    try Limits.checkDepth(ancestors.count + 1)
    self.profile = profile
    self.ancestors = ancestors
    self.connection = connection
    settings = try profile.map(connection.profiles.settings(of:)) ?? OutlineSettings()
  }

  func root() -> NodeID { .anchor }

  func ancestorsToMark(of node: NodeID, pastRoot: Bool) -> [NodeID] { ancestors }

  func isOn(_ flag: Flag, _ id: NodeID) throws -> Bool {
    try max(inherited(flag), mark(flag, .own, on: id)).isOn
  }

  func check(of id: NodeID, children: (NodeID) throws -> [NodeID]?) throws -> Row.Check {
    guard settings.selection == .cascade else { return try isOn(.selected, id) ? .on : .off }
    var seen: Set<Bool> = []
    var pending = [(id: id, inherited: try inherited(.selected), level: ancestors.count + 1)]
    while seen.count < 2, let (id, inherited, level) = pending.popLast() {
      try Limits.checkDepth(level)
      let children = try children(id)
      if children?.isEmpty ?? true {
        seen.insert(try max(inherited, mark(.selected, .own, on: id)).isOn)
      }
      guard children?.isEmpty != true else { continue }
      let below = try max(inherited, mark(.selected, .below, on: id))
      if children == nil { seen.insert(below.isOn) }
      pending += children?.map { ($0, below, level + 1) } ?? []
    }
    return seen.count > 1 ? .mixed : seen.contains(true) ? .on : .off
  }

  func commit(_ action: Marking<NodeID>, to flag: Flag, in transaction: Transaction)
    throws
  {
    let profile = try NodeRepository.existing(profile)
    _ = try Marking.commit(
      [action], for: profile, after: FlagReader(connection: connection, set: profile.set(flag)),
      in: transaction
    ) { ($0, try connection.nodes.keys(of: $0, tree: profile.tree)) }
  }

  private func inherited(_ flag: Flag) throws -> MarkValue {
    try ([.anchor] + ancestors).reduce(.absent) { try max($0, mark(flag, .below, on: $1)) }
  }

  private func mark(_ flag: Flag, _ reach: Reach, on id: NodeID) throws -> MarkValue {
    try profile.flatMap {
      try connection.marks.find(MarkKey(set: $0.set(flag), node: id, reach: reach))
    }?.value ?? .absent
  }
}

/// One user's flags in a tree whose nodes the app keeps itself.
///
/// No node is stored. Each call names a node by its id and the ids of its ancestors, from the top
/// down, since a flag may be inherited. The actions write the same marks as an ``Outline``'s, so they
/// follow the user's settings, and sync with devices that do store the nodes.
public struct TreeState: Sendable {
  let owner: UserTree

  private var database: Database { owner.nodes.database }

  /// Whether a node is open.
  ///
  /// - Complexity: O(ancestors) reads.
  public func isExpanded(_ id: NodeID, under ancestors: [NodeID]) throws -> Bool {
    try read(id, under: ancestors) { try $0.isOn(.open, id) }
  }

  /// Whether a node itself is selected. For a branch's checkbox, see ``check(of:under:children:)``.
  ///
  /// - Complexity: O(ancestors) reads.
  public func isSelected(_ id: NodeID, under ancestors: [NodeID]) throws -> Bool {
    try read(id, under: ancestors) { try $0.isOn(.selected, id) }
  }

  /// What a node's checkbox shows.
  ///
  /// - Parameters:
  ///   - id: The node.
  ///   - ancestors: Its ancestors, from the top down.
  ///   - children: Gives the ids of any node's children, or nil if the app has not loaded them.
  /// - Complexity: O(ancestors + nodes under it) reads. It stops as soon as the check is mixed.
  public func check(
    of id: NodeID, under ancestors: [NodeID], children: (NodeID) throws -> [NodeID]?
  ) throws -> Row.Check {
    try read(id, under: ancestors) { try $0.check(of: id, children: children) }
  }

  /// Opens or closes a node, as the user's ``ExpansionPolicy`` has it.
  ///
  /// - Complexity: O(ancestors)
  public func setExpanded(
    _ isExpanded: Bool, for id: NodeID, under ancestors: [NodeID], recursively: Bool = false
  ) throws {
    try write(.open, id, under: ancestors) {
      try $0.setOpen(isExpanded, id, recursively: recursively)
    }
  }

  /// Selects or deselects a node, as the user's ``SelectionMode`` has it.
  ///
  /// - Complexity: O(ancestors)
  public func setSelected(
    _ isSelected: Bool, for id: NodeID, under ancestors: [NodeID], recursively: Bool = false
  ) throws {
    try write(.selected, id, under: ancestors) {
      try $0.setSelected(isSelected, id, recursively: recursively)
    }
  }

  /// Opens a node's ancestors.
  ///
  /// - Complexity: O(ancestors)
  public func reveal(_ id: NodeID, under ancestors: [NodeID]) throws {
    try write(.open, id, under: ancestors) { try $0.reveal(id) }
  }

  /// Opens or closes every node, with a single mark.
  ///
  /// - Complexity: O(1)
  public func setAllExpanded(_ isExpanded: Bool) throws {
    try write(.open, nil, under: []) { try isExpanded ? $0.expandAll() : $0.setAll(false) }
  }

  /// Selects or deselects every node, with a single mark.
  ///
  /// - Complexity: O(1)
  public func setAllSelected(_ isSelected: Bool) throws {
    try write(.selected, nil, under: []) { try isSelected ? $0.selectAll() : $0.setAll(false) }
  }

  /// A stream that gives a value soon after any commit to the store, such as a sync's. Read the flags
  /// again then. It ends when the store is closed.
  public func changeSignals() -> AsyncStream<Void> {
    database.watcher.commitSignals()
  }

  private func read<Value>(
    _ id: NodeID, under ancestors: [NodeID], _ body: (StatePlanner) throws -> Value
  ) throws -> Value {
    try Self.check(ancestors + [id])
    return try database.read {
      try body(
        StatePlanner(
          profile: $0.profiles.find(user: owner.user, treeNamed: owner.nodes.name),
          ancestors: ancestors, on: $0.connection))
    }
  }

  private func write(
    _ flag: Flag, _ id: NodeID?, under ancestors: [NodeID],
    _ plan: (StatePlanner) throws -> Marking<NodeID>
  ) throws {
    try Self.check(ancestors + (id.map { [$0] } ?? []))
    try owner.writeProfile { transaction, profile in
      let planner = try StatePlanner(
        profile: profile, ancestors: ancestors, on: transaction.connection)
      try planner.commit(plan(planner), to: flag, in: transaction)
    }
  }

  private static func check(_ ids: [NodeID]) throws {
    for id in ids { try Limits.checkIdentifier("the id", bytes: id.text.utf8.count) }
  }
}

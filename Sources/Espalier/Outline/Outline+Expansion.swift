/// What ``Outline/toggle(_:)`` did.
public struct ToggleResult: Hashable, Sendable {
  /// What a toggle does depends on the node.
  public enum Effect: Hashable, Sendable {
    /// It was a closed branch.
    case expanded
    /// It was an open branch.
    case collapsed
    /// It is a leaf, and nothing was written.
    case activated
  }

  /// The node that was toggled.
  public let id: NodeID
  /// What happened to it.
  public let effect: Effect
  /// How the rows changed.
  public let changes: RowChanges
}

extension Outline {
  /// Opens branches, in order, in one transaction. Leaves are left alone.
  ///
  /// - Parameters:
  ///   - ids: Nodes of this outline, visible or not.
  ///   - recursively: Whether all that is under them opens too.
  /// - Complexity: O(*d* log *s*) for each node, however many rows appear.
  @discardableResult
  public func expand(_ ids: [NodeID], recursively: Bool = false) throws -> RowChanges {
    try perform(.open) { planner in
      try ids.map { planner.expand(try planner.node($0), recursively: recursively) }
    }
  }

  /// Closes branches, in order, in one transaction. Leaves are left alone.
  ///
  /// - Parameters:
  ///   - ids: Nodes of this outline, visible or not.
  ///   - recursively: Whether all that is under them closes too.
  /// - Complexity: O(*d* log *s*) for each node, however many rows go.
  @discardableResult
  public func collapse(_ ids: [NodeID], recursively: Bool = false) throws -> RowChanges {
    try perform(.open) { planner in
      try ids.map { planner.collapse(try planner.node($0), recursively: recursively) }
    }
  }

  /// Closes an open branch, opens a closed one, or reports that a leaf was activated.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func toggle(_ id: NodeID) throws -> ToggleResult {
    var effect: ToggleResult.Effect = .activated
    let changes: RowChanges = try perform(.open) { planner in
      let node: FlagState = try planner.node(id)
      guard node.node.isBranch else { return [] }
      effect = node.isOn ? .collapsed : .expanded
      return [
        node.isOn
          ? planner.collapse(node, recursively: false) : planner.expand(node, recursively: false)
      ]
    }
    return ToggleResult(id: id, effect: effect, changes: changes)
  }

  /// Opens a node's ancestors, so that it has a row.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func reveal(_ id: NodeID) throws -> RowChanges {
    try perform(.open) { [try $0.reveal($0.node(id))] }
  }

  /// Opens every branch, with a single mark.
  ///
  /// - Complexity: O(1) reads and writes, whatever the tree's size.
  @discardableResult
  public func expandAll() throws -> RowChanges {
    try perform(.open) { [try $0.setAll(true)] }
  }

  /// Closes every branch, with a single mark.
  ///
  /// - Complexity: O(1) reads and writes, whatever the tree's size.
  @discardableResult
  public func collapseAll() throws -> RowChanges {
    try perform(.open) { [try $0.setAll(false)] }
  }

  /// Shows exactly the levels from 1 to `level`.
  ///
  /// - Complexity: O(rows shown), with a mark for each branch that it opens.
  @discardableResult
  public func expand(toLevel level: Int) throws -> RowChanges {
    try perform(.open) { [try $0.expand(toLevel: level)] }
  }

  func perform(_ flag: Flag, plan: (ActionPlanner) throws -> [Action]) throws -> RowChanges {
    try changing { try $0.perform(flag, plan: plan) }
  }
}

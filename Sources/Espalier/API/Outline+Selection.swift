extension Outline {
  /// Selects nodes, in order, in one transaction, as the user's ``SelectionMode`` has it.
  ///
  /// ```swift
  /// try outline.select(["apple"])  // ticks all that is under it
  /// ```
  ///
  /// - Parameters:
  ///   - ids: Nodes of this outline, visible or not.
  ///   - recursively: Whether all that is under them is selected too. Cascading selection always
  ///     does that, and single selection refuses it.
  /// - Complexity: O(*d* log *s*) for each node, whatever the size of its subtree.
  @discardableResult
  public func select(_ ids: [NodeID], recursively: Bool = false) throws -> RowChanges {
    try setSelected(true, ids, recursively: recursively)
  }

  /// Deselects nodes. See ``select(_:recursively:)``.
  ///
  /// - Complexity: O(*d* log *s*) for each node, whatever the size of its subtree.
  @discardableResult
  public func deselect(_ ids: [NodeID], recursively: Bool = false) throws -> RowChanges {
    try setSelected(false, ids, recursively: recursively)
  }

  /// Selects every node, with a single mark. Single selection refuses this.
  ///
  /// - Complexity: O(1) reads and writes.
  @discardableResult
  public func selectAll() throws -> RowChanges {
    try perform(.selected) { [try $0.selectAll()] }
  }

  /// Deselects every node, with a single mark.
  ///
  /// - Complexity: O(1) reads and writes.
  @discardableResult
  public func deselectAll() throws -> RowChanges {
    try perform(.selected) { [try $0.setAll(false)] }
  }

  /// What a node's checkbox shows, whether the node is visible or not.
  ///
  /// - Complexity: O(*d*), plus the marks in force on lazy nodes under it.
  public func check(of id: NodeID) throws -> Row.Check {
    try reading {
      let reader = $0.keptReader(.selected)
      return try reader.check(of: $0.state(of: id, in: reader), in: $0.version.settings.selection)
    }
  }

  /// The number of nodes that ``selectedNodes(topmost:)`` gives.
  ///
  /// - Complexity: In cascading selection O(1), plus O(*d*) for each partly loaded node. In the
  ///   other modes, O(marks in force). With `topmost`, as ``selectedNodes(topmost:)``.
  public func selectedCount(topmost: Bool = false) throws -> Int {
    try reading { try SelectionRepository(snapshot: $0)?.count(topmost: topmost) ?? 0 }
  }

  /// The selected nodes in tree order, visible or not. In cascading selection, those are the
  /// selected nodes that have no children.
  ///
  /// - Parameter topmost: Whether to give instead the highest nodes whose check is on.
  /// - Complexity: O(nodes given, their ancestors and marks in force)
  public func selectedNodes(topmost: Bool = false) throws -> [Node] {
    var nodes: [Node] = []
    try forEachSelectedNode(topmost: topmost) { nodes.append($0) }
    return nodes
  }

  /// Passes the selected nodes to `body` one by one, in constant memory.
  ///
  /// - Complexity: As ``selectedNodes(topmost:)``.
  public func forEachSelectedNode(topmost: Bool = false, _ body: (Node) throws -> Void) throws {
    try reading { try SelectionRepository(snapshot: $0)?.forEach(topmost: topmost, body) }
  }

  /// Passes to `body` those of the selected nodes whose data meets some conditions.
  ///
  /// - Throws: ``EspalierError/Code/invalidInput``, before any call of `body`, if a condition needs a
  ///   ``DataCondition/decimalMark``.
  /// - Complexity: As ``selectedNodes(topmost:)``.
  @discardableResult
  package func forEachSelectedNode(
    topmost: Bool = false, where conditions: [DataCondition], _ body: (Node) throws -> Void
  ) throws -> NodeQuery.Outcome {
    try reading { snapshot in
      let filter = try DataFilter(conditions, queries: snapshot.queries())
      let selection = try SelectionRepository(snapshot: snapshot)
      if filter.mayRefuse {
        try selection?.forEach(topmost: topmost) { _ = filter.admits($0.data) }
        try filter.refuseIfInDoubt()
      }
      var count = 0
      try selection?.forEach(topmost: topmost) { node in
        guard filter.admits(node.data) else { return }
        try body(node)
        count += 1
      }
      return NodeQuery.Outcome(count: count, nonNumbers: filter.nonNumbers)
    }
  }

  private func setSelected(_ isOn: Bool, _ ids: [NodeID], recursively: Bool) throws -> RowChanges {
    try perform(.selected) { planner in
      try planner.actions(on: ids) {
        try planner.setSelected(isOn, $0.node.key, recursively: recursively)
      }
    }
  }
}

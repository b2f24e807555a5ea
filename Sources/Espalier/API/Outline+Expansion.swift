extension Outline {
  /// Opens branches, in order, in one transaction. Leaves are left alone.
  ///
  /// - Parameters:
  ///   - ids: Nodes of this outline, visible or not.
  ///   - recursively: Whether all that is under them opens too. An accordion refuses this.
  /// - Complexity: O(*d* log *s*) for each node, however many rows appear.
  @discardableResult
  public func expand(_ ids: [NodeID], recursively: Bool = false) throws -> RowChanges {
    try announce { try $0.expanding(ids, recursively: recursively) }
    session.loader?.forgetFailures(of: recursively ? nil : ids)
    return try perform(.open) { planner in
      try planner.actions(on: ids) { try planner.expand($0, recursively: recursively) }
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
    try announce { try $0.collapsing(ids) }
    return try perform(.open) { planner in
      try planner.actions(on: ids) { try planner.collapse($0, recursively: recursively) }
    }
  }

  /// Closes an open branch, opens a closed one, or reports that a leaf was activated.
  ///
  /// ```swift
  /// let changes = try outline.toggle("pome").changes  // inserted: [1..<4]
  /// ```
  ///
  /// It goes by the newest state in the store, even if the outline doesn't show that yet.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func toggle(_ id: NodeID) throws -> ToggleResult {
    var announced: ToggleResult.Effect?
    try announce { preview in
      let effect = try preview.planner.toggleEffect(on: preview.planner.node(id))
      announced = effect
      return try preview.toggling(id, effect: effect)
    }
    return try toggle(id, as: announced)
  }

  /// Toggles the node in a row, going by what the row shows, as a person who taps it expects.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if there is no such row, or if its node has
  ///   been removed since the last refresh.
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func tap(rowAt index: Int) throws -> ToggleResult {
    let row = try row(at: index)
    let effect: ToggleResult.Effect = row.isExpanded ? .collapsed : .expanded
    guard !row.isLeaf else { return try activate(row.id) }
    try announce(asShown: true) { try $0.toggling(row.id, effect: effect) }
    return try toggle(row.id, as: effect)
  }

  /// Opens a node's ancestors, so that it has a row. An accordion closes everything else.
  ///
  /// - Complexity: O(*d* log *s*)
  @discardableResult
  public func reveal(_ id: NodeID) throws -> RowChanges {
    try announce { try $0.revealing(id) }
    return try perform(.open) { [try $0.reveal($0.node(id).node.key)] }
  }

  /// Opens every branch, with a single mark. An accordion refuses this.
  ///
  /// - Complexity: O(1) reads and writes, whatever the tree's size.
  @discardableResult
  public func expandAll() throws -> RowChanges {
    session.loader?.forgetFailures(of: nil)
    return try perform(.open) { [try $0.expandAll()] }
  }

  /// Closes every branch, with a single mark.
  ///
  /// - Complexity: O(1) reads and writes, whatever the tree's size.
  @discardableResult
  public func collapseAll() throws -> RowChanges {
    try perform(.open) { [try $0.setAll(false)] }
  }

  /// Shows exactly the levels from 1 to `level`. An accordion refuses this.
  ///
  /// - Complexity: O(rows shown), with a mark for each branch that it opens.
  @discardableResult
  public func expand(toLevel level: Int) throws -> RowChanges {
    session.loader?.forgetFailures(of: nil)
    return try perform(.open) { [try $0.expand(toLevel: level)] }
  }

  /// Reports a tap on a leaf. It takes no write lock, so it works during an import, or in a read-only store.
  private func activate(_ id: NodeID) throws -> ToggleResult {
    var row: Int?
    let changes = try changing { session in
      try session.refresh { locator, next in row = try next.key(of: id).flatMap(locator.index(of:))
      }
    }
    return ToggleResult(id: id, effect: .activated, changes: changes, rowToScrollTo: row)
  }

  private func toggle(_ id: NodeID, as decided: ToggleResult.Effect?) throws -> ToggleResult {
    var effect: ToggleResult.Effect = .activated
    var key: Int64 = 0
    var row: Int?
    let locate: OutlineSession.Locate = { locator, _ in row = try locator.index(of: key) }
    let changes = try perform(.open, thenLocating: locate) { planner in
      let node = try planner.node(id)
      key = node.node.key
      effect = try decided ?? planner.toggleEffect(on: node)
      switch effect {
      case .activated: return []
      case .collapsed: return [try planner.collapse(node)]
      case .expanded:
        session.loader?.forgetFailures(of: [id])
        return [try planner.expand(node)]
      }
    }
    return ToggleResult(id: id, effect: effect, changes: changes, rowToScrollTo: row)
  }

  /// Calls the hooks outside any transaction, so that they may use the store.
  private func announce(
    asShown: Bool = false, _ preview: (HookPreview) throws -> HookPreview.Branches
  ) throws {
    guard willExpand != nil || willCollapse != nil else { return }
    let branches = try withSession { session in
      try session.database.requireWritable()
      return try preview(
        HookPreview(snapshot: asShown ? session.current() : session.newest()))
    }
    for id in branches.closing { willCollapse?(id) }
    for id in branches.opening { willExpand?(id) }
  }
}

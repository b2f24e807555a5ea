extension Outline {
  /// How far the nodes of level 1 are loaded. The root has no row that could show that.
  ///
  /// - Complexity: O(depth of the root)
  public func rootLoadState() throws -> Row.LoadState {
    try reading { try session.rootLoadState(in: $0) }
  }

  /// The sums of the whole outline, as its root's row would have them. See ``Row/sums``.
  ///
  /// - Complexity: O(1) reads.
  public func sums() throws -> [String: Amount] {
    try reading { snapshot in
      try snapshot.version.root.map(snapshot.sums(of:))
        ?? Dictionary(snapshot.summedKeys().map { ($0, 0) }) { first, _ in first }
    }
  }

  /// A node's row, or nil if it is hidden by a closed branch or by the max level.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the node is not in this outline at all.
  /// - Complexity: O(*d* log *s*)
  public func row(for id: NodeID) throws -> Row? {
    try index(of: id).map(row(at:))
  }

  /// Whether a node is an open branch, whether it is visible or not.
  ///
  /// - Complexity: O(*d*)
  public func isExpanded(_ id: NodeID) throws -> Bool {
    try reading { snapshot in
      let planner = ActionPlanner(snapshot: snapshot, reader: snapshot.reader(.open))
      return try planner.toggleEffect(on: planner.node(id)) == .collapsed
    }
  }

  /// Where a node belongs that is dropped between two rows.
  ///
  /// - Parameters:
  ///   - index: The row that it is dropped before, or ``count`` for the end.
  ///   - level: How far it is indented. A level that is not possible there gives the nearest that is.
  ///     One deeper than the row above makes it that row's child.
  ///   - dragged: The node, if it is being moved, so that it is not dropped into itself.
  /// - Complexity: O(*d* log *s*)
  public func place(forDropAt index: Int, level: Int, dragging dragged: NodeID? = nil) throws
    -> TreeEditor.Place
  {
    try place(forDropAt: index, level: level, dragging: dragged.map { [$0] } ?? [])
  }

  /// Where several nodes belong that are dropped between two rows, for ``TreeEditor/move(_:to:in:)``.
  ///
  /// - Complexity: O(*d* log *s*) for each node.
  public func place(forDropAt index: Int, level: Int, dragging dragged: [NodeID]) throws
    -> TreeEditor.Place
  {
    try reading { try $0.place(forDropAt: index, level: level, dragging: dragged) }
  }

  /// What can change without a row change: hidden nodes, their flags, and the settings.
  package struct Moment: Equatable {
    /// What changes with the nodes, and with the definition of the view.
    package let revision: [Int64]
    fileprivate let sequence: Int64
    fileprivate let settings: OutlineSettings
  }

  package var moment: Moment {
    let version = session.lock.withLock { session.version }
    return Moment(
      revision: [version.revision, version.view?.edition ?? 0], sequence: version.sequence,
      settings: version.settings)
  }

  /// A node's flag, even if it is a leaf.
  package func isFlaggedOpen(_ id: NodeID) throws -> Bool {
    try reading { try $0.state(of: id, in: $0.reader(.open)).isOn }
  }

  /// Opens or closes a node, even if it is a leaf.
  package func flagOpen(_ isOn: Bool, _ id: NodeID) throws {
    if isOn { session.loader?.forgetFailures(of: [id]) }
    _ = try perform(.open) { [try $0.setOpen(isOn, $0.node(id).node.key, recursively: false)] }
  }
}

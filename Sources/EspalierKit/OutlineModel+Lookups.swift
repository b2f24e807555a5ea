import Espalier

@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
extension OutlineModel {
  /// Whether a node is open, for a binding: `$model[isExpanded: id]`. It shows a change at once, even
  /// while that waits to be stored. During a search it opens a folder among the results, and stores nothing.
  ///
  /// - Complexity: O(depth)
  public subscript(isExpanded id: NodeID) -> Bool {
    get {
      intents[.open(id)]?.isOn ?? (isFolder == nil ? rows.windows.knownRow(for: id) : row(for: id))?
        .isExpanded ?? lookUp {
          try $0.isExpanded(id)
        } ?? false
    }
    set {
      guard found == nil else { return setShowsAllChildren(newValue, of: id) }
      let opensLeaves = isFolder != nil && row(for: id)?.isLeaf == false
      perform(intending: .open(id), newValue) { outline in
        if opensLeaves { return try outline.flagOpen(newValue, id) }
        _ = try newValue ? outline.expand([id]) : outline.collapse([id])
      }
    }
  }

  /// Whether a node's check is on, for a binding: `$model[isChecked: id]`. A mixed one is not.
  ///
  /// - Complexity: O(depth)
  public subscript(isChecked id: NodeID) -> Bool {
    get { check(of: id) == .on }
    set {
      perform(intending: .checked(id), newValue) {
        _ = try newValue ? $0.select([id]) : $0.deselect([id])
      }
    }
  }

  /// What a node's checkbox shows. It shows a change of that node at once, even while that waits to be stored.
  ///
  /// - Complexity: O(depth)
  public func check(of id: NodeID) -> Row.Check {
    intents[.checked(id)].map { $0.isOn ? .on : .off } ?? rows.windows.knownRow(for: id)?.check
      ?? lookUp { try $0.check(of: id) } ?? .off
  }

  /// A node's row, or nil if ``rows`` has none for it.
  ///
  /// - Complexity: O(depth), or during a search O(rows).
  public func row(for id: NodeID) -> Row? {
    rows.windows.knownRow(for: id)
      ?? lookUp { outline in
        try (found.map { try outline.index(of: id, filter: $0.filter) } ?? outline.index(of: id))
          .map { rows[$0] }
      }
  }

  /// The number of selected nodes, as `Outline.selectedCount(topmost:)` counts them.
  public var selectedCount: Int { lookUp { try $0.selectedCount() } ?? 0 }

  /// The sums of the whole outline, for each key that its view sums.
  public var sums: [String: Amount] { lookUp { try $0.sums() } ?? [:] }

  /// The user's settings for the tree.
  public var settings: OutlineSettings { lookUp { $0.settings } ?? OutlineSettings() }

  /// How far the nodes of level 1 are loaded.
  public var rootLoadState: Row.LoadState { lookUp { try $0.rootLoadState() } ?? .unloaded }

  /// Why a node's row, or with nil ``rootLoadState``, shows a failed load.
  public func loadError(of id: NodeID?) -> (any Error)? {
    lookUp { _ in (id ?? root).map(tree.nodes.loadError(of:)) ?? tree.nodes.topNodesLoadError }
  }

  /// Where a node belongs that is dropped before a row, at a level. It is nil during a search, whose rows
  /// have gaps between them. See `Outline.place(forDropAt:level:dragging:)`.
  ///
  /// - Complexity: O(depth)
  public func place(forDropAt index: Int, level: Int, dragging dragged: NodeID? = nil) -> TreeEditor
    .Place?
  {
    lookUp { found == nil ? try $0.place(forDropAt: index, level: level, dragging: dragged) : nil }
  }

  /// Reads from the outline, with nil for a missing node or a failure. An observer is told of later changes.
  func lookUp<Value>(_ read: (Outline) throws -> Value?) -> Value? {
    _ = rows
    do { return try read(outline) } catch {
      if (error as? EspalierError)?.code != .nodeNotFound { report(error) }
      return nil
    }
  }
}

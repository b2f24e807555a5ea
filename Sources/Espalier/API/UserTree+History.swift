extension UserTree {
  /// Reverses a step of the tree's history with a new one, and returns the step that it has reversed.
  ///
  /// ```swift
  /// let undone = try tree.undoStep()
  /// ```
  ///
  /// Calling it again goes further back. Undoing an undo, by its number, redoes the step.
  ///
  /// - Parameter number: Anybody's step, or nil for this user's last that is neither undone nor an undo.
  /// - Throws: ``EspalierError/Code/changedSince`` where it would override later work, and
  ///   ``EspalierError/Code/notAllowed`` if there is no such step to undo.
  /// - Complexity: That of the step's edits, plus a read of the later steps.
  @discardableResult
  public func undoStep(_ number: Int? = nil) throws -> HistoryStep {
    try checkNames()
    return try withSession { session, _ in try session.revertStep(number) }
  }

  /// Brings back what a removal in the trash took, with its places and data, and returns how many nodes that is.
  ///
  /// ```swift
  /// try tree.restore("pear")
  /// ```
  ///
  /// On a synced tree it overrides nothing that others have done to those nodes meanwhile.
  ///
  /// - Parameter id: The ``TrashItem/id`` of the removal. Of several, the newest counts.
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the trash lacks it, or has its parent too.
  /// - Complexity: O(the nodes that come back)
  @discardableResult
  public func restore(_ id: NodeID) throws -> Int {
    try checkNames()
    return try withSession { session, _ in try session.restoreFromTrash(id) }
  }

  /// Removes a node if it is shown, and erases it and its subtree for good. Returns how many nodes that is.
  ///
  /// They leave the trash and the history with every user's marks on them. For a synced tree, so they do on
  /// each device and hub that a sync reaches, where a purge beats a restore.
  ///
  /// - Throws: ``EspalierError/Code/noAccess`` unless the user owns a tree that is shared, and
  ///   ``EspalierError/Code/nodeNotFound`` if the store has nothing of the node.
  /// - Complexity: O(the subtree, the history and a synced tree's log)
  @discardableResult
  public func purge(_ id: NodeID) throws -> Int {
    try checkNames()
    return try withSession { session, recorder in
      try recorder?.requireOwner()
      let history = session.step.history
      var ids: Set<NodeID> = []
      if let key = try session.nodes.key(of: id, tree: history.tree.key) {
        ids = Set(try session.subtree(of: id).map(\.text.id))
        try session.editor.remove(key)
      } else if try history.knows(id) {
        ids = [id]
      }
      ids = try history.removedNodes(under: ids)
      let count = max(try recorder?.purge(id) ?? 0, ids.count)
      guard count > 0 else { throw EspalierError.noNode(id, tree: nodes.name) }
      try history.erase(ids)
      try session.step.add(Event(kind: .purged, id: .anchor, name: "", count: count))
      return count
    }
  }
}

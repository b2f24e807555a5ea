import Espalier

@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
extension OutlineModel {
  /// Queues an edit of the tree, which is one transaction.
  ///
  /// - Parameter edits: Runs off the main actor. If a suspension rolls it back, it runs again.
  /// - Returns: What ``undo(_:)`` takes. Await its ``QueuedResult/value`` for what `edits` returns.
  @discardableResult
  public func edit<Value: Sendable>(_ edits: @escaping @Sendable (inout TreeEditor) throws -> Value)
    -> QueuedResult<Value>
  {
    let undo = Locked<TreeUndo?>(nil)
    let task = enqueue { tree in
      let result = try tree.undoableEdit(edits)
      undo.withLock { $0 = result.undo }
      return result.value
    }
    return QueuedResult(task, undo: undo)
  }

  /// Queues the reversal of an edit. For an edit that failed, or an action, it does nothing.
  ///
  /// - Returns: What redoes the edit, through this same call.
  @discardableResult
  public func undo(_ queued: QueuedEdit) -> QueuedResult<Void> {
    edit { editor in
      if let undo = queued.undo.withLock({ $0 }) { try editor.undo(undo) }
    }
  }

  /// Queues `TreeEditor.indent(_:in:)`, which goes by the model's view as the earlier actions will have left it.
  @discardableResult
  public func indent(_ ids: [NodeID]) -> QueuedResult<[NodeID]> {
    rearrange { [view] in try $0.indent(ids, in: view) }
  }

  /// Queues `TreeEditor.outdent(_:within:in:)`. Nodes of level 1 stay.
  @discardableResult
  public func outdent(_ ids: [NodeID]) -> QueuedResult<[NodeID]> {
    rearrange { [root, view] in try $0.outdent(ids, within: root, in: view) }
  }

  /// Queues `TreeEditor.moveUp(_:in:)`.
  @discardableResult
  public func moveUp(_ ids: [NodeID]) -> QueuedResult<[NodeID]> {
    rearrange { [view] in try $0.moveUp(ids, in: view) }
  }

  /// Queues `TreeEditor.moveDown(_:in:)`.
  @discardableResult
  public func moveDown(_ ids: [NodeID]) -> QueuedResult<[NodeID]> {
    rearrange { [view] in try $0.moveDown(ids, in: view) }
  }

  /// Queues the move of nodes that are dropped before a row, at a level. The place is that between the nodes which
  /// the person sees now. Like the four calls above, it is refused during a search.
  @discardableResult
  public func drop(_ ids: [NodeID], before index: Int, level: Int) -> QueuedResult<Void> {
    let place = Result { try outline.place(forDropAt: index, level: level, dragging: ids) }
    return rearrange { [view] in try $0.move(ids, to: place.get(), in: view) }
  }

  /// Queues an edit that goes by the rows around some nodes. A search hides those, so it refuses the edit.
  private func rearrange<Value: Sendable>(
    _ edits: @escaping @Sendable (inout TreeEditor) throws -> Value
  ) -> QueuedResult<Value> {
    edit { [isSearching = found != nil] editor in
      guard !isSearching else {
        throw EspalierError(.notAllowed, "nothing can be moved among the rows of a search")
      }
      return try edits(&editor)
    }
  }
}

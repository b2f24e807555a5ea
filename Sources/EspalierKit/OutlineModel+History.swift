import Espalier

@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
extension OutlineModel {
  /// The removals that ``restore(_:)`` can bring back, newest first. They are the whole tree's, whatever the root.
  ///
  /// - Complexity: O(removals)
  public var trash: [TrashItem] { lookUpInHistory { try tree.nodes.trash() } ?? [] }

  /// The step that ``undoStep(_:)`` would try to reverse, or nil if the user has none.
  public var stepToUndo: HistoryStep? { lookUpInHistory { try tree.stepToUndo() } }

  /// The user's last undo, unless they have edited since. Pass its number to ``undoStep(_:)`` to redo.
  public var stepToRedo: HistoryStep? { lookUpInHistory { try tree.stepToRedo() } }

  /// The newest entries of the tree's history, or of one node's, which need not be shown.
  ///
  /// - Complexity: O(the entries that it passes over), which for one node may be all.
  public func history(of id: NodeID? = nil, limit: Int = 100) -> [HistoryEntry] {
    lookUpInHistory { try tree.nodes.history(of: id, limit: limit) } ?? []
  }

  /// Queues the reversal of a step of the history, as `UserTree.undoStep(_:)` makes it.
  ///
  /// - Parameter number: Anybody's step, or nil for the user's last once the earlier actions are stored.
  public func undoStep(_ number: Int? = nil) {
    enqueue { try $0.undoStep(number) }
  }

  /// Queues the return of a removal's nodes from the ``trash``.
  public func restore(_ id: NodeID) {
    enqueue { try $0.restore(id) }
  }

  /// Queues the erasure of a node and its subtree, shown or removed. Nothing undoes it, so ask the person first.
  public func purge(_ id: NodeID) {
    enqueue { try $0.purge(id) }
  }

  /// Queues the forgetting of every removal on this device.
  public func emptyTrash() {
    enqueue { try $0.nodes.emptyTrash() }
  }

  /// Reads from the history. An observer is also told of each action's end, since not all of them change a row.
  private func lookUpInHistory<Value>(_ read: () throws -> Value?) -> Value? {
    _ = pendingActionCount
    return lookUp { _ in try read() }
  }
}

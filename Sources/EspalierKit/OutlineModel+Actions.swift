import Espalier

/// An edit that an ``OutlineModel`` has queued. It can be undone before it has been stored, so it can be
/// registered with an undo manager at once.
public struct QueuedEdit: Sendable {
  /// What undoes the edit. It is nil until the edit has been stored, and if it fails.
  let undo: Locked<TreeUndo?> = Locked(nil)
}

@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
extension OutlineModel {
  /// Opens a closed branch, or closes an open one, going by what the model shows.
  ///
  /// - Complexity: O(depth)
  public func toggle(_ id: NodeID) {
    self[isExpanded: id].toggle()
  }

  /// Ticks or unticks the matches of the search that is shown, and no node that it hides.
  public func setMatchesChecked(_ isOn: Bool) {
    guard let filter = found?.filter else { return }
    perform { try isOn ? $0.selectMatches(of: filter) : $0.deselectMatches(of: filter) }
  }

  /// Queues any action of an outline, such as `perform { try $0.expandAll() }`.
  ///
  /// - Parameter action: Runs off the main actor, with an outline of its own that it must not keep.
  ///   If a suspension or another writer stops it, it runs again.
  public func perform<Value>(_ action: @escaping @Sendable (Outline) throws -> Value) {
    enqueue { [root] in _ = try action($0.outline(root: root)) }
  }

  /// Queues an edit of the tree, which is one transaction.
  ///
  /// - Parameter edits: Runs off the main actor. If a suspension rolls it back, it runs again.
  /// - Returns: What ``undo(_:)`` takes.
  @discardableResult
  public func edit<Value>(_ edits: @escaping @Sendable (inout TreeEditor) throws -> Value)
    -> QueuedEdit
  {
    let queued = QueuedEdit()
    enqueue { tree in
      let undo = try tree.undoableEdit(edits).undo
      queued.undo.withLock { $0 = undo }
    }
    return queued
  }

  /// Queues the reversal of an edit. For an edit that failed, it does nothing.
  ///
  /// - Returns: What redoes the edit, through this same call.
  @discardableResult
  public func undo(_ queued: QueuedEdit) -> QueuedEdit {
    edit { editor in
      if let undo = queued.undo.withLock({ $0 }) { try editor.undo(undo) }
    }
  }

  /// Lists a node's children again, or with nil those of level 1, and returns when the rows show
  /// them. That is also the way to retry a load that has failed.
  ///
  /// - Complexity: As `Tree.reloadChildren(of:recursively:)`.
  public func reload(_ id: NodeID? = nil, recursively: Bool = false) async {
    do { try await tree.nodes.reloadChildren(of: id ?? root, recursively: recursively) } catch {
      // The row shows a provider's failure.
      if !(error is CancellationError), id == nil || loadError(of: id) == nil { self.error = error }
    }
    refresh()
  }

  func perform(
    intending intent: Intent, _ isOn: Bool, _ action: @escaping @Sendable (Outline) throws -> Void
  ) {
    enqueue(for: intent) { [root] in try action($0.outline(root: root)) }
    intents[intent] = (isOn, lastAction.number)
  }

  /// Queues work behind the earlier actions. It is done even if the model goes first.
  func enqueue(
    for intent: Intent? = nil, _ work: @escaping @Sendable (UserTree) throws -> Void
  ) {
    let number = lastAction.number + 1
    let previous = lastAction.task
    pendingActionCount += 1
    let task = Task.detached { [weak self, tree] in
      await previous?.value
      var failure: (any Error)?
      do { try await tree.whenWritable { try work(tree) } } catch { failure = error }
      await self?.finish(number, for: intent, with: failure)
    }
    lastAction = (number, task)
  }

  private func finish(_ action: Int, for intent: Intent?, with failure: (any Error)?) {
    refresh()
    if let failure { error = failure }
    if let intent, intents[intent]?.action == action { intents[intent] = nil }
    pendingActionCount -= 1
  }
}

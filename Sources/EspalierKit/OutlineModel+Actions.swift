import Espalier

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
  @discardableResult
  public func perform<Value: Sendable>(_ action: @escaping @Sendable (Outline) throws -> Value)
    -> QueuedResult<Value>
  {
    QueuedResult(enqueue { [root, view] in try action($0.outline(root: root, view: view)) })
  }

  /// Queues another definition for the model's ``view``, such as a new sort. The rows stay as they are until it is
  /// stored, and are then all replaced. A later call takes the place of one that has not ended.
  ///
  /// - Complexity: As `UserTree.defineView(_:as:progress:)`, off the main actor.
  public func redefineView(as definition: ViewDefinition) {
    guard let view else {
      error = EspalierError(.notAllowed, "the model shows no view")
      return
    }
    enqueueLatest(of: redefinitions) { tree, stopIfOvertaken in
      try tree.defineView(view, as: definition) { _ in try stopIfOvertaken() }
    }
  }

  /// Queues the storing of where the user is in the tree. See ``bookmark``.
  public func setBookmark(_ id: NodeID?) {
    enqueueLatest(of: bookmarkings) { tree, _ in try tree.setBookmark(id) }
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
    enqueue(for: intent) { [root, view] in try action($0.outline(root: root, view: view)) }
    intents[intent] = (isOn, lastAction.number)
  }

  /// Queues work behind the earlier actions. It is done even if the model goes first.
  @discardableResult
  func enqueue<Value: Sendable>(
    for intent: Intent? = nil, _ work: @escaping @Sendable (UserTree) throws -> Value
  ) -> Task<Value, any Error> {
    let number = lastAction.number + 1
    let previous = lastAction.task
    pendingActionCount += 1
    let task = Task.detached { [weak self, tree] in
      await previous?.value
      do {
        let value = try await tree.whenWritable { try work(tree) }
        await self?.finish(number, for: intent, with: nil)
        return value
      } catch {
        await self?.finish(number, for: intent, with: error)
        throw error
      }
    }
    lastAction = (number, Task.detached { _ = await task.result })
    return task
  }

  /// Queues work that a later call with the same counter makes needless. It is given a check that ends it then.
  private func enqueueLatest(
    of calls: Locked<Int>,
    _ work: @escaping @Sendable (UserTree, _ stopIfOvertaken: () throws -> Void) throws -> Void
  ) {
    let number = calls.withLock { count in
      count += 1
      return count
    }
    enqueue { tree in
      func stopIfOvertaken() throws {
        if calls.withLock({ $0 != number }) { throw CancellationError() }
      }
      do {
        try stopIfOvertaken()
        try work(tree, stopIfOvertaken)
      } catch is CancellationError {
        // The later call does the work.
      }
    }
  }

  private func finish(_ action: Int, for intent: Intent?, with failure: (any Error)?) {
    refresh()
    if let failure { error = failure }
    if let intent, intents[intent]?.action == action { intents[intent] = nil }
    pendingActionCount -= 1
  }
}

extension Tree {
  /// Loads a lazy node's next page of children, or waits for the load that is under way. It also
  /// retries a load that failed. For a node that is loaded it does nothing.
  ///
  /// Cancelling the calling task cancels the load, unless a row or another caller wants it too.
  ///
  /// - Throws: The provider's error, or ``EspalierError/Code/notAllowed`` if there is no provider.
  /// - Complexity: The provider's, plus O(children + depth).
  public func loadChildren(of id: NodeID) async throws {
    try await requireLoader(for: id).load(id, reloading: false)
  }

  /// Loads the next page of the top nodes, as ``loadChildren(of:)`` does for a node.
  ///
  /// - Complexity: The provider's, plus O(nodes loaded).
  public func loadTopNodes() async throws {
    try await requireLoader(for: nil).load(.anchor, reloading: false)
  }

  /// Lists a node's children again, from the first page, and stores what differs. Outlines get that as
  /// ordinary row changes, and flags stay with their ids.
  ///
  /// It fetches as many children as were loaded, and stores them in one transaction, so a failure
  /// leaves the old rows. A child that is elsewhere in the tree moves here, and one that is listed as
  /// lazy keeps what is loaded under it. Children that are no longer listed go once the last page has
  /// come. If nothing differs, nothing is written.
  ///
  /// - Parameters:
  ///   - id: Any node, or nil for the top nodes.
  ///   - recursively: Whether the nodes under it that have been loaded or have failed to load are then
  ///     reloaded too, one by one. One that fails holds up no other. If the provider does not list the top
  ///     nodes, nil starts from those that are stored.
  /// - Throws: As ``loadChildren(of:)``.
  /// - Complexity: The provider's, plus O(children + changes × depth), whatever the tree's size.
  public func reloadChildren(of id: NodeID?, recursively: Bool = false) async throws {
    let loader = try requireLoader(for: id, unless: recursively)
    var pending = [id ?? .anchor]
    var failure: (any Error)?
    while let next = pending.popLast() {
      do {
        if next != .anchor || loader.loadsTopNodes { try await loader.load(next, reloading: true) }
        guard recursively else { return }
        let failed = Set(loader.states.filter { $0.value.state == .failed }.keys)
        pending += try await database.offloadOnceResumed {
          try loader.fetcher.pages.loadedChildren(of: next, or: failed)
        }.reversed()
      } catch {
        try Task.checkCancellation()
        failure = failure ?? error
      }
    }
    if let failure { throw failure }
  }

  /// Removes what is under a node and makes it lazy, so that it is loaded again when it is next shown
  /// open. Marks stay.
  ///
  /// - Complexity: O(nodes removed + depth)
  public func unloadChildren(of id: NodeID) throws {
    // An unload moves no node, so it touches nobody's flags.
    _ = try UserTree(nodes: self, user: "").edit(recordsUndo: false) {
      try $0.unloadChildren(of: id)
    }
  }

  /// Cancels a node's load. Its row then shows ``Row/LoadState/failed``, until it is retried.
  public func cancelLoading(of id: NodeID) {
    loader?.cancel(id)
  }

  /// Why a node's row shows ``Row/LoadState/failed``.
  public func loadError(of id: NodeID) -> (any Error)? {
    loader?.failure(of: id)
  }

  /// Why the top nodes could not be loaded.
  public var topNodesLoadError: (any Error)? { loader?.failure(of: .anchor) }

  package var isLoading: Bool { loader?.states.values.contains { $0.state == .loading } ?? false }

  private func requireLoader(for id: NodeID?, unless passesTop: Bool = false) throws -> ChildLoader
  {
    guard id != .anchor else { throw EspalierError.noNode(.anchor, tree: name) }
    guard let loader, id != nil || loader.loadsTopNodes || passesTop else {
      throw EspalierError(
        .notAllowed,
        "the tree \(quoted(name)) was opened without \(loader != nil ? "a provider of its top nodes" : "a child provider")"
      )
    }
    return loader
  }
}

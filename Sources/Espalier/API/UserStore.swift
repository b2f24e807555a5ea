extension Store {
  /// One person's handle on the store. It is the way to every tree, so no later call can forget the user.
  ///
  /// ```swift
  /// let ana = store.user(named: "ana")
  /// ```
  public func user(named name: String) -> UserStore {
    UserStore(name: name, store: self)
  }
}

/// A store, as one user works with it.
public struct UserStore: Sendable {
  /// The user's name.
  public let name: String
  /// The store, which all its users share.
  public let store: Store

  /// The tree with this name. A tree that has never been written to is empty.
  ///
  /// - Parameters:
  ///   - name: The tree's name.
  ///   - childProvider: Loads the children of lazy nodes. The outlines of the returned value share its loads.
  ///   - loadsTopNodes: Whether the provider is also asked for the top nodes, with a
  ///     ``ChildRequest/parentID`` of nil.
  public func tree(
    named name: String = "main", childProvider: (any ChildProvider)? = nil,
    loadsTopNodes: Bool = false
  ) -> UserTree {
    let pages = PageStore(treeName: name, database: store.database) {
      if try $0.treeLogs().find(name) != nil { throw EspalierError.isSynced(tree: name) }
    }
    let loader = childProvider.map {
      ChildLoader(provider: $0, loadsTopNodes: loadsTopNodes, pages: pages)
    }
    return UserTree(nodes: Tree(name: name, store: store, loader: loader), user: self.name)
  }

  /// Exchanges with a peer, in both directions, the nodes of each tree that the user syncs, and the user's marks.
  ///
  /// ```swift
  /// let summary = try await ana.sync(through: transport, peer: "my server")
  /// ```
  ///
  /// Each batch is stored whole, so a sync that fails or is cancelled loses nothing, and the next one
  /// resumes. Open outlines take the changes in at their next refresh. A tree that the peer refuses holds up
  /// nothing else, and has its `refusal` in the summary. A tree that is on another hub goes to this one only
  /// if it is named in `only`.
  ///
  /// - Parameters:
  ///   - tree: The name of the one tree whose marks and nodes take part, or nil for all.
  ///   - transport: The way to the peer.
  ///   - peer: The name under which this store remembers how far it has come with that peer. A wrong one
  ///     costs a full exchange, and never a change.
  /// - Throws: ``EspalierError/Code/quotaExceeded`` only after it has taken the peer's changes, and
  ///   sent those of each tree and flag that the peer has room for.
  /// - Complexity: O(changes transferred × depth), whatever the number of marks held. Only the trees
  ///   that have changed take requests.
  @discardableResult
  public func sync(only tree: String? = nil, through transport: some SyncTransport, peer: String)
    async throws -> SyncSummary
  {
    try await scope(tree: tree, peer: peer, batchSize: transport.batchSize).run(through: transport)
  }

  /// Syncs with another store on this device, which it remembers by its path. See
  /// ``sync(only:through:peer:)``.
  @discardableResult
  public func sync(only tree: String? = nil, with other: Store) throws -> SyncSummary {
    try sync(only: tree, with: other, isRepeated: false)
  }

  /// Syncs with another store, and notes whether this process goes on doing so.
  package func sync(only tree: String?, with other: Store, isRepeated: Bool) throws -> SyncSummary {
    try scope(tree: tree, peer: store.database.peerName(of: other.database), batchSize: .max)
      .run(with: other.database, isRepeated: isRepeated)
  }

  /// Syncs once with a hub, which the store remembers by its URL. See ``sync(only:through:peer:)``.
  @discardableResult
  public func sync(only tree: String? = nil, with peer: some SyncPeer) async throws -> SyncSummary {
    try await sync(only: tree, through: peer, peer: peer.name)
  }

  /// Passes this user's changes to and from a peer as they happen, until the task is cancelled.
  ///
  /// ```swift
  /// try await ana.keepInSync(through: transport, peer: "my server")
  /// ```
  ///
  /// It syncs what any process commits to the store, and waits while the store is suspended. If the
  /// transport throws an error of its own, or ``EspalierError/Code/unreachable``, it tries again with
  /// growing pauses of up to half a minute, and after any time that the peer asks for.
  ///
  /// - Parameters:
  ///   - tree: The name of the one tree whose marks and nodes take part, or nil for all.
  ///   - transport: The way to the peer.
  ///   - peer: The name under which this store remembers how far it has come with that peer.
  ///   - onEvent: Told of each sync that connects or transfers something, and of each failure that
  ///     is waited out. It may throw to stop.
  /// - Throws: `CancellationError`, or an ``EspalierError`` that no retry would mend, such as a revoked token.
  /// - Complexity: One wait on the transport while idle.
  public func keepInSync(
    only tree: String? = nil, through transport: some LiveSyncTransport, peer: String,
    onEvent: (SyncEvent) async throws -> Void = { _ in }
  ) async throws -> Never {
    let scope = try scope(tree: tree, peer: peer, batchSize: transport.batchSize)
    try await SyncLink(scope, through: transport).keepRunning(onEvent: onEvent)
  }

  /// Stays in sync with a hub until the task is cancelled. See ``keepInSync(only:through:peer:onEvent:)``.
  public func keepInSync(
    only tree: String? = nil, with peer: some SyncPeer,
    onEvent: (SyncEvent) async throws -> Void = { _ in }
  ) async throws -> Never {
    try await keepInSync(only: tree, through: peer, peer: peer.name, onEvent: onEvent)
  }

  /// Stays in sync, and tells an observer of each change of state. It notices a silent peer within ten seconds.
  package func keepInSync(
    only tree: String?, with peer: some SyncPeer, wantsOffers: Bool,
    observer: @escaping @Sendable (SyncReport) -> Void, onEvent: (SyncEvent) async throws -> Void
  ) async throws -> Never {
    let scope = try scope(tree: tree, peer: peer.name, batchSize: peer.batchSize)
    try await SyncLink(scope, through: peer, wantsOffers: wantsOffers, observer: observer)
      .keepRunning(onEvent: onEvent)
  }

  func scope(with peer: some SyncPeer) throws -> SyncScope {
    try scope(tree: nil, peer: peer.name, batchSize: peer.batchSize)
  }

  private func scope(tree: String?, peer: String, batchSize: Int) throws -> SyncScope {
    try SyncScope(
      database: store.database, user: name, tree: tree, peer: peer, batchSize: batchSize)
  }
}

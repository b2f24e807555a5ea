/// A user's trees as a list of documents: those that are here, and those that a peer has on offer.
extension UserStore {
  /// How each tree that has nodes or is synced stands, by name. It needs no network.
  ///
  /// ```swift
  /// let unsent = try ana.treeStatuses().filter { $0.unsentSteps > 0 }
  /// ```
  ///
  /// - Complexity: O(trees)
  public func treeStatuses() throws -> [TreeStatus] {
    try store.database.readStatus(of: name) { try $0.trees() }
  }

  /// How the user's last sync went, whichever program made it, or nil if there has been none. It needs no network.
  ///
  /// - Parameter tree: The name of a tree, so that a live sync of that one alone counts too.
  public func syncStatus(of tree: String? = nil) throws -> SyncStatus? {
    try store.database.read { try StatusReader(of: name, in: $0).sync(of: tree) }
  }

  /// Makes plain trees of those that the user had on a hub whose account is deleted, and returns their names.
  package func keepTrees(of hub: some SyncPeer) throws -> [String] {
    try store.database.write { try TreeEnder(scope: scope(with: hub), transaction: $0).keepAll() }
  }

  /// The trees on a hub that the user has a role in, by name.
  ///
  /// - Complexity: One request, and O(trees).
  public func offeredTrees(on peer: some SyncPeer) async throws -> [OfferedTree] {
    let session = SyncSession(try scope(with: peer), through: peer)
    try await session.list()
    guard session.listing.peer == .hub else {
      throw EspalierError(.oldPeer, "the peer does not list its trees; if it is a hub, upgrade it")
    }
    return try await store.database.offload { [self, entries = session.listing.entries] in
      try store.database.readStatus(of: name) { try $0.offers(in: entries.values) }
    }
  }

  /// The synced trees of another store on this device, by name.
  ///
  /// - Complexity: O(trees)
  public func offeredTrees(in other: Store) throws -> [OfferedTree] {
    let entries = try other.database.readStatus(of: name) { try $0.trees() }
      .filter { $0.isSynced || $0.isOtherUsers }.map { status in
        var entry = ListedTree(tree: status.name, revision: 0)
        entry.title = status.title
        return entry
      }
    return try store.database.readStatus(of: name) { try $0.offers(in: entries) }
  }

  /// Joins each tree on offer that this store lacks, and returns their names.
  ///
  /// A tree whose name is taken here is left alone, and so stays among the ``offeredTrees(on:)`` that are not joined.
  ///
  /// - Complexity: That of the joins.
  @discardableResult
  public func joinAll(from peer: some SyncPeer) async throws -> [String] {
    let offers = try await offeredTrees(on: peer)
    let names = try await store.database.offload { try lackedNames(among: offers) }
    var joined: [String] = []
    for name in names {
      do {
        try await tree(named: name).join(from: peer)
        joined.append(name)
      } catch let error as EspalierError where error.code == .noAccess {
        // It has been deleted since it was listed, or the user's role has been taken away.
      }
    }
    return joined
  }

  /// Joins each synced tree of another store that this one lacks, and returns their names.
  ///
  /// - Complexity: That of the joins.
  @discardableResult
  public func joinAll(from other: Store) throws -> [String] {
    let names = try lackedNames(among: offeredTrees(in: other))
    for name in names { try tree(named: name).join(from: other) }
    return names
  }

  /// Takes the role that an invitation gives, and returns the tree, which is then to be joined.
  ///
  /// ```swift
  /// let shared = try await bo.accept(invitation: code, on: bosHub)
  /// try await shared.join(from: bosHub)
  /// ```
  ///
  /// - Throws: ``EspalierError/Code/noAccess`` if the code is unknown, has expired, or somebody else has used it.
  /// - Complexity: One request.
  public func accept(invitation code: String, on hub: some SyncPeer) async throws -> UserTree {
    var request = TreeRequest(.accept, user: name, tree: nil)
    request.code = code
    let response = try await hub.response(to: request).accepted(for: request)
    return tree(named: try SyncFormat.required(response.tree, "tree"))
  }

  /// The trees that the user has here, and those in the store's copy of a hub's listing. It reads on the task's
  /// thread, so that it holds up no sync, and waits out suspensions.
  package func documents(offeredBy peer: String) async throws -> (
    own: [TreeStatus], offered: [OfferedTree], lastSync: Timestamp?
  ) {
    while true {
      do {
        return try store.database.readStatus(of: name, with: peer) {
          (
            try $0.trees().filter { !$0.isOtherUsers }, try $0.offers(of: peer),
            $0.lastSync(with: peer)
          )
        }
      } catch let error as EspalierError where error.code == .suspended {
        try await store.database.gate.waitWhileSuspended()
      }
    }
  }

  /// Gives a signal after each commit to the store.
  package func commitSignals() -> AsyncStream<Void> {
    store.database.watcher.commitSignals()
  }

  private func lackedNames(among offers: [OfferedTree]) throws -> [String] {
    let taken = Set(try store.treeNames().map { ExactText($0) })
    return offers.filter { !$0.isJoined && !taken.contains(ExactText($0.name)) }.map(\.name)
  }
}

extension UserTree {
  /// Makes this a synced tree, whose nodes travel with this user's syncs from now on. The nodes that are
  /// there become its base. It does nothing to a tree that the user syncs already.
  ///
  /// - Parameters:
  ///   - force: Whether to take on a tree that another user of this store syncs, or did until they were removed.
  ///   - progress: Called now and then with the fraction done. If it throws, nothing is changed.
  /// - Returns: The tree's origin, which is the same for all trees that start from the same nodes.
  /// - Throws: ``EspalierError/Code/noAccess`` for another user's tree, without `force`.
  /// - Complexity: O(*n* log *n*) for *n* nodes.
  @discardableResult
  public func startSyncing(force: Bool = false, progress: (Double) throws -> Void = { _ in }) throws
    -> String
  {
    try checkNames()
    guard !nodes.name.utf8.contains(UInt8(ascii: "/")) else {
      throw EspalierError(
        .invalidInput,
        "a name with a / stands for another user's tree; give your own a name without one",
        or: [.join]
      )
    }
    return try database.write { transaction in
      let local = SyncSwitch(name: nodes.name, transaction: transaction)
      if !force { try local.refuseTakeover(by: user) }
      let title = try transaction.trees.title(of: nodes.name)
      let synced = try local.turnOn(progress: progress)
      try synced.log.add(member: user, role: nil)
      if let title { try EditRecorder(synced, user: user).setTitle(title) }
      return synced.log.origin
    }
  }

  /// Fetches the tree's nodes from a peer that syncs it, without marks, and makes it a synced tree here.
  ///
  /// A join that is cut off resumes when it is called again. What is here stays until all has come.
  ///
  /// - Parameters:
  ///   - transport: The way to the peer.
  ///   - peer: The name under which this store remembers that peer, as in a sync.
  ///   - mode: What to do with the nodes that are here.
  ///   - progress: Called now and then with the fraction done, on another thread. It may throw to stop.
  /// - Returns: The tree's origin.
  /// - Complexity: That of an import, plus a merge of the tree's log.
  @discardableResult
  public func join(
    through transport: some TreeSyncTransport, peer: String, mode: JoinMode = .keep,
    progress: @escaping @Sendable (Double) throws -> Void = { _ in }
  ) async throws -> String {
    var join = try TreeJoin(
      tree: nodes.name, user: user, peer: peer, mode: mode, batchSize: transport.batchSize,
      in: database, progress: progress)
    try await join.run(on: database, asking: transport.treeResponse(to:))
    return join.origin
  }

  /// Fetches the tree from a hub. Another user's tree has the name `OWNER/NAME`. See ``join(through:peer:mode:progress:)``.
  ///
  /// - Complexity: That of an import, plus a merge of the tree's log.
  @discardableResult
  public func join(
    from peer: some SyncPeer, mode: JoinMode = .keep,
    progress: @escaping @Sendable (Double) throws -> Void = { _ in }
  ) async throws -> String {
    try await join(through: peer, peer: peer.name, mode: mode, progress: progress)
  }

  /// Fetches the tree from another store on this device. See ``join(through:peer:mode:progress:)``.
  ///
  /// If this store holds no tree yet, its file becomes no more open to other accounts than the other's.
  ///
  /// - Complexity: That of an import, plus a merge of the tree's log.
  @discardableResult
  public func join(
    from other: Store, mode: JoinMode = .keep,
    progress: @escaping @Sendable (Double) throws -> Void = { _ in }
  ) throws -> String {
    var join = try TreeJoin(
      tree: nodes.name, user: user, peer: database.peerName(of: other.database), mode: mode,
      in: database, progress: progress)
    try database.limitAccess(toThatOf: other.database.file.path)
    try join.run(asking: other.database.answer)
    // The copy belongs to the same hubs, so it goes to no other, and hears when the tree is deleted there.
    let homes = try other.database.read {
      try $0.treeLogs().find(nodes.name)?.homes(of: user) ?? [:]
    }
    guard !homes.isEmpty else { return join.origin }
    try database.write { transaction in
      guard let log = try transaction.treeLogs().find(nodes.name), try log.homes(of: user).isEmpty
      else { return }
      for (peer, instance) in homes { try log.setHome(instance, of: user, at: peer.text) }
    }
    return join.origin
  }

  /// Gives the tree a title, or with an empty one takes it away. Its name stays its key.
  ///
  /// A synced tree's title travels with its nodes, and the latest wins. It is not kept in the history.
  public func setTitle(_ title: String) throws {
    try checkNames()
    try Limits.check("the title", bytes: title.utf8.count, limit: Limits.titleBytes)
    try database.write { transaction in
      if let synced = try transaction.syncedTree(named: nodes.name) {
        return try EditRecorder(synced, user: user).setTitle(title)
      }
      _ = try transaction.trees.findOrCreate(nodes.name)
      try transaction.trees.setTitle(title, of: nodes.name)
    }
  }

  /// Whether the user's work in the tree is safe, as the store knows it without the network.
  public func status() throws -> TreeStatus {
    try database.readStatus(of: user) { try $0.tree(named: nodes.name) }
  }

  /// The user's role in the tree, as a hub last reported it. A reader's edits are refused.
  public func role() throws -> TreeRole? {
    try database.read { try $0.syncedTree(named: nodes.name)?.log.role(of: user) }
  }
}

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
      let log = try local.turnOn(progress: progress).log
      try log.add(member: user, role: nil)
      return log.origin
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
    return join.origin
  }

  /// The user's role in the tree, as a hub last reported it. A reader's edits are refused.
  public func role() throws -> TreeRole? {
    try database.read { try $0.syncedTree(named: nodes.name)?.log.role(of: user) }
  }
}

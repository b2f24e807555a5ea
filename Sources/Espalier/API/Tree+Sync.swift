extension Tree {
  /// The hash of the nodes that a synced tree started from, or nil if it is not synced.
  public func origin() throws -> String? {
    try database.read { try $0.syncedTree(named: name)?.log.origin }
  }

  /// The tree's title, if ``UserTree/setTitle(_:)`` has given it one.
  public func title() throws -> String? {
    try database.read { transaction in
      guard let log = try transaction.treeLogs().find(name) else {
        return try transaction.trees.title(of: name)
      }
      return log.needsUpgrade ? nil : try log.title()
    }
  }

  /// Stops syncing the tree for all users of this store, and keeps the nodes that are shown. It sends nothing.
  ///
  /// - Parameter force: Whether to go ahead if the tree has changes that a peer lacks, or lists lost values.
  /// - Throws: ``EspalierError/Code/wouldLose`` for those, without `force`.
  /// - Complexity: O(changes and hidden nodes)
  public func stopSyncing(force: Bool = false) throws {
    try database.write {
      try Removals(transaction: $0).stopSyncing(name, force: force)
    }
  }

  /// What merges have decided that a person may want to look at. The list stays on this device.
  public func conflicts() throws -> [Conflict] {
    try database.readSyncedTree(named: name) { synced, _ in
      try synced.map(ConflictRepository.init)?.all() ?? []
    }
  }

  /// Drops the conflicts that are listed now, and changes no node.
  ///
  /// - Parameter id: A node, to drop only its conflicts.
  /// - Returns: Those that it has dropped.
  @discardableResult
  public func clearConflicts(of id: NodeID? = nil) throws -> [Conflict] {
    try database.write {
      try $0.syncedTree(named: name).map(ConflictRepository.init)?.clear(of: id) ?? []
    }
  }

  /// Passes a synced tree's log to `body`, for a peer that can only be reached one way. It has none of the
  /// text of the nodes that have been removed.
  ///
  /// - Parameters:
  ///   - cursor: What an earlier call returned, to give only what has changed since.
  ///   - body: Called with each change.
  /// - Returns: Where the log ended, and the origin that the peer needs to apply the changes.
  /// - Complexity: O(log entries past the cursor)
  @discardableResult
  public func forEachChange(since cursor: String? = nil, _ body: (TreeChange) throws -> Void) throws
    -> (end: LogPosition, origin: String)
  {
    try database.withReplica(of: name, for: .sending) { replica in
      guard let replica else {
        throw EspalierError(
          .otherOrigin,
          "the tree \(quoted(name)) is not synced, so it has no log", remedies: [.startSyncing])
      }
      return (try replica.forEach(since: cursor, body), replica.origin)
    }
  }

  /// Merges changes into a synced tree, in one durable transaction. Repeats and any order are harmless.
  ///
  /// - Parameters:
  ///   - changes: From another store's ``forEachChange(since:_:)``.
  ///   - origin: That of the tree that they are from.
  /// - Throws: ``EspalierError/Code/otherOrigin`` unless this tree is synced, and has that origin.
  /// - Complexity: O(changes × depth), plus the nodes that they show or hide.
  public func apply(_ changes: [TreeChange], origin: String) throws {
    try database.withReplica(of: name, for: .writing) { replica in
      guard let replica, replica.origin == origin else {
        throw EspalierError(
          .otherOrigin,
          "the changes are for a synced tree that started from other nodes than \(quoted(name)) here\(replica == nil ? ", which is not synced" : "")",
          remedies: [.join]
        )
      }
      try replica.merge(changes)
      try History(of: replica.synced.tree, in: replica.synced.transaction).expire(
        with: replica.synced)
    }
  }

  /// Whether part of a peer's tree has arrived, and waits for the rest.
  package func hasUnfinishedJoin() throws -> Bool {
    try database.read { try !$0.treeLogs().partial(named: name).isEmpty }
  }
}

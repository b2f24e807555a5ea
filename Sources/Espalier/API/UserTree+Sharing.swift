/// Who is in a tree on a hub, from its first invitation to its deletion.
extension UserTree {
  /// Who has a role in the tree on a hub: the owner whose name it has, and then the others by name.
  ///
  /// - Complexity: One request.
  public func members(on hub: some SyncPeer) async throws -> [TreeMember] {
    try await calls(to: hub).members()
  }

  /// Gives another user a role in the tree on a hub, or with nil takes it away. Only an owner may, once a
  /// sync has brought the tree there. The role holds from that user's next request.
  ///
  /// The store remembers it, and if the hub goes back to a time when the role was a greater one, sets it again.
  ///
  /// - Throws: ``EspalierError/Code/nameNotFound`` for a user whom the hub doesn't know yet. Invite those.
  /// - Complexity: One request.
  public func setRole(_ role: TreeRole?, of member: String, on hub: some SyncPeer) async throws {
    try await calls(to: hub).share((member, role))
  }

  /// Makes an invitation, and returns its code. The first person to ``UserStore/accept(invitation:on:)`` it gets the role.
  ///
  /// ```swift
  /// let code = try await tree.invite(as: .writer, on: hub)
  /// ```
  ///
  /// - Parameters:
  ///   - role: The role that it gives.
  ///   - lifetime: How long it can be accepted, which is at most 365 days. Nil stands for 7 days.
  ///   - hub: The way to the hub.
  /// - Complexity: One request.
  public func invite(as role: TreeRole, expiringIn lifetime: Duration? = nil, on hub: some SyncPeer)
    async throws -> String
  {
    try await SyncFormat.required(
      calls(to: hub).invite(as: role, lifetime: lifetime ?? .seconds(7 * 86_400)), "code")
  }

  /// Cancels all invitations to the tree. Those who have accepted one keep their roles.
  ///
  /// - Complexity: One request.
  public func cancelInvitations(on hub: some SyncPeer) async throws {
    _ = try await calls(to: hub).invite(as: nil, lifetime: .zero)
  }

  /// Gives up the user's role in the tree. Their copies and marks go, here and as their other devices sync.
  ///
  /// - Parameters:
  ///   - hub: The way to the hub.
  ///   - force: Whether the copy here goes even if it has unsent work. Otherwise it then stays as a plain tree.
  /// - Returns: What has become of the copy here, or nil if the store has none.
  /// - Complexity: One request, and the removal of the nodes.
  @discardableResult
  public func leave(on hub: some SyncPeer, force: Bool = false) async throws -> TreeEnding? {
    try await calls(to: hub).end(by: .leave, dropsUnsent: force)
  }

  /// Deletes the tree for everybody, with their marks in it. Only an owner may, and it can't be undone.
  ///
  /// Each device removes its copy when it next syncs. One that has unsent work keeps it as a plain tree, and
  /// says so in the ``TreeSyncSummary/ending`` of that sync. A tree that has yet to reach a hub ends here alone.

  ///
  /// - Parameters:
  ///   - hub: The way to the hub.
  ///   - force: Whether the copy here goes even if it has unsent work.
  /// - Throws: ``EspalierError/Code/notAllowed`` if the tree here is not synced with that hub, whose tree of the
  ///   same name may be another. ``Store/removeTree(named:force:)`` removes such a one.
  /// - Returns: What has become of the copy here, or nil if the store has none.
  /// - Complexity: One request, and the removal of the nodes.
  @discardableResult
  public func delete(on hub: some SyncPeer, force: Bool = false) async throws -> TreeEnding? {
    try await calls(to: hub).end(by: .delete, dropsUnsent: force)
  }

  private func calls(to hub: some SyncPeer) throws -> HubTreeCalls {
    try checkNames()
    return HubTreeCalls(
      tree: nodes.name, scope: try nodes.store.user(named: user).scope(with: hub), transport: hub)
  }
}

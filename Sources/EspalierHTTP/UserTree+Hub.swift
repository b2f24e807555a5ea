import Espalier

extension UserTree {
  /// Fetches the tree's nodes from a hub, without marks, and makes it a synced tree here. Another user's
  /// tree has the name `OWNER/NAME`.
  ///
  /// A join that is cut off resumes when it is called again. What is here stays until all has come.
  ///
  /// - Parameters:
  ///   - hub: The way to the hub.
  ///   - mode: What to do with the nodes that are here.
  ///   - progress: Called now and then with the fraction done, on another thread. It may throw to stop.
  /// - Returns: The tree's origin.
  /// - Complexity: That of an import, plus a merge of the tree's log.
  @discardableResult
  public func join(
    from hub: HubClient, mode: JoinMode = .keep,
    progress: @escaping @Sendable (Double) throws -> Void = { _ in }
  ) async throws -> String {
    try await join(through: hub, peer: hub.base, mode: mode, progress: progress)
  }

  /// Who has a role in the tree on a hub: its owner, and then the others by name.
  ///
  /// - Complexity: One HTTP request.
  public func members(on hub: HubClient) async throws -> [TreeMember] {
    try await hub.members(of: nodes.name, user: user)
  }

  /// Gives another user a role in the tree on a hub, or with nil takes it away. Only the owner may, once a
  /// sync has brought the tree there. The role holds from that user's next request.
  ///
  /// - Complexity: One HTTP request.
  public func setRole(_ role: TreeRole?, of member: String, on hub: HubClient) async throws {
    _ = try await hub.members(of: nodes.name, user: user, setting: (member, role))
  }
}

extension HubClient {
  package func members(
    of tree: String, user: String, setting: (member: String, role: TreeRole?)? = nil
  ) async throws -> [TreeMember] {
    var request = TreeRequest(.share, user: user, tree: tree)
    request.member = setting?.member
    request.role = setting?.role
    return try await SyncFormat.required(
      response(to: request).accepted(for: request).members, "members")
  }
}

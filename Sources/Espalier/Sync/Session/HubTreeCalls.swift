/// The calls to a hub about who is in one tree, with what the store must remember of them.
struct HubTreeCalls {
  /// What the store has under the tree's name.
  private struct LocalCopy {
    enum Kind {
      case missing, plain, kept, synced
    }

    let kind: Kind
    /// Its instance on this hub.
    let home: String?
    let otherHomes: [String]

    init(of tree: String, scope: SyncScope, in transaction: Transaction) throws {
      let local = SyncSwitch(name: tree, transaction: transaction)
      let log = try local.logs.find(tree)
      kind =
        try log != nil
        ? .synced : transaction.trees.isKeptCopy(tree) ? .kept : local.hasNodes ? .plain : .missing
      home = try log?.home(of: scope.user, at: scope.peer)
      otherHomes = try log?.instances(besides: scope.peer) ?? []
    }
  }

  let tree: String
  let scope: SyncScope
  let transport: any SyncTransport

  func members() async throws -> [TreeMember] {
    try await SyncFormat.required(
      send(request(.share, instance: localCopy().home)).members, "members")
  }

  /// Sends the store's limits, and with them any new role.
  func share(_ change: (member: String, role: TreeRole?)?, instance listed: String? = nil)
    async throws
  {
    let instance = if let listed { listed } else { try await intendedInstance() }
    var request = request(.share, instance: instance)

    request.member = change?.member
    request.role = change?.role
    request.limits = try await scope.database.offload {
      [scope, tree] in
      try scope.database.read { transaction in
        try instance.map {
          try RoleLimits(of: tree, instance: $0, user: scope.user, on: transaction.connection).all()
        }
      }
    }
    let response = try await send(request)
    try await remember(
      change.map { [$0] } ?? [], from: response, isConfirmed: request.limits != nil)
  }

  /// Makes an invitation and returns its code, or without a role cancels all.
  func invite(as role: TreeRole?, lifetime: Duration) async throws -> String? {
    var request = try await request(.invite, instance: intendedInstance())
    request.role = role
    request.lifetime = lifetime.components.seconds
    let response = try await send(request)
    if role == nil {
      try await remember([(RoleLimit.invitations, nil)], from: response, isConfirmed: false)
    }
    return response.code
  }

  /// Leaves or deletes the tree on the hub, and then ends the copy here.
  func end(by action: TreeRequest.Action, dropsUnsent: Bool) async throws -> TreeEnding? {
    try scope.database.requireWritable()
    let copy = try await localCopy()
    if copy.kind == .kept || copy.kind == .plain && action == .delete { throw notTheHubs }
    let instance = try await copy.kind == .synced ? instanceOnHub(of: copy) : nil
    // A tree that never got to a hub ends here alone.
    if instance != nil || copy.kind != .synced || !copy.otherHomes.isEmpty {
      try await endOnHub(by: action, instance: instance)
    }
    guard copy.kind == .synced else { return nil }
    return try await scope.database.offload { [scope, tree] in
      try scope.database.write {
        let ender = TreeEnder(scope: scope, transaction: $0)
        return try ender.end(
          tree, instance: instance, for: action == .leave ? .left : .deleted,
          dropsUnsent: dropsUnsent)
          ?? ender.finishEnding(of: tree, dropsUnsent: dropsUnsent)
      }
    }
  }

  private func endOnHub(by action: TreeRequest.Action, instance: String?) async throws {
    let request = request(action, instance: instance)
    let response = try await transport.checkedResponse(to: request)
    let hasNoRole =
      action == .leave && instance != nil && response.error == .noAccess && response.message == nil
    // A request that is repeated finds the tree gone.
    if response.error != .deleted, !hasNoRole { try check(response, to: request) }
    guard action == .delete else { return }
    let others = (response.members ?? []).dropFirst().filter { !$0.user.isExactly(scope.user) }
    try await remember(
      others.map { ($0.user, nil) } + [(RoleLimit.invitations, nil)], from: response,
      isConfirmed: false)
  }

  private var notTheHubs: EspalierError {
    EspalierError(
      .notAllowed,
      "the tree \(quoted(tree)) here is not synced with that hub, where another may have its name; sync it first if they are one",
      or: [.removeTree])
  }

  private func localCopy() async throws -> LocalCopy {
    try await scope.database.offload { [scope, tree] in
      try scope.database.read { try LocalCopy(of: tree, scope: scope, in: $0) }
    }
  }

  /// The instance that a change of roles is for, so that it reaches no other tree with the name of the one here.
  private func intendedInstance() async throws -> String? {
    let copy = try await localCopy()
    guard copy.kind != .kept else { throw notTheHubs }
    return try await copy.kind == .synced ? instanceOnHub(of: copy) : nil
  }

  /// A synced copy's instance on the hub, or nil if that lacks the tree. It throws if that may have another.
  private func instanceOnHub(of copy: LocalCopy) async throws -> String? {
    if let home = copy.home { return home }
    let request = request(.share, instance: nil)
    let response = try await transport.checkedResponse(to: request)
    guard response.error != .absent else { return nil }
    try check(response, to: request)
    // The hub may have had another address, or a live sync may just have uploaded the tree.
    let now = try await localCopy()
    guard let instance = response.instance,
      now.home == instance || now.otherHomes.contains(instance)
    else {
      throw notTheHubs
    }
    return instance
  }

  private func request(_ action: TreeRequest.Action, instance: String?) -> TreeRequest {
    var request = TreeRequest(action, user: scope.user, tree: tree)
    request.instance = instance
    return request
  }

  private func send(_ request: TreeRequest) async throws -> TreeResponse {
    let response = try await transport.checkedResponse(to: request)
    try check(response, to: request)
    return response
  }

  private func check(_ response: TreeResponse, to request: TreeRequest) throws {
    guard response.error != .absent else {
      throw EspalierError(
        .noAccess,
        "the hub has no tree \(quoted(tree)); a synced tree gets there with its owner's next sync")
    }
    try response.accepted(for: request)
  }

  /// Stores the roles that have been set, as limits. A hub of release 1.1 gives nothing to store.
  private func remember(
    _ roles: [(member: String, role: TreeRole?)], from response: TreeResponse, isConfirmed: Bool
  )
    async throws
  {
    guard let instance = response.instance, let revision = response.rolesRevision,
      scope.database.file.isWritable
    else { return }
    try await scope.database.offload { [scope, tree] in
      try scope.database.write { transaction in
        let limits = RoleLimits(
          of: tree, instance: instance, user: scope.user, on: transaction.connection)
        for (member, role) in roles {
          try limits.add(RoleLimit(user: member, role: role, revision: revision))
        }
        try limits.confirm(at: isConfirmed ? revision : 0)
      }
    }
  }
}

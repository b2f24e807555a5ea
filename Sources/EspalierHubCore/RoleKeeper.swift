import EspalierBase
import EspalierReplication

/// Answers the requests about who is in a tree: roles, invitations, leaving and deleting.
struct RoleKeeper {
  private static let memberLimit: Int = 10_000
  private static let invitationLimit: Int = 1_000
  private static let lifetimes: ClosedRange<Int64> = 1...365 * 86_400

  let request: TreeRequest
  let tree: any HubTree
  let owned: any OwnedTrees
  let now: Int64
  let effects: TreeEffects

  private var address: TreeAddress { request.address }

  /// Answers a member who has a role.
  func answer(as role: TreeRole) throws -> TreeResponse {
    if let cause = objection(to: role) {
      return TreeResponse(refusing: request, for: .noAccess, cause)
    }
    guard request.role.map(TreeRole.known.contains) ?? true else {
      throw EspalierError(.invalidInput, "a member can be made a reader, a writer or an owner")
    }
    var response = TreeResponse(to: request)
    switch request.action {
    case .invite: response.code = try invite()
    case .leave: effects.ending = .left
    case .delete:
      _ = try tree.reviseRoles()
      effects.ending = .deleted
    default:
      if let refusal = try share() { return refusal }
    }
    response.members = try tree.members(at: address)
    response.rolesRevision = tree.rolesRevision
    return response
  }

  /// Gives the sender the role of an invitation. One who has as much already leaves it for somebody else.
  func accept() throws -> TreeResponse {
    let hash = Invitation.hash(code: request.code ?? "")
    var role = try tree.role(of: request.user, at: address)
    let all = try tree.invitations()
    let bar = all.first { $0.isBar && $0.guest?.isExactly(request.user) == true }
    guard var invitation = all.first(where: { $0.hash == hash }), invitation.expires > now,
      invitation.grant.revision >= bar?.grant.revision ?? .min
        || !invitation.grant.role.exceeds(role),

      invitation.guest.map({ $0.isExactly(request.user) && role != nil }) ?? true
    else { return TreeResponse(refusing: request, for: .invitation) }
    if invitation.guest == nil, invitation.grant.role.exceeds(role) {
      invitation.guest = request.user
      try tree.save(invitation)
      _ = try tree.reviseRoles()
      // The role is as old as its invitation, so a code that comes back with a backup beats no later removal.
      try set(invitation.grant, of: request.user)
      try announceMembers()
      role = invitation.grant.role
    }
    var response = TreeResponse(to: request)
    response.tree = address.name(for: request.user)
    response.role = role
    return response
  }

  /// Why a member with a role may not make the request, if they may not.
  private func objection(to role: TreeRole) -> String? {
    guard request.writes else { return nil }
    guard request.action != .leave else {
      return address.owner == ExactText(request.user)
        ? "it has your name, so you can't leave it; delete it instead" : nil
    }
    guard role == .owner else {
      let deed = request.action == .delete ? "deletes it" : "sets roles"
      return "only an owner, such as \(quoted(address.owner)), \(deed)"
    }
    guard request.action != .delete else { return nil }
    guard request.member.map({ ExactText($0) }) != address.owner else {
      return "the role of the owner whose name it has can't be changed"
    }
    return address.owner.text.utf8.contains(UInt8(ascii: "/"))
      ? "a user with a / in their name can't share, since others couldn't name the tree" : nil
  }

  /// Applies the sender's limits and then the new role, or returns the refusal.
  private func share() throws -> TreeResponse? {
    if let member = request.member {
      try Limits.checkIdentifier("the member's name", bytes: member.utf8.count)
      guard try request.role == nil || owned.knows(user: member) else {
        return TreeResponse(
          refusing: request, for: .unknownUser, "the hub knows no user \(quoted(member))")
      }
    }
    let broken = try (request.limits ?? []).filter { limit in
      try tree.grant(of: limit.user).map {
        $0.revision < limit.revision && $0.role.exceeds(limit.role)
      } ?? false
    }
    try restrictInvitations(by: request.limits ?? [])
    guard request.member != nil || !broken.isEmpty else { return nil }
    let revision = try tree.reviseRoles()
    for limit in broken {
      try set(limit.role.map { Grant($0, revision: min(limit.revision, revision)) }, of: limit.user)
    }
    if let member = request.member {
      try set(request.role.map { Grant($0, revision: revision) }, of: member)
      try restrictInvitations(by: [RoleLimit(user: member, role: request.role, revision: revision)])

    }
    try announceMembers()
    return nil
  }

  /// Keeps the invitations that are older than a limit from giving more than it.
  private func restrictInvitations(by limits: [RoleLimit]) throws {
    guard !limits.isEmpty else { return }
    let all = try tree.invitations()
    let cancellation = limits.first { $0.user == RoleLimit.invitations }?.revision ?? .min
    let open = all.filter { $0.guest == nil && $0.expires > now }
    for cancelled in open where cancelled.grant.revision < cancellation {
      try tree.removeInvitation(hash: cancelled.hash)
    }
    let bars = Dictionary(
      all.filter(\.isBar).map { ($0.hash, $0.grant.revision) }, uniquingKeysWith: max)
    for limit in limits where limit.user != RoleLimit.invitations {
      let older = open.filter {
        $0.grant.revision < limit.revision && $0.grant.role.exceeds(limit.role)
      }
      guard let end = older.map(\.expires).max() else { continue }
      let bar = Invitation(
        barring: limit.user, in: tree.instance, before: limit.revision, until: end)
      if bars[bar.hash] ?? .min < limit.revision { try tree.save(bar) }
    }
  }

  private func set(_ grant: Grant?, of user: String) throws {
    try tree.change(grant, of: user)
    effects.tell([user])
    guard grant != nil else { return }
    try owned.removeEnding(
      ListedTree.endingID(of: address.description, instance: tree.instance), of: user)
  }

  private func announceMembers() throws {
    let members = try tree.members(at: address)
    guard members.count - 1 <= Self.memberLimit else {
      throw EspalierError(.limitExceeded, "a tree has at most \(Self.memberLimit) members")
    }
    effects.tell(members.map(\.user))
  }

  /// Makes an invitation and returns its code, or without a role cancels all of them.
  private func invite() throws -> String? {
    let all = try tree.invitations()
    let over = all.filter { request.role == nil || $0.expires <= now }
    for invitation in over { try tree.removeInvitation(hash: invitation.hash) }
    guard let role = request.role else {
      // With a new revision, the sender finds out if the hub goes back to before this.
      _ = try tree.reviseRoles()
      try announceMembers()
      return nil
    }

    let lifetime = try SyncFormat.required(request.lifetime, "lifetime")
    guard Self.lifetimes.contains(lifetime) else {
      throw EspalierError(.limitExceeded, "an invitation lasts from a second to 365 days")
    }
    guard all.count(where: { !$0.isBar && $0.expires > now }) < Self.invitationLimit else {
      throw EspalierError(
        .limitExceeded,
        "a tree has at most \(Self.invitationLimit) invitations that have not expired")
    }
    let code = Invitation.makeCode()
    let grant = Grant(role, revision: max(now * 1_000, tree.rolesRevision))
    try tree.save(
      Invitation(
        hash: Invitation.hash(code: code), grant: grant, expires: now + lifetime * 1_000,
        inviter: request.user))
    return code
  }
}

extension HubTree {
  /// Sets a user's role. The invitations of one who is no longer an owner end with it.
  func change(_ grant: Grant?, of user: String) throws {
    if grant?.role != .owner, try self.grant(of: user)?.role == .owner {
      for invitation in try invitations() where invitation.inviter.isExactly(user) {
        try removeInvitation(hash: invitation.hash)
      }
    }
    try set(grant, of: user)
  }
}

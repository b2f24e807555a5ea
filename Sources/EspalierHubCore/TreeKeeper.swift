import EspalierBase
import EspalierReplication

/// Answers a request about one tree by the sender's role, and holds its owner to a quota.
struct TreeKeeper {
  let request: TreeRequest
  let owned: any OwnedTrees
  let now: Int64
  var quota: TreeQuota = TreeQuota()
  var effects: TreeEffects = TreeEffects()

  private var address: TreeAddress { request.address }

  func answer() throws -> TreeResponse {
    if let refusal = request.refusalOfFormat { return refusal }
    guard let tree = try owned.tree(named: address.name.text) else {
      return try answerForMissingTree()
    }
    let roles = RoleKeeper(request: request, tree: tree, owned: owned, now: now, effects: effects)
    guard request.action != .accept else { return try roles.accept() }
    guard let role = try tree.role(of: request.user, at: address) else {
      return try refusal(hasEnded() ? .deleted : .noAccess)
    }
    guard request.instance ?? tree.instance == tree.instance else {
      return try refusal(hasEnded() ? .deleted : .replaced)
    }
    var response =
      switch request.action {
      case .upload: request.origin == tree.origin ? TreeResponse(to: request) : refusal(.origin)
      case .sync, .fetch: try exchange(with: tree, as: role)
      default: try roles.answer(as: role)
      }
    response.role = role
    response.instance = tree.instance
    return response
  }

  private func exchange(with tree: any HubTree, as role: TreeRole) throws -> TreeResponse {
    guard role != .reader || !request.writes else { return refusal(.readOnly) }
    guard role != .owner || request.rolesRevision ?? tree.rolesRevision == tree.rolesRevision else {
      return refusal(.roles)
    }
    return try tree.answer(request) { try merge($0, into: tree, isOwner: role == .owner) }
  }

  /// Whether the instance that the sender means has ended for them.
  private func hasEnded() throws -> Bool {
    guard let instance = request.instance else { return false }
    let id = ListedTree.endingID(of: address.name(for: request.user), instance: instance)
    return try owned.hasEnding(id, of: request.user)
  }

  /// Answers the owner of a tree that is being uploaded, or could be. Nobody else learns of it.
  private func answerForMissingTree() throws -> TreeResponse {
    guard request.action != .accept else { return refusal(.invitation) }
    guard try !hasEnded() else { return refusal(.deleted) }
    guard address.owner == ExactText(request.user), !address.name.text.isEmpty,
      !address.name.text.utf8.contains(UInt8(ascii: "/"))
    else { return refusal(.noAccess) }
    let begun = try owned.uploads().first {
      ExactText($0.name) == address.name && $0.origin == request.origin
        && request.instance ?? $0.instance == $0.instance
    }
    guard request.action != .upload else { return try upload(continuing: begun) }
    guard request.action == .sync, let begun, try begun.missingChunk() == nil else {
      return refusal(.absent)
    }
    var response = try begun.answer(request) { try merge($0, into: begun, isOwner: true) }
    response.role = .owner
    response.isDraft = true
    return response
  }

  /// Merges a member's changes. It notes who sent those of other authors, and takes purges only from an owner.
  private func merge(_ changes: [TreeChange], into tree: any HubTree, isOwner: Bool) throws {
    if tree.needsMending(now: now) { try tree.mendStamps(now: now) }
    let sender = Authorship.number(of: request.user)
    func isRelayed(_ entry: Entry) -> Bool { entry.kind != .author && entry.author.user != sender }
    let namesSender = try changes.contains { try $0.entries().contains(where: isRelayed) }
    let batch = try EntryGroups(changes + (namesSender ? [TreeChange(author: request.user)] : [])) {
      var entry = $0
      entry.author.sender = isRelayed(entry) ? sender : 0
      return (entry.isFinal || entry.kind == .purge) && !isOwner ? nil : entry
    }
    try StampClock.check(received: batch.newestStamp, now: now)
    let before = tree.size
    var relay = RelayMerge(into: tree)
    try relay.merge(batch)
    try quota.admit(request, growing: tree, from: before, in: owned)
    let users = try tree.members(at: address).map(\.user)
    effects.tell(users)
    guard !relay.forgottenIDs.isEmpty else { return }
    // A mark names its node by id, and so would tell of a node that the tree has forgotten.
    effects.usersWithGaps = try owned.removeMarks(
      in: [(address.owner.text, address.name.text)] + users.map { ($0, address.description) }
    ) {
      relay.forgottenIDs.contains(NodeKey(hashing: $0.text))
    }
  }

  private func refusal(_ reason: TreeRefusal) -> TreeResponse {
    TreeResponse(refusing: request, for: reason)
  }

  private func upload(continuing begun: (any HubTree)?) throws -> TreeResponse {
    guard let upload = try begun ?? request.manifest.map(begin) else { return refusal(.absent) }
    if let number = request.chunk {
      let before = upload.size
      try upload.add(chunk: SyncFormat.required(request.rows, "rows").bytes, number: number)
      try quota.admit(request, growing: upload, from: before, in: owned)
    }
    var response = TreeResponse(to: request)
    response.chunk = try upload.missingChunk()
    guard request.completes == true else { return response }
    guard response.chunk == nil else { return refusal(.absent) }
    var relay = RelayMerge(into: upload)
    try relay.blankUnexplainedRows()
    try quota.admit(treeWith: upload.size.text, in: owned)
    try owned.complete(upload)
    effects.tell([request.user])
    return response
  }

  /// Begins an upload. An owner has a few at most, and the oldest make way.
  private func begin(_ base: BaseManifest) throws -> any HubTree {
    try base.check()
    guard base.origin == request.origin else {
      throw EspalierError(.invalidInput, "the manifest has another origin than its request")
    }
    var text = max(try SyncFormat.required(request.finalSize, "finalSize"), 0)
    try quota.admit(treeWith: text, in: owned)
    for (count, earlier) in zip(2..., try owned.uploads().reversed()) {
      text = min(text, .max / 2) + earlier.size.text
      if text > quota.byteLimit || count > min(quota.treeLimit, 8) { try owned.remove(earlier) }
    }
    return try owned.beginUpload(
      named: address.name.text, base: base, instance: request.instance ?? SyncFormat.makeSecret())
  }
}

extension TreeRequest {
  package var address: TreeAddress { TreeAddress(tree: tree ?? "", user: user) }
}

extension HubStorage {
  /// The refusal of a request about somebody else's tree, if its sender has no role there.
  package func refusal(ofStrangers request: TreeRequest) throws -> TreeResponse? {
    let address = request.address
    guard address.owner != ExactText(request.user) else { return nil }
    return try read(treesOf: address.owner.text) { owned in
      let grant = try owned.tree(named: address.name.text)?.grant(of: request.user)
      return grant == nil ? try TreeKeeper(request: request, owned: owned, now: now).answer() : nil
    }
  }

  /// Answers a request that writes nothing, and so needs no writer.
  package func answer(pull request: TreeRequest) throws -> TreeResponse {
    try request.check()
    guard request.action != .wait else {
      return try answer(wait: request, end: ends(of: [request.user])[0].description)
    }
    return try read(treesOf: request.address.owner.text) {
      try TreeKeeper(request: request, owned: $0, now: now).answer()
    }
  }
}

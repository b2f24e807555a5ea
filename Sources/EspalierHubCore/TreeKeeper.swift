import EspalierBase
import EspalierReplication

/// Answers a request about one tree by the sender's role, and holds its owner to a quota.
struct TreeKeeper {
  private static let memberLimit: Int = 10_000

  let request: TreeRequest
  let owned: any OwnedTrees
  let now: Int64
  var quota: TreeQuota = TreeQuota()
  /// Is told of the users whose marks it has removed.
  var didRemoveMarks: (Set<ExactText>) -> Void = { _ in }

  private var address: TreeAddress { request.address }
  private var isOwner: Bool { address.owner == ExactText(request.user) }

  func answer() throws -> TreeResponse {
    if let refusal = request.refusalOfFormat { return refusal }
    guard let tree = try owned.tree(named: address.name.text) else {
      return try answerForMissingTree()
    }
    guard let role = try tree.role(of: request.user, at: address) else { return refusal(.noAccess) }
    var response: TreeResponse
    switch request.action {
    case .share: response = try share(tree)
    case .upload:
      response = request.origin == tree.origin ? TreeResponse(to: request) : refusal(.origin)
    default:
      guard role != .reader || !request.writes else { return refusal(.readOnly) }
      response = try tree.answer(request) { try merge($0, into: tree) }
    }
    response.role = role
    return response
  }

  /// Answers the owner of a tree that is being uploaded, or could be. Nobody else learns of it.
  private func answerForMissingTree() throws -> TreeResponse {
    guard isOwner, !address.name.text.isEmpty, !address.name.text.utf8.contains(UInt8(ascii: "/"))
    else {
      return refusal(.noAccess)
    }
    let begun = try owned.uploads().first {
      ExactText($0.name) == address.name && $0.origin == request.origin
    }
    guard request.action != .upload else { return try upload(continuing: begun) }
    guard request.action == .sync, let begun, try begun.missingChunk() == nil else {
      return refusal(.absent)
    }
    var response = try begun.answer(request) { try merge($0, into: begun) }
    response.role = .owner
    response.isDraft = true
    return response
  }

  /// Merges a member's changes. It notes who sent those of other authors, and takes purges only from the owner.
  private func merge(_ changes: [TreeChange], into tree: any HubTree) throws {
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
    try quota.admit(request, growing: before, to: tree.size) {
      try owned.trees().filter { $0.key != tree.key }
    }
    guard !relay.forgottenIDs.isEmpty else { return }
    // A mark names its node by id, and so would tell of a node that the tree has forgotten.
    let shared = "\(address.owner.text)/\(address.name.text)"
    let users = try [address.owner.text] + tree.roles().map(\.user)
    let affected = try owned.removeMarks(
      in: [(address.owner.text, address.name.text)] + users.map { ($0, shared) }
    ) {
      relay.forgottenIDs.contains(NodeKey(hashing: $0.text))
    }
    didRemoveMarks(affected)
  }

  private func refusal(_ reason: TreeRefusal, _ message: String? = nil) -> TreeResponse {
    TreeResponse(refusing: request, for: reason, message)
  }

  private func share(_ tree: any HubTree) throws -> TreeResponse {
    if let member = request.member {
      try Limits.checkIdentifier("the member's name", bytes: member.utf8.count)
      guard isOwner else {
        return refusal(.noAccess, "only its owner, \(quoted(address.owner)), sets roles")
      }
      guard ExactText(member) != address.owner else {
        return refusal(.noAccess, "its owner's role can't be changed")
      }
      guard !request.user.utf8.contains(UInt8(ascii: "/")) else {
        return refusal(
          .noAccess,
          "a user with a / in their name can't share, since others couldn't name the tree")
      }
      guard [nil, .reader, .writer].contains(request.role) else {
        throw EspalierError(.invalidInput, "a member can be made a reader or a writer")
      }
      try tree.set(request.role, of: member)
      guard try tree.roles().count <= Self.memberLimit else {
        throw EspalierError(.limitExceeded, "a tree has at most \(Self.memberLimit) members")
      }
    }
    var response = TreeResponse(to: request)
    response.members = try [TreeMember(user: address.owner.text, role: .owner)] + tree.roles()
    return response
  }

  private func upload(continuing begun: (any HubTree)?) throws -> TreeResponse {
    guard let upload = try begun ?? request.manifest.map(begin) else { return refusal(.absent) }
    if let number = request.chunk {
      let before = upload.size
      try upload.add(chunk: SyncFormat.required(request.rows, "rows").bytes, number: number)
      try quota.admit(request, growing: before, to: upload.size, beside: owned.trees)
    }
    var response = TreeResponse(to: request)
    response.chunk = try upload.missingChunk()
    guard request.completes == true else { return response }
    guard response.chunk == nil else { return refusal(.absent) }
    var relay = RelayMerge(into: upload)
    try relay.blankUnexplainedRows()
    try quota.admit(treeWith: upload.size.text, beside: owned.trees())
    try owned.complete(upload)
    return response
  }

  /// Begins an upload. An owner has a few at most, and the oldest make way.
  private func begin(_ base: BaseManifest) throws -> any HubTree {
    try base.check()
    guard base.origin == request.origin else {
      throw EspalierError(.invalidInput, "the manifest has another origin than its request")
    }
    var text = max(try SyncFormat.required(request.finalSize, "finalSize"), 0)
    try quota.admit(treeWith: text, beside: owned.trees())
    for (count, earlier) in zip(2..., try owned.uploads().reversed()) {
      text = min(text, .max / 2) + earlier.size.text
      if text > quota.byteLimit || count > min(quota.treeLimit, 8) { try owned.remove(earlier) }
    }
    return try owned.beginUpload(named: address.name.text, base: base)
  }
}

extension TreeRequest {
  package var address: TreeAddress { TreeAddress(tree: tree ?? "", user: user) }
}

extension HubStorage {
  /// Answers a request that writes nothing, and so needs no writer.
  package func answer(pull request: TreeRequest) throws -> TreeResponse {
    try request.check()
    return try read(treesOf: request.address.owner.text) {
      try TreeKeeper(request: request, owned: $0, now: now).answer()
    }
  }
}

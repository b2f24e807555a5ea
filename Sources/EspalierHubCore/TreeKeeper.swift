import EspalierBase
import EspalierReplication

/// Answers a request about one tree by the sender's role, and holds its owner to a quota.
struct TreeKeeper {
  /// A refusal that comes after a write, which the caller must undo.
  struct NoRoom: Error {
    let message: String
  }

  private static let memberLimit: Int = 10_000

  let request: TreeRequest
  let owned: any OwnedTrees
  let now: Int64
  var byteLimit: Int = .max
  var treeLimit: Int = .max

  private var address: TreeAddress { request.address }
  private var isOwner: Bool { address.owner == ExactText(request.user) }

  func answer() throws -> TreeResponse {
    guard let tree = try owned.tree(named: address.name.text) else {
      let mayUpload =
        isOwner && !address.name.text.isEmpty && !address.name.text.utf8.contains(UInt8(ascii: "/"))
      guard mayUpload, request.action == .upload else {
        return refusal(mayUpload ? .absent : .noAccess)
      }
      return try upload()
    }
    guard let role = try tree.role(of: request.user, at: address) else { return refusal(.noAccess) }
    var response: TreeResponse
    switch request.action {
    case .share: response = try share(tree)
    case .upload:
      response = request.origin == tree.origin ? TreeResponse(to: request) : refusal(.origin)
    default:
      guard role != .reader || !request.writes else { return refusal(.readOnly) }
      let before = tree.bytes
      response = try tree.answer(request, now: now)
      // An owner who is past a limit that was lowered may still do whatever adds nothing.
      if tree.bytes > before { try requireRoom(for: nil) }
    }
    response.role = role
    return response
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

  private func upload() throws -> TreeResponse {
    let origin = try SyncFormat.required(request.origin, "origin")
    let begun = try owned.uploads().first {
      ExactText($0.name) == address.name && $0.origin == origin
    }
    guard let upload = try begun ?? request.base.map({ try begin($0, origin: origin) }) else {
      return refusal(.absent)
    }
    if let number = request.chunk {
      try upload.add(chunk: SyncFormat.required(request.text, "text"), number: number)
    }
    var response = TreeResponse(to: request)
    response.chunk = try upload.missingChunk()
    if response.chunk == nil {
      try requireRoom(for: upload.bytes)
      try owned.complete(upload)
    }
    return response
  }

  /// Begins an upload. Uploads have as much room again as whole trees, and the oldest make way.
  private func begin(_ base: BaseManifest, origin: String) throws -> any HubTree {
    try base.check(origin: origin)
    try requireRoom(for: base.bytes)
    var bytes = base.bytes
    var count = 1
    for earlier in try owned.uploads().reversed() {
      bytes += earlier.bytes
      count += 1
      if bytes > byteLimit || count > min(treeLimit, 8) { try owned.remove(earlier) }
    }
    return try owned.beginUpload(named: address.name.text, base: base)
  }

  /// Throws if the owner's trees are past the quota, with a further one of `newBytes` if that is given.
  private func requireRoom(for newBytes: Int?) throws {
    let trees = try owned.trees()
    guard newBytes == nil || trees.count < treeLimit else {
      throw NoRoom(message: "the hub keeps at most \(counted(treeLimit, "tree")) for one owner")
    }
    guard trees.reduce(newBytes ?? 0, { $0 + $1.bytes }) <= byteLimit else {
      throw NoRoom(message: "the hub keeps at most \(byteLimit) bytes of trees for one owner")
    }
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

import EspalierBase

/// One round of a tree's sync, from the side that started it. Encode it, carry it to the peer any way
/// you like, and hand it to `Store.response(to:)` there.
public struct TreeRequest: Codable, Hashable, Sendable {
  package enum Action: String, CaseIterable, Codable, Sendable {
    /// Exchanges changes in both directions.
    case sync
    /// Gets the base's manifest, or one chunk.
    case fetch
    /// Sends a hub the base's manifest, or one chunk.
    case upload
    /// Lists the members, after any change of one's role.
    case share
    /// Makes an invitation, or without a role cancels all.
    case invite
    /// Takes an invitation.
    case accept
    /// Gives up the sender's role.
    case leave
    /// Deletes the tree for everybody.
    case delete
    /// Waits until the user's marks or listing differ from the sender's, and gets what has changed in the listing.
    case wait

    var carriesNodes: Bool { self == .sync || self == .fetch || self == .upload }
  }

  /// The most trees that one request names, and the most members that it limits.
  package static let listLimit: Int = 50_000

  package var version: Int = SyncFormat.version
  /// The tree format, which release 1.1 leaves out.
  package var format: Int? = SyncFormat.treeFormat
  package var id: String = SyncFormat.makeRequestID()
  package let action: Action
  /// Who is asking. A server checks this against whoever sent the request.
  public let user: String
  /// The tree's name. It is nil for a wait, whose answer tells only whether trees have changed, and for a
  /// request that only a hub takes.
  public package(set) var tree: String?
  package var origin: String?
  /// The instance that the sender means, if it knows one.
  package var instance: String?
  /// The revision of the roles that the sender has checked against its limits.
  package var rolesRevision: Int64?
  /// How much the sender has of the tree's log, or in a wait, of its user's marks.
  package var cursor: String?
  /// The most changes to send back.
  package var limit: Int?
  private var packed: PackedChanges?
  /// How much text the tree has once all the sender's changes have come, if more of them follow these.
  package var finalSize: Int?
  /// Whether the peer has taken the changes before these, which may be part of the same step.
  package var continues: Bool?
  package var manifest: BaseManifest?
  /// A chunk's number, from 0.
  package var chunk: Int?
  package var rows: Base64?
  /// Whether an upload's log has been sent, so that others may have the tree.
  package var completes: Bool?
  package var member: String?
  /// The member's new role, or nil for none.
  package var role: TreeRole?
  package var limits: [RoleLimit]?
  /// How many seconds an invitation lasts.
  package var lifetime: Int64?
  package var code: String?
  /// The digest of the listing that the sender has.
  package var digest: String?
  /// The newest revision in that listing.
  package var since: Int64?
  /// The trees to list, for a peer that is a store.
  package var names: [String]?

  package init(_ action: Action, user: String, tree: String?, origin: String? = nil) {
    self.action = action
    self.user = user
    self.tree = tree
    self.origin = origin
  }

  package var changes: [TreeChange]? {
    get { packed?.changes }
    set { packed = newValue.map(PackedChanges.init) }
  }

  /// The refusal that a sender with another tree format gets, in a form that release 1.1 shows to its user.
  package var refusalOfFormat: TreeResponse? {
    guard action.carriesNodes, format != SyncFormat.treeFormat else { return nil }
    let advice =
      format ?? 1 < SyncFormat.treeFormat
      ? "this Espalier is too old to sync trees with the peer; upgrade it. Your edits are kept until then, and your marks still sync"
      : "the peer is too old to sync trees with this Espalier; upgrade it"
    return TreeResponse(refusing: self, for: .noAccess, advice)
  }

  /// Whether it would change the tree at the peer. A server refuses that to those who may only read.
  public var writes: Bool {
    switch action {
    case .fetch, .wait: false
    case .sync: changes?.isEmpty == false
    case .share: member != nil || limits != nil
    case .upload, .invite, .accept, .leave, .delete: true
    }
  }

  package func check() throws {
    try SyncFormat.check(version: version)
    try SyncFormat.check(batch: changes ?? [])
    guard limit ?? 1 >= 1, max(names?.count ?? 0, limits?.count ?? 0) <= Self.listLimit else {
      throw EspalierError(
        .invalidInput,
        "a request's limit must be at least 1, and its lists have at most \(Self.listLimit) items")
    }
    try instance.map(SyncFormat.check(instance:))
    if action != .wait, action != .accept { try Limits.checkNames(tree: tree ?? "", user: user) }
  }
}

/// A peer's answer to a ``TreeRequest``. Its members mean what those of a ``SyncResponse`` do.
public struct TreeResponse: Codable, Hashable, Sendable {
  package var version: Int = SyncFormat.version
  package var format: Int? = SyncFormat.treeFormat
  package let id: String
  package var error: TreeRefusal?
  package var message: String?
  /// The sender's role, if the peer is a hub.
  package var role: TreeRole?
  package var restarted: Bool?
  package var more: Bool?
  package var cursor: String?
  private var packed: PackedChanges?
  package var manifest: BaseManifest?
  /// The chunk that an upload needs next, or nil once it has them all.
  package var chunk: Int?
  package var rows: Base64?
  /// Whether the tree is an upload that waits for its log, and which nobody can join yet.
  package var isDraft: Bool?
  package var members: [TreeMember]?
  package var instance: String?
  package var rolesRevision: Int64?
  /// A new invitation's code.
  package var code: String?
  /// The tree that an invitation was for.
  package var tree: String?
  /// The entries of the listing that have changed, oldest first.
  package var trees: [ListedTree]?
  /// The digest of the whole listing.
  package var digest: String?
  /// Whether the peer is a store, which lists only the trees that it is asked about.
  package var needsNames: Bool?

  package init(to request: TreeRequest) {
    id = request.id
  }

  init(to request: TreeRequest, _ answer: Answer<TreeChange>) {
    id = request.id
    restarted = answer.restarted
    more = answer.more
    cursor = answer.cursor
    changes = answer.changes
  }

  package init(refusing request: TreeRequest, for reason: TreeRefusal, _ message: String? = nil) {
    id = request.id
    error = reason
    self.message = message
  }

  package var changes: [TreeChange]? {
    get { packed?.changes }
    set { packed = newValue.map(PackedChanges.init) }
  }

  /// Why the peer did not do what was asked. Whatever a peer of release 1.1 says about nodes counts as one.
  package func refusal(of request: TreeRequest) -> TreeRefusal? {
    format == nil && request.action.carriesNodes ? .oldHub : error
  }

  /// Returns this response, or throws if it is a refusal or answers another request.
  @discardableResult
  package func accepted(for request: TreeRequest) throws -> TreeResponse {
    try check(answers: request)
    if let error = refusal(of: request) {
      throw error.error(tree: request.tree ?? "", detail: message)
    }
    return self
  }

  package func check(answers request: TreeRequest?) throws {
    try SyncFormat.check(version: version)
    try SyncFormat.check(answered: id, sent: request?.id)
  }

  /// The peer's half of a round of changes.
  package func answer() throws -> Answer<TreeChange> {
    try Answer(
      cursor: SyncFormat.required(cursor, "cursor"),
      changes: SyncFormat.required(changes, "changes"),
      restarted: restarted == true, more: more == true)
  }
}

extension SyncFormat {
  /// Refuses a malformed instance. That of a tree from release 1.1 is empty.
  package static func check(instance: String) throws {
    guard instance.utf8.count <= 64, instance.allSatisfy({ $0.isASCII && $0.isHexDigit }) else {
      throw EspalierError(.invalidInput, "an instance has at most 64 hexadecimal digits")
    }
  }

  /// Makes 128 bits that nobody can guess, in hexadecimal.
  package static func makeSecret() -> String {
    (0..<4).map { _ in String(UInt64.random(in: 1 << 32..<1 << 33), radix: 16).dropFirst() }
      .joined()
  }

  /// Unwraps a member that a message of its kind must have, or throws.
  package static func required<Value>(_ value: Value?, _ name: String) throws -> Value {
    guard let value else { throw EspalierError(.invalidInput, "the message lacks \(quoted(name))") }
    return value
  }
}

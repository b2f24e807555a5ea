/// One sync of one tree. It puts an `Exchange` into the messages for trees, and adds what only trees
/// have: roles, refusals that hold up no other tree, and the upload of a base that a hub lacks.
struct TreeDialogue: Dialogue {
  private(set) var request: TreeRequest?
  private(set) var summary: TreeSyncSummary

  private let scope: SyncScope
  private var exchange: Exchange<TreeChange>
  private var role: TreeRole?
  /// The chunk that was last asked for, from -1 for the manifest.
  private var uploaded: Int = -1
  private var uploadRestarts: Int = 0
  /// Whether the hub has the tree only as an upload, which is completed once it has the log.
  private var isDraft: Bool = false
  /// Whether the log had to be settled when the last request was made.
  private var isUnsettled: Bool = false
  /// Whether the peer has taken a batch, and more were to follow.
  private var isMidway: Bool = false
  /// Picks the changes that still go to a hub which has no room for all.
  private var unsent: UnsentSteps?

  /// The instance that the hub is taken to have, if one is known.
  private var instance: String?
  /// The instance that the store has noted for this hub.
  private var home: String?
  /// The revision of the roles that has been checked against this store's limits, if it has any.
  private var rolesRevision: Int64?

  /// Starts a sync that adds to a summary. `instance` is the one that a hub has listed.
  init(_ summary: TreeSyncSummary, instance: String? = nil, scope: SyncScope) throws {
    self.scope = scope
    self.summary = summary
    self.instance = instance
    exchange = Exchange(batchSize: scope.batchSize)
    try step(for: .reading) { try $0.resume($1) }
  }

  /// How much of the peer's log the store has.
  var cursor: String? { exchange.progress.cursor }

  mutating func receive(_ response: TreeResponse) throws {
    guard let request else { return }
    try response.check(answers: request)
    switch response.refusal(of: request) {
    case nil where request.completes == true:
      isDraft = false
      try step(for: .reading) { dialogue, log in
        dialogue.summary.uploaded = log.replica.log.arrivedCount
        // The hub may have logged ranges for text that another device left out of the upload.
        try dialogue.resume(log)
      }
    case nil where request.action == .upload: try upload(chunk: response.chunk)
    case nil: try store(response, to: request)
    case .absent: try upload(chunk: -1)
    case let reason?:
      let isFirstRefusal = summary.reason == nil
      summary.reason = reason
      summary.detail = reason == .oldHub ? nil : response.message
      self.request = nil
      // Where only the offer was refused, the peer's changes can still come.
      guard request.writes, request.action == .sync, reason == .readOnly || reason == .quota else {
        return
      }
      try step(for: .reading) { dialogue, log in
        dialogue.unsent =
          reason == .quota && isFirstRefusal ? try log.unsentSteps() : nil
        try dialogue.resume(log)
      }
    }
  }

  mutating func recover(from refusal: EspalierError) throws {
    guard let request else { return }
    if request.action == .sync, exchange.halveBatch(after: refusal) {
      try step(for: .reading) { try $0.resume($1) }
    } else {
      try receive(TreeResponse(refusing: request, for: .quota, refusal.description))
    }
  }

  /// Runs one transaction on the tree's log. The dialogue ends if the tree is no longer synced.
  private mutating func step(
    for use: Database.ReplicaUse, _ body: (inout TreeDialogue, TreePeerLog) throws -> Void
  )
    throws
  {
    let scope = scope
    request = nil
    try scope.database.withReplica(of: summary.tree, for: use) { replica in
      if let replica { try body(&self, TreePeerLog(replica, scope: scope)) }
    }
  }

  private mutating func resume(_ log: TreePeerLog) throws {
    try adopt(log.replica.log.role(of: scope.user))
    home = try log.replica.log.home(of: scope.user, at: scope.peer)
    instance = instance ?? home
    rolesRevision = try instance.flatMap {
      try RoleLimits(
        of: summary.tree, instance: $0, user: scope.user, on: log.replica.log.connection
      ).confirmedRevision()
    }
    try exchange.resume(log)
    try followExchange(in: log)
  }

  private mutating func store(_ response: TreeResponse, to sent: TreeRequest) throws {
    let answer = try response.answer()
    isDraft = response.isDraft == true
    if !answer.more, !answer.restarted, sent.writes {
      isMidway = sent.finalSize != nil
      summary.sent += sent.changes?.count { $0.node.kind != .author } ?? 0
    }
    // Even an empty first sync is stored, so that a removal of the tree knows of the peer.
    guard
      try exchange.check(answer) || response.role != role || sent.cursor == nil || isUnsettled
        || isDraft || response.instance != nil && response.instance != home
    else {
      request = nil
      if role == .reader { try step(for: .reading) { try $0.finish($1) } }
      return
    }
    try step(for: .writing) { dialogue, log in
      // A join has put another tree in its place.
      guard log.replica.origin == sent.origin else { return try dialogue.resume(log) }
      if let role = response.role { try log.replica.log.add(member: sent.user, role: role) }
      if let instance = response.instance {
        try log.replica.log.setHome(instance, of: sent.user, at: dialogue.scope.peer)
        dialogue.home = instance
        dialogue.instance = instance
      }
      dialogue.adopt(response.role)
      try dialogue.exchange.store(answer, in: log)
      if response.role != nil || response.instance != nil {
        try log.resendMarks(onIDsIn: (sent.changes ?? []) + answer.changes)
      }
      try dialogue.followExchange(in: log)
    }
  }

  private mutating func adopt(_ role: TreeRole?) {
    self.role = role
    if let unsent, role != .reader {
      exchange.scope = .part(1..<Int64.max, includes: { unsent.needsNoRoom($0) })
    } else {
      exchange.scope = role == .reader || summary.reason != nil ? .nothing : .everything
    }
  }

  /// Counts the exchange's last step, and puts its next offer into a request.
  private mutating func followExchange(in log: TreePeerLog) throws {
    summary.received += log.mergedCount
    guard let offer = exchange.offer else { return try finish(log) }
    request = makeRequest(.sync, for: log)
    request?.rolesRevision = rolesRevision
    request?.cursor = offer.cursor
    request?.limit = offer.limit
    if !offer.changes.isEmpty { request?.changes = offer.changes }
    isUnsettled = try offer.changes.isEmpty && log.isUnsettled()
    guard !offer.changes.isEmpty, summary.reason == nil else { return }
    if offer.hasMore { request?.finalSize = log.replica.log.size.text }
    if isMidway { request?.continues = true }
  }

  private func makeRequest(_ action: TreeRequest.Action, for log: TreePeerLog) -> TreeRequest {
    var request = TreeRequest(
      action, user: scope.user, tree: summary.tree, origin: log.replica.origin)
    request.instance = instance
    return request
  }

  private mutating func finish(_ log: TreePeerLog) throws {
    if role == .reader { summary.reason = try log.hasUnsentEdits() ? .readOnly : nil }
    guard isDraft, summary.reason == nil else { return }
    request = makeRequest(.upload, for: log)
    request?.completes = true
  }

  /// Sends the part of the base that the hub asks for. With nil, it has the whole, and the exchange goes on.
  private mutating func upload(chunk: Int?) throws {
    guard let chunk else { return try step(for: .reading) { try $0.resume($1) } }
    if chunk <= uploaded { uploadRestarts += 1 }
    try SyncFormat.requireProgress(true, restarts: uploadRestarts)
    uploaded = chunk
    try step(for: .sending) { dialogue, log in
      var next = dialogue.makeRequest(.upload, for: log)
      if chunk < 0 {
        next.manifest = try log.replica.manifest()
        next.finalSize = log.replica.log.size.text
      } else {
        next.chunk = chunk
        next.rows = Base64(try log.replica.chunk(chunk))
      }
      dialogue.request = next
    }
  }
}

extension SyncTransport {
  /// The peer's response, or a refusal if this transport carries no trees.
  func treeResponse(to request: TreeRequest) async throws -> TreeResponse {
    try await (self as? any TreeSyncTransport)?.response(to: request)
      ?? TreeResponse(refusing: request, for: .oldHub)
  }
}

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

  init(tree: String, scope: SyncScope) throws {
    self.scope = scope
    summary = TreeSyncSummary(tree: tree)
    exchange = Exchange(batchSize: scope.batchSize)
    try step(writing: false) { try $0.resume($1) }
  }

  mutating func receive(_ response: TreeResponse) throws {
    guard let request else { return }
    try response.check(answers: request)
    switch response.error {
    case nil where request.action == .upload: try upload(chunk: response.chunk)
    case nil: try store(response, to: request)
    case .absent: try upload(chunk: -1)
    case let reason?:
      summary.reason = reason
      summary.detail = response.message
      self.request = nil
      // Where only the offer was refused, the peer's changes can still come.
      if request.writes, reason == .readOnly || (reason == .quota && request.action == .sync) {
        try step(writing: false) { try $0.resume($1) }
      }
    }
  }

  mutating func recover(from refusal: EspalierError) throws {
    guard let request else { return }
    if request.action == .sync, exchange.halveBatch(after: refusal) {
      try step(writing: false) { try $0.resume($1) }
    } else {
      try receive(TreeResponse(refusing: request, for: .quota, refusal.description))
    }
  }

  /// Runs one transaction on the tree's log. The dialogue ends if the tree is no longer synced.
  private mutating func step(
    writing: Bool, _ body: (inout TreeDialogue, TreePeerLog) throws -> Void
  )
    throws
  {
    let scope = scope
    request = nil
    try scope.database.withReplica(of: summary.tree, writing: writing) { replica in
      if let replica { try body(&self, TreePeerLog(replica, scope: scope)) }
    }
  }

  private mutating func resume(_ log: TreePeerLog) throws {
    try adopt(log.replica.log.role(of: scope.user))
    try exchange.resume(log)
    try followExchange(in: log)
  }

  private mutating func store(_ response: TreeResponse, to sent: TreeRequest) throws {
    let answer = try response.answer()
    // Even an empty first sync is stored, so that a removal of the tree knows of the peer.
    guard try exchange.check(answer) || response.role != role || sent.cursor == nil else {
      return try step(writing: false) { try $0.finish($1) }
    }
    try step(writing: true) { dialogue, log in
      // A join has put another tree in its place.
      guard log.replica.origin == sent.origin else { return try dialogue.resume(log) }
      if let role = response.role { try log.replica.log.add(member: sent.user, role: role) }
      dialogue.adopt(response.role)
      try dialogue.exchange.store(answer, in: log)
      try dialogue.followExchange(in: log)
    }
  }

  private mutating func adopt(_ role: TreeRole?) {
    self.role = role
    exchange.scope = role == .reader || summary.reason != nil ? .nothing : .everything
  }

  /// Counts the exchange's last step, and puts its next offer into a request.
  private mutating func followExchange(in log: TreePeerLog) throws {
    summary.sent = exchange.sentCount
    summary.received += log.mergedCount
    guard let offer = exchange.offer else { return try finish(log) }
    request = TreeRequest(.sync, user: scope.user, tree: summary.tree, origin: log.replica.origin)
    request?.cursor = offer.cursor
    request?.limit = offer.limit
    request?.changes = offer.changes
  }

  private mutating func finish(_ log: TreePeerLog) throws {
    if role == .reader { summary.reason = try log.hasUnsentEdits() ? .readOnly : nil }
  }

  /// Sends the part of the base that the hub asks for. With nil, it has the whole, and the exchange goes on.
  private mutating func upload(chunk: Int?) throws {
    guard let chunk else {
      return try step(writing: false) { dialogue, log in
        dialogue.summary.uploaded = try log.replica.log.countBaseNodes()
        try dialogue.resume(log)
      }
    }
    if chunk <= uploaded { uploadRestarts += 1 }
    try SyncFormat.requireProgress(true, restarts: uploadRestarts)
    uploaded = chunk
    try step(writing: false) { dialogue, log in
      var next = TreeRequest(
        .upload, user: dialogue.scope.user, tree: dialogue.summary.tree, origin: log.replica.origin)
      if chunk < 0 {
        next.base = try log.replica.manifest()
      } else {
        next.chunk = chunk
        next.text = try log.replica.chunk(chunk)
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

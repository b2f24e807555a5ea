/// One sync of one tree. If a hub lacks the user's own tree, it starts with the base.
struct TreeExchange: TreeDialogue {
  private(set) var request: TreeRequest?
  private(set) var summary: TreeSyncSummary

  private let database: Database
  private let user: String
  private let peer: String
  private var batchSize: Int
  /// As stored.
  private var progress: TreeProgress = TreeProgress()
  private var role: TreeRole?
  /// The end of this store's log at the last round.
  private var logEnd: Cursor = .start
  /// How much of this store's log the peer has, if it takes the request's changes.
  private var sending: Int64 = 0
  private var restarts: Int = 0
  /// The chunk that was last asked for, from -1 for the manifest.
  private var uploaded: Int = -1

  init(tree: String, user: String, peer: String, batchSize: Int, in database: Database) throws {
    summary = TreeSyncSummary(tree: tree)
    self.user = user
    self.peer = peer
    self.database = database
    self.batchSize = max(min(batchSize, database.options.syncBatchSize), 1)
    try step(writing: false) { try $0.resume($1) }
  }

  mutating func receive(_ response: TreeResponse) throws {
    guard let request else { return }
    try response.check(answers: request)
    switch response.error {
    case nil where request.action == .upload: try upload(chunk: response.chunk)
    case nil where isIdle(response): try step(writing: false) { try $0.finish($1) }
    case nil: try step(writing: true) { try $0.store(response, to: request, in: $1) }
    case .absent: try upload(chunk: -1)
    case .quota where request.action == .sync && request.writes, .readOnly where request.writes:
      // The peer's changes can still come.
      summary.reason = response.error
      summary.detail = response.message
      try step(writing: false) { try $0.resume($1) }
    case let reason?:
      summary.reason = reason
      summary.detail = response.message
      self.request = nil
    }
  }

  mutating func halveBatch() throws {
    batchSize = max((request?.changes?.count ?? 0) / 2, 1)
    try step(writing: false) { try $0.resume($1) }
  }

  /// It ends if the tree is no longer synced.
  private mutating func step(
    writing: Bool, _ body: (inout TreeExchange, TreeReplica) throws -> Void
  ) throws {
    let database = database
    let tree = summary.tree
    try database.withReplica(of: tree, writing: writing) { replica in
      if let replica { try body(&self, replica) } else { request = nil }
    }
  }

  /// Whether there is nothing to store, not even a cursor.
  private func isIdle(_ response: TreeResponse) -> Bool {
    response.changes == [] && response.restarted == false && response.more == false
      && response.cursor == progress.cursor && response.role == role
      && progress.sent == logEnd.sequence
  }

  private mutating func store(
    _ response: TreeResponse, to sent: TreeRequest, in replica: TreeReplica
  ) throws {
    let (cursor, changes, restarted, more) = try response.round(after: sent, restarts: &restarts)
    // Another sync with this peer, a join or a restore has overtaken what is in memory.
    guard try replica.log.progress(of: user, with: peer) == progress, replica.origin == sent.origin,
      try replica.fits(logEnd)
    else { return try resume(replica) }

    let stored = progress
    if restarted || progress.source == 0 {
      progress.startOver()
    } else if !more {
      progress.sent = sending
      summary.sent += sent.changes?.count ?? 0
    }
    progress.cursor = cursor
    role = response.role
    summary.received += changes.count
    try replica.merge(changes, source: progress.source)
    if let role { try replica.log.add(member: user, role: role) }
    try prepareRequest(replica, sendsChanges: !more)
    if request?.writes == false { progress.sent = sending }
    if progress != stored { try replica.log.save(progress, of: user, with: peer) }
    if !more, request?.writes == false { try finish(replica) }
  }

  private mutating func finish(_ replica: TreeReplica) throws {
    request = nil
    guard role == .reader else { return }
    // What came from a hub that has lost it since is no edit of this reader's.
    summary.reason = nil
    try replica.log.scan(after: progress.sent, skipping: progress.sources) { _, _ in
      summary.reason = .readOnly
      return false
    }
  }

  private mutating func resume(_ replica: TreeReplica) throws {
    progress = try replica.log.progress(of: user, with: peer)
    role = try replica.log.role(of: user)
    // A new peer may hold most of this log, as a copy does, so it is heard first.
    try prepareRequest(replica, sendsChanges: progress.cursor != nil)
  }

  private mutating func prepareRequest(_ replica: TreeReplica, sendsChanges: Bool) throws {
    let sends = sendsChanges && role != .reader && summary.reason == nil
    var batch = TreeBatch(logEnd: replica.lastSequence(), limit: sends ? batchSize : 0)
    let known = progress.source == 0 ? -1 : progress.source
    try replica.log.scan(after: progress.sent, skipping: known...known) { batch.add($0, $1) }
    sending = batch.end
    logEnd = try replica.end()
    var next = TreeRequest(.sync, user: user, tree: summary.tree, origin: replica.origin)
    next.cursor = progress.cursor
    next.limit = batchSize
    next.changes = batch.changes
    request = next
  }

  /// With nil, the base is whole.
  private mutating func upload(chunk: Int?) throws {
    guard let chunk else {
      return try step(writing: false) { exchange, replica in
        exchange.summary.uploaded = try replica.log.countBaseNodes()
        try exchange.resume(replica)
      }
    }
    if chunk <= uploaded { restarts += 1 }
    try SyncFormat.requireProgress(true, restarts: restarts)
    uploaded = chunk
    try step(writing: false) { exchange, replica in
      var next = TreeRequest(
        .upload, user: exchange.user, tree: exchange.summary.tree, origin: replica.origin)
      if chunk < 0 {
        next.base = try replica.manifest()
      } else {
        next.chunk = chunk
        next.text = try replica.chunk(chunk)
      }
      exchange.request = next
    }
  }
}

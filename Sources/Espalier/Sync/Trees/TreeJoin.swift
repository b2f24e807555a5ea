import EspalierSQLite

/// Fetches a tree from a peer. Its base and its log wait in a partial log, so that a join that is cut
/// off resumes, and the nodes that are here stay until all has come.
struct TreeJoin: Dialogue {
  /// The part of the work that fetching is.
  private static let fetchShare: Double = 0.4

  /// How long the parts of a log are held back. Each write of some goes through its whole index.
  private static let holdingTime: Duration = .seconds(2)

  private(set) var request: TreeRequest?
  private(set) var upcoming: TreeRequest?
  private(set) var origin: String = ""

  private let tree: String
  private let user: String
  private let peer: String
  private let mode: JoinMode
  private let batchSize: Int
  private let database: Database
  private let report: @Sendable (Double) throws -> Void
  /// Which of the trees that have had the name it is, if the peer is a hub.
  private var instance: String?
  private var chunkCount: Int = 0
  private var restarts: Int = 0
  /// The parts of the log that have arrived since the last write, with the cursor that they started from. They stay
  /// apart, since each step copies the join, and one long list with it.
  private var held: (cursor: String?, parts: [[TreeChange]], since: ContinuousClock.Instant)?
  /// Whether the log is going to a tree that has yet to be installed.
  private var isStaging: Bool = false

  init(
    tree: String, user: String, peer: String, mode: JoinMode, batchSize: Int = .max,
    in database: Database,
    progress: @escaping @Sendable (Double) throws -> Void
  ) throws {
    try Limits.checkNames(tree: tree, user: user)
    try database.requireWritable()
    let ownName = TreeAddress(tree: tree, user: user).name(for: user)
    guard try ownName.isExactly(tree) || database.read({ try $0.treeLogs().find(tree) != nil })
    else {
      throw EspalierError(
        .invalidInput,
        "the tree \(quoted(tree)) is your own, so on all your devices its name is \(quoted(ownName)); join that"
      )
    }
    self.tree = tree
    self.user = user
    self.peer = peer
    self.mode = mode
    self.batchSize = min(batchSize, database.options.syncBatchSize)
    self.database = database
    report = progress
    request = TreeRequest(.fetch, user: user, tree: tree)
  }

  /// Throws the refusal, since no request of a join could be smaller.
  func recover(from refusal: EspalierError) throws {
    throw refusal
  }

  mutating func receive(_ response: TreeResponse) throws {
    guard let request else { return }
    try response.accepted(for: request)
    if request.action == .sync, try hold(response, to: request) { return }
    let database = database
    try database.write { transaction in
      let local = SyncSwitch(name: tree, transaction: transaction)
      guard request.origin != nil else { return try begin(response, with: local) }
      guard
        let log = try local.logs.partial(named: tree).first(where: isThisTree)
          ?? kept(by: local)?.log
      else {
        throw EspalierError(
          .changedSince,
          "the tree \(quoted(tree)) was changed while it was being joined; join it again")
      }
      if let number = request.chunk {
        try log.add(chunk: SyncFormat.required(response.rows, "rows").bytes, number: number)
        try report(Self.fetchShare * Double(number + 1) / Double(chunkCount))
        try prepareRequest(for: log, isWhole: false)
      } else {
        try store(response, to: request, in: log, with: local)
      }
    }
  }

  /// Takes a part of the log without a write, and returns whether it has. The first part, the last and a restart
  /// are always written.
  private mutating func hold(_ response: TreeResponse, to sent: TreeRequest) throws -> Bool {
    let answer = try response.answer()
    try answer.check(following: sent.cursor, restarts: &restarts)
    guard isStaging, sent.cursor != nil, answer.more, !answer.restarted,
      held.map({ $0.since.duration(to: .now) < Self.holdingTime }) ?? true
    else { return false }
    if held == nil { held = (sent.cursor, [], .now) }
    held?.parts.append(answer.changes)
    request?.id = SyncFormat.makeRequestID()
    request?.cursor = answer.cursor
    return true
  }

  /// The tree that is here, if it is to stay. With the same origin, merging the logs loses nothing.
  private func kept(by local: SyncSwitch) throws -> SyncedTree? {
    guard !mode.dropsNodes || mode.addsUnknownNodes,
      let synced = try local.transaction.syncedTree(named: tree),
      try isThisTree(synced.log)
    else { return nil }
    return synced
  }

  /// Whether a log has the peer's origin, and is not known to be another of the hub's instances.
  private func isThisTree(_ log: StoredTreeLog) throws -> Bool {
    try log.origin == origin && log.home(of: user, at: peer).map { $0 == instance ?? $0 } ?? true
  }

  private mutating func begin(_ response: TreeResponse, with local: SyncSwitch) throws {
    let base = try SyncFormat.required(response.manifest, "manifest")
    try base.check()
    origin = base.origin
    instance = response.instance
    chunkCount = base.ends.count
    try local.refuseTakeover(by: user, droppingNodes: mode.dropsNodes && !mode.addsUnknownNodes)
    guard response.role != .reader || !mode.addsUnknownNodes else {
      throw EspalierError(
        .readOnly,
        "you may only read the tree \(quoted(tree)), so nothing can be added to it",
        remedies: [.joinReplacing]
      )
    }
    if !mode.dropsNodes, try local.hasNodes, case let log = try local.turnOn().log,
      try !isThisTree(log)
    {
      throw (log.origin == origin ? TreeRefusal.replaced : .origin).error(tree: tree)
    }
    if let synced = try kept(by: local) {
      try local.logs.complete(key: synced.log.key, name: synced.log.name)
      try synced.log.add(member: user, role: response.role)
      try instance.map { try synced.log.setHome($0, of: user, at: peer) }
      return try prepareRequest(for: synced.log, isWhole: true)
    }
    let partial = try local.logs.partial(named: tree)
    let begun = try partial.first(where: isThisTree)
    for log in partial where log !== begun { try local.logs.remove(key: log.key) }
    let log = try begun ?? local.logs.create(tree, base: base)
    try instance.map { try log.setHome($0, of: user, at: peer) }
    if try log.progress(of: user, with: peer).exchange.cursor == nil { try log.clear() }
    try prepareRequest(for: log, isWhole: false)
  }

  private mutating func store(
    _ response: TreeResponse, to sent: TreeRequest, in log: StoredTreeLog, with local: SyncSwitch
  ) throws {
    let answer = try response.answer()
    let start = held.map(\.cursor) ?? sent.cursor
    let parts = (answer.restarted ? [] : held?.parts ?? []) + [answer.changes]
    held = nil
    let synced = try kept(by: local).flatMap { $0.log.key == log.key ? $0 : nil }
    var progress = try log.progress(of: user, with: peer)
    guard progress.exchange.cursor == start else {
      return try prepareRequest(for: log, isWhole: synced != nil)
    }
    if answer.restarted, synced == nil { try log.clear() }
    if answer.restarted || progress.peerTag == 0 {
      progress = TreeProgress(peerTag: log.nextPeerTag())
    }
    progress.exchange.cursor = answer.cursor
    if let synced {
      let replica = TreeReplica(synced: SyncedTree(log: log, tree: synced.tree))
      try replica.merge(Array(parts.joined()), peerTag: progress.peerTag)
    } else {
      try log.append(parts, peerTag: progress.peerTag)
      progress.exchange.sent = log.lastSequence()
    }
    try log.save(progress, of: user, with: peer)
    guard !answer.more else { return try prepareRequest(for: log, isWhole: synced != nil) }
    request = nil
    guard synced == nil else { return try report(1) }
    guard try mode.dropsNodes || !local.hasNodes else { throw TreeRefusal.origin.error(tree: tree) }
    try TreeInstaller(arrived: log, local: local).install(
      mergingAs: mode.addsUnknownNodes ? user : nil
    ) { [report] in try report(Self.fetchShare + (1 - Self.fetchShare) * $0) }
    try log.add(member: user, role: response.role)
  }

  private mutating func prepareRequest(for log: StoredTreeLog, isWhole: Bool) throws {
    guard !isWhole, let chunk = try log.missingChunk() else {
      var next = TreeRequest(.sync, user: user, tree: tree, origin: origin)
      next.cursor = try log.progress(of: user, with: peer).exchange.cursor
      next.instance = instance
      next.limit = batchSize
      request = next
      upcoming = nil
      isStaging = !isWhole
      return
    }
    request = upcoming?.chunk == chunk ? upcoming : fetching(chunk)
    upcoming = chunk + 1 < chunkCount ? fetching(chunk + 1) : nil
  }

  private func fetching(_ chunk: Int) -> TreeRequest {
    var request = TreeRequest(.fetch, user: user, tree: tree, origin: origin)
    request.instance = instance
    request.chunk = chunk
    return request
  }
}

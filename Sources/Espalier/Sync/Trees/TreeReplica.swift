import EspalierSQLite

/// A store's synced tree, as a peer sees it: a base and a log, of which the nodes are the outcome.
struct TreeReplica: TreeLog, StampedLog {
  /// How far past its own horizon a store follows a peer that it has asked. The peer has checked those
  /// stamps by its own clock, which may be a little ahead.
  private static let leeway: Int64 = 86_400_000

  let synced: SyncedTree

  var log: StoredTreeLog { synced.log }
  var origin: String { log.origin }

  var needsRestamping: Bool { log.clock.newest > horizon }
  private var horizon: Int64 { StampClock.horizon(now: log.now + Self.leeway) }

  func lastSequence() -> Int64 { log.lastSequence() }

  func cursor(at sequence: Int64) throws -> Cursor { try log.cursor(at: sequence) }

  func manifest() throws -> BaseManifest { try log.manifest() }

  func chunk(_ number: Int) throws -> String? { try SyncedBase(synced: synced).chunk(number) }

  func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    try log.scan(after: sequence, while: body)
  }

  func merge(_ changes: [TreeChange]) throws {
    try merge(changes, peerTag: 0)
  }

  func merge(_ changes: [TreeChange], peerTag: Int64, leeway: Int64 = Self.leeway) throws {
    try StampClock.check(
      received: changes.lazy.map(\.newestStamp).max() ?? 0, now: log.now + leeway)
    try TreeMerger.merge(changes, peerTag: peerTag, into: synced)
  }

  func restampIfNeeded() throws {
    if needsRestamping { try log.restamp(past: horizon) }
  }
}

extension Database {
  /// Lends a synced tree, or nil if there is none by that name.
  func withReplica<Value>(of name: String, writing: Bool, _ body: (TreeReplica?) throws -> Value)
    throws -> Value
  {
    try withLog(
      writing: writing, open: { try $0.syncedTree(named: name).map(TreeReplica.init) }, body: body)
  }

  /// Answers any request but a wait, as a peer.
  package func answer(_ request: TreeRequest) throws -> TreeResponse {
    try request.check()
    guard request.action == .sync || request.action == .fetch else {
      return TreeResponse(
        refusing: request, for: .noAccess, "the peer is a store, and only a hub has members")
    }
    return try withReplica(of: request.tree ?? "", writing: request.writes) {
      try $0?.answer(request, now: options.clock())
        ?? TreeResponse(refusing: request, for: .notSynced)
    }
  }
}

import EspalierSQLite

/// A store's synced tree, as a peer sees it: a base and a log, of which the nodes are the outcome.
struct TreeReplica: TreeLog {
  let synced: SyncedTree

  var log: StoredTreeLog { synced.log }
  var origin: String { log.origin }
  var settler: Settler { Settler(synced: synced) }

  func lastSequence() -> Int64 { log.lastSequence() }
  func cursor(at sequence: Int64) throws -> Cursor { try log.cursor(at: sequence) }
  func manifest() throws -> BaseManifest { try log.manifest() }
  func chunk(_ number: Int) throws -> [UInt8] { try SyncedBase(synced: synced).chunk(number) }

  func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    try log.scan(after: sequence, while: body)
  }

  /// Merges changes from elsewhere. `peerTag` stands for the peer that they came from, or is 0.
  func merge(_ changes: [TreeChange], peerTag: Int64 = 0) throws {
    guard !changes.isEmpty else { return }
    let released = changes.compactMap(\.released)
    let converted = released.isEmpty ? [] : try ReleasedLogs.convert(released, for: synced)
    var merger = try TreeMerger(into: synced, fromElsewhere: true)
    try merger.merge(
      released.isEmpty ? changes : changes.filter { $0.released == nil } + converted,
      peerTag: peerTag)
  }

  /// Mends any stamps that are far ahead, in the log and in all that goes by them.
  func mendStamps() throws {
    guard log.needsMending(now: log.now) else { return }
    let horizon = StampClock.mendingHorizon(now: log.now)
    let keys = try log.mendStamps(now: log.now).filter(\.isNode)
    let mended = SyncedTree(log: log, tree: synced.tree)
    for key in keys {
      let node = try mended.node(key, keeping: false)
      for entry in node.log.entries where entry.isPartOfRemoval {
        try mended.link([key], to: NodeKey(.undo, entry.stamp))
      }
      node.mendMemory(past: horizon)
      try mended.save(node)
    }
    var merger = try TreeMerger(into: mended, fromElsewhere: false)
    try merger.merge([], resolving: Array(keys))
    synced.mayHave = [:]
  }
}

extension Database {
  /// What a caller needs of a synced tree.
  enum ReplicaUse {
    case reading, writing
    /// Its log is about to leave the store, so it must be settled. That takes a write only if it is not.
    case sending
    case sendingAndWriting
  }

  /// Lends a synced tree, or nil if there is none by that name.
  ///
  /// A read becomes a write if the tree must first be upgraded, mended or settled. If the store can't be written
  /// to, that is done in a copy.
  func withReplica<Value>(
    of name: String, for use: ReplicaUse, _ body: (TreeReplica?) throws -> Value
  ) throws
    -> Value
  {
    let settles = use == .sending || use == .sendingAndWriting
    if use == .reading || use == .sending {
      let value = try read { transaction -> Value? in
        guard let replica = try transaction.syncedTree(named: name).map(TreeReplica.init) else {
          return .some(try body(nil))
        }
        let log = replica.log
        let needsWrite =
          try log.needsUpgrade || log.needsMending(now: log.now) || settles && replica.settler.isDue
        return needsWrite ? .none : .some(try body(replica))
      }
      if let value { return value }
      guard file.isWritable else { return try privateCopy().withReplica(of: name, for: use, body) }
    }
    return try write { transaction in
      let replica = try transaction.syncedTree(named: name).map(TreeReplica.init)
      try replica?.mendStamps()
      if settles { try replica?.settler.settle() }
      return try body(replica)
    }
  }

  /// Answers any request at once, as a peer.
  package func answer(_ request: TreeRequest) throws -> TreeResponse {
    try request.check()
    if let refusal = request.refusalOfFormat { return refusal }
    guard request.action != .wait else { return try listing(for: request) }
    guard request.action == .sync || request.action == .fetch else {
      return TreeResponse(
        refusing: request, for: .noAccess, "the peer is a store, and only a hub has members")
    }
    // Settling between two batches of one push could bring back text that the next would blank.
    let use: ReplicaUse =
      !request.writes ? .sending : request.continues == true ? .writing : .sendingAndWriting
    return try withReplica(of: request.tree ?? "", for: use) { replica in
      guard let replica else { return TreeResponse(refusing: request, for: .notSynced) }
      return try replica.answer(request) { changes in
        try StampClock.check(received: EntryGroups(changes).newestStamp, now: replica.log.now)
        try replica.merge(changes)
      }
    }
  }
}

/// The trees that one user syncs from a store.
struct SyncedTrees: Sendable {
  /// Where one tree stands with a peer.
  struct State: Sendable {
    let position: TreePosition
    let origin: String
    let logEnd: Int64
    let hasUnsent: Bool
  }

  let user: String
  /// The one tree to sync, or nil for all.
  let only: String?
  let database: Database

  func names() throws -> [String] {
    try read(\.name)
  }

  func states(with peer: String) throws -> [State] {
    try read { log in
      let progress = try log.progress(of: user, with: peer)
      return State(
        position: TreePosition(
          tree: log.name, cursor: progress.cursor, role: try log.role(of: user)),
        origin: log.origin, logEnd: log.lastSequence(),
        hasUnsent: progress.sent != log.lastSequence())
    }
  }

  func sync(with other: Database, peer: String, adding summary: inout SyncSummary) throws {
    let own = try names()
    for name in own {
      var exchange = try TreeExchange(
        tree: name, user: user, peer: peer, batchSize: .max, in: database)
      try exchange.run(with: other)
      if exchange.summary.reason == nil { try tell(other, peer: peer, whatIsHereOf: name) }
      summary.add(exchange.summary)
    }
    let others = try SyncedTrees(user: user, only: only, database: other).names()
    summary.skippedTrees += others.filter { name in
      !own.contains { NodeID($0) == NodeID(name) }
    }
  }

  func sync(
    through transport: some SyncTransport, peer: String, batchSize: Int,
    adding summary: inout SyncSummary
  ) async throws {
    for name in try await database.offload(names) {
      var exchange = try await database.offload {
        try TreeExchange(tree: name, user: user, peer: peer, batchSize: batchSize, in: database)
      }
      try await exchange.run(through: transport, in: database)
      summary.add(exchange.summary)
    }
  }

  /// Tells another store how much of its log this one has, so that it can guard the rest.
  private func tell(_ other: Database, peer: String, whatIsHereOf name: String) throws {
    let cursor = try database.withReplica(of: name, writing: false) {
      try $0?.log.progress(of: user, with: peer).cursor
    }
    let ownName = try other.peerName(of: database)
    func news(in replica: TreeReplica?) throws -> Int64? {
      guard let replica, let sequence = try replica.sequence(of: cursor) else { return nil }
      let known = try replica.log.progress(of: "", with: ownName)
      return known.cursor != nil && known.sent == sequence ? nil : sequence
    }
    guard other.file.isWritable, try other.withReplica(of: name, writing: false, news) != nil else {
      return
    }
    try other.withReplica(of: name, writing: true) { replica in
      if let sequence = try news(in: replica) { try replica?.log.note(sent: sequence, to: ownName) }
    }
  }

  private func read<Value>(_ value: (StoredTreeLog) throws -> Value) throws -> [Value] {
    try database.read {
      let logs = TreeLogRepository(on: $0, in: database)
      let chosen = try only.map { try logs.find($0).map { [$0] } ?? [] } ?? logs.all()
      return try chosen.filter { try $0.isSynced(by: user) }.map(value)
    }
  }
}

extension SyncSummary {
  fileprivate mutating func add(_ tree: TreeSyncSummary) {
    if tree.reason == .notSynced { skippedTrees.append(tree.tree) } else { trees.append(tree) }
  }
}

/// One whole sync: each of the user's synced trees, and then the user's marks. In that order, a mark on a node
/// that a peer has removed is held back, and doesn't bring its id to the peer again.
extension SyncScope {
  func run(through transport: some SyncTransport) async throws -> SyncSummary {
    var trees: [TreeSyncSummary] = []
    for name in try await database.offload({ try syncedTrees(in: database, \.name) }) {
      do {
        var tree = try await database.offload { try TreeDialogue(tree: name, scope: self) }
        try await tree.run(on: database, asking: transport.treeResponse(to:))
        trees.append(tree.summary)
      } catch let error as EspalierError where error.concernsOneTree {
        trees.append(TreeSyncSummary(tree: name, failingWith: error))
      }
    }
    var marks = try await database.offload { try MarkDialogue(self) }
    do {
      try await marks.run(through: transport)
    } catch let refusal as EspalierError where refusal.isRefusalForRoom {
      let uploads = trees.filter { $0.uploaded != nil }.map(\.tree)
      guard !uploads.isEmpty else { throw refusal }
      throw refusal.reworded("it uploaded \(listed(uploads)), and \(refusal)")
    }
    return marks.summary.adding(trees)
  }

  /// Syncs with another store on this device, whose own trees it can see too.
  func run(with other: Database) throws -> SyncSummary {
    var trees: [TreeSyncSummary] = []
    let names = try syncedTrees(in: database, \.name)
    for name in names {
      do {
        var tree = try TreeDialogue(tree: name, scope: self)
        try tree.run(asking: other.answer)
        if tree.summary.reason == nil { try tell(other, whatIsHereOf: name) }
        trees.append(tree.summary)
      } catch let error as EspalierError where error.concernsOneTree {
        trees.append(TreeSyncSummary(tree: name, failingWith: error))
      }
    }
    var marks = try MarkDialogue(self)
    try marks.run(asking: other.answer)
    var summary = marks.summary.adding(trees)
    let own = Set(names.map { ExactText($0) })
    summary.skippedTrees += try syncedTrees(in: other, \.name).filter {
      !own.contains(ExactText($0))
    }
    return summary
  }

  /// Reads something of each tree that takes part.
  func syncedTrees<Value>(in database: Database, _ value: (StoredTreeLog) throws -> Value) throws
    -> [Value]
  {
    try database.read { transaction in
      let logs = transaction.treeLogs()
      let chosen = try tree.map { try logs.find($0).map { [$0] } ?? [] } ?? logs.all()
      return try chosen.filter { try $0.isSynced(by: user) }.map(value)
    }
  }

  /// Tells the other store how much of its log this one has, so that it can guard the rest.
  private func tell(_ other: Database, whatIsHereOf name: String) throws {
    let ownName = try other.peerName(of: database)
    let cursor = try database.withReplica(of: name, for: .reading) {
      try $0?.log.progress(of: user, with: peer).exchange.cursor
    }
    func news(in replica: TreeReplica?) throws -> Int64? {
      guard let replica, let sequence = try replica.sequence(of: cursor) else { return nil }
      let known = try replica.log.progress(of: "", with: ownName).exchange
      return known.cursor != nil && known.sent == sequence ? nil : sequence
    }
    guard other.file.isWritable,
      try other.withReplica(of: name, for: .reading, news) != nil
    else { return }
    try other.withReplica(of: name, for: .writing) { replica in
      guard let sequence = try news(in: replica) else { return }
      try replica?.log.note(sent: sequence, to: ownName)
    }
  }
}

extension EspalierError {
  /// Whether it lies in what one tree holds, and so is no reason to hold the others up.
  fileprivate var concernsOneTree: Bool {
    [.invalidInput, .limitExceeded, .duplicateID].contains(code)
  }
}

extension TreeSyncSummary {
  fileprivate init(tree: String, failingWith error: EspalierError) {
    self.init(tree: tree)
    reason = .failed
    detail = error.description
  }
}

extension SyncSummary {
  fileprivate func adding(_ trees: [TreeSyncSummary]) -> SyncSummary {
    var summary = self
    summary.trees += trees.filter { $0.reason != .notSynced }
    summary.skippedTrees += trees.filter { $0.reason == .notSynced }.map(\.tree)
    return summary
  }
}

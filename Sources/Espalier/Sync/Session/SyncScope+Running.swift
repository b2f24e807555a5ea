/// One whole sync: each of the user's synced trees, and then the user's marks.
extension SyncScope {
  func run(through transport: some SyncTransport) async throws -> SyncSummary {
    let session = SyncSession(self, through: transport)
    do {
      let summary = try await session.sync()
      // The next sync then finds in the listing what this one has written, and need not open it.
      if session.folder?.takeHasWritten() == true { try await session.list() }
      try await session.noteSuccess(isLive: false)
      return summary ?? SyncSummary()
    } catch let error where !(error is CancellationError) {
      try await database.offload { SyncRecorder(scope: self, isLive: false).note(error) }
      throw error
    }
  }

  /// Syncs with another store on this device, whose own trees it can see too.
  ///
  /// - Parameter isRepeated: Whether this process does so again and again.
  func run(with other: Database, isRepeated: Bool) throws -> SyncSummary {
    var trees: [TreeSyncSummary] = []
    let names = try syncedTrees(in: database, \.name)
    for name in names {
      do {
        var tree = try TreeDialogue(TreeSyncSummary(tree: name), scope: self)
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
    summary.treesOfOtherUsers = try database.read { transaction in
      try transaction.treeLogs().all().map(\.name).filter {
        !own.contains(ExactText($0)) && tree.map($0.isExactly) ?? true
      }
    }
    let refusals = summary.trees.compactMap { tree in
      tree.reason.map { (ExactText(tree.tree), SyncNotes.Refusal(reason: $0, detail: tree.detail)) }
    }
    try SyncRecorder(scope: self, isLive: isRepeated).noteSuccess(
      refusals: Dictionary(refusals) { first, _ in first })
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
  var concernsOneTree: Bool {
    [.invalidInput, .limitExceeded, .duplicateID].contains(code)
  }
}

extension TreeSyncSummary {
  init(tree: String, failingWith error: EspalierError) {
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

/// One whole sync: the user's marks, and then each of the user's synced trees.
extension SyncScope {
  func run(through transport: some SyncTransport) async throws -> SyncSummary {
    var marks = try await database.offload { try MarkDialogue(self) }
    var refusal: EspalierError?
    do {
      try await marks.run(through: transport)
    } catch let error as EspalierError where error.isRefusalForRoom {
      // No room for marks is no reason to hold the trees back.
      refusal = error
    }
    var summary = marks.summary
    for name in try await database.offload({ try syncedTrees(in: database, \.name) }) {
      do {
        var tree = try await database.offload { try TreeDialogue(tree: name, scope: self) }
        try await tree.run(on: database, asking: transport.treeResponse(to:))
        summary.add(tree.summary)
      } catch let error as EspalierError where error.concernsOneTree {
        summary.add(error, of: name)
      }
    }
    guard let refusal else { return summary }
    let uploads = summary.trees.filter { $0.uploaded != nil }.map(\.tree)
    guard !uploads.isEmpty else { throw refusal }
    throw refusal.reworded("it uploaded \(listed(uploads)), and \(refusal)")
  }

  /// Syncs with another store on this device, whose own trees it can see too.
  func run(with other: Database) throws -> SyncSummary {
    var marks = try MarkDialogue(self)
    try marks.run(asking: other.answer)
    var summary = marks.summary

    let names = try syncedTrees(in: database, \.name)
    for name in names {
      do {
        var tree = try TreeDialogue(tree: name, scope: self)
        try tree.run(asking: other.answer)
        if tree.summary.reason == nil { try tell(other, whatIsHereOf: name) }
        summary.add(tree.summary)
      } catch let error as EspalierError where error.concernsOneTree {
        summary.add(error, of: name)
      }
    }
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

extension SyncSummary {
  fileprivate mutating func add(_ error: EspalierError, of name: String) {
    var tree = TreeSyncSummary(tree: name)
    tree.reason = .failed
    tree.detail = error.description
    trees.append(tree)
  }

  fileprivate mutating func add(_ tree: TreeSyncSummary) {
    if tree.reason == .notSynced { skippedTrees.append(tree.tree) } else { trees.append(tree) }
  }
}

/// The part of a sync that is about synced trees.
extension SyncSession {
  /// Does what each tree that was looked at needs, and returns the summaries of those that took part.
  func syncTrees(in look: StoreLook) async throws -> [TreeSyncSummary] {
    listing.changed = []
    for name in look.gone { agenda.note(name) }
    var summaries: [TreeSyncSummary] = []
    var expired: [String] = []
    for tree in look.trees {
      let name = ExactText(tree.name)
      var summary = TreeSyncSummary(tree: tree.name)
      switch agenda.verdict(on: tree, listing: listing, scope: scope) {
      case .tried: continue
      case .inStep: if tree.hasExpired { expired.append(tree.name) }
      case .exchange(let instance): summary = try await exchange(tree, instance: instance)
      case .refused(let reason): summary.reason = reason
      case .ended(let instance, let cause):
        summary.ending = try await end(tree.name, instance: instance, for: cause)
      case .skipped(let skip):
        agenda.note(name, skip: skip)
        continue
      }
      guard summary.reason != .notSynced else {
        agenda.note(name, skip: .notSyncedAtPeer)
        continue
      }
      agenda.note(
        name, refusal: summary.reason.map { SyncNotes.Refusal(reason: $0, detail: summary.detail) })
      summaries.append(summary)
    }
    try await forgetExpired(in: expired)
    try await dropEndedMarks()
    return summaries
  }

  /// Tells the hub this store's limits for each tree whose roles have changed since it last did.
  func reassertLimits() async throws {
    let owned = listing.changed.compactMap { listing.entries[$0] }.filter { $0.role == .owner }
    guard !owned.isEmpty else { return }
    let doubtful = try await database.offload { [scope] in
      try scope.database.read { transaction in
        guard try transaction.connection.hasThirdFormat() else { return [ListedTree]() }
        return try owned.filter { entry in
          let limits = RoleLimits(
            of: entry.tree, instance: entry.instance ?? "", user: scope.user,
            on: transaction.connection)
          return try limits.confirmedRevision().map { $0 != entry.rolesRevision } ?? false
        }
      }
    }
    for entry in doubtful { try await reassertLimits(of: entry.tree, instance: entry.instance) }
  }

  func dropEndedMarks() async throws {
    let endings = listing.newEndings
    guard !endings.isEmpty else { return }
    try await database.offload { [scope] in
      try scope.database.write {
        try TreeEnder(scope: scope, transaction: $0).dropMarks(of: endings)
      }
    }
    listing.newEndings = []
  }

  private func reassertLimits(of tree: String, instance: String?) async throws {
    do {
      try await HubTreeCalls(tree: tree, scope: scope, transport: transport).share(
        nil, instance: instance)
    } catch let error as EspalierError where error.code == .noAccess || error.code == .otherOrigin {
      // The user owns that tree no longer, which its own sync reports.
    }
  }

  private func exchange(_ tree: StoreLook.Tree, instance: String?) async throws -> TreeSyncSummary {
    var summary = TreeSyncSummary(tree: tree.name)
    var cursor = tree.cursor
    willTransfer()
    do {
      for _ in 0..<3 {
        summary.reason = nil
        var dialogue = try await database.offload { [scope, summary] in
          try TreeDialogue(summary, instance: instance, scope: scope)
        }
        try await dialogue.run(on: database, asking: transport.treeResponse(to:))
        summary = dialogue.summary
        cursor = dialogue.cursor
        guard summary.reason == .roles else { break }
        try await reassertLimits(of: tree.name, instance: instance)
      }
    } catch let error as EspalierError where error.concernsOneTree {
      summary = TreeSyncSummary(tree: tree.name, failingWith: error)
    }
    let entry = listing[listing.peer == .store ? tree.name : scope.hubName(of: tree.name)]
    agenda.attempts[ExactText(tree.name)] = TreeAgenda.Attempt(
      logKey: tree.logKey, logEnd: tree.logEnd, cursor: cursor, listedRevision: entry?.revision)
    return summary
  }

  private func end(_ tree: String, instance: String, for cause: EndingCause) async throws
    -> TreeEnding?
  {
    try await database.offload { [scope] in
      try scope.database.write {
        try TreeEnder(scope: scope, transaction: $0).end(tree, instance: instance, for: cause)
      }
    }
  }

  /// Lets idle trees forget what is past their days, which takes no request.
  private func forgetExpired(in trees: [String]) async throws {
    guard !trees.isEmpty else { return }
    try await database.offload { [database] in
      try database.write { transaction in
        for case let synced? in try trees.map(transaction.syncedTree(named:)) {
          try History(of: synced.tree, in: transaction).expire(with: synced)
        }
      }
    }
  }
}

extension Store: LiveSyncTransport {
  /// Returns the end of a user's change log, as a peer, once that is no longer at `cursor`.
  ///
  /// - Complexity: O(1) reads for each commit meanwhile.
  public func waitForChanges(user: String, after cursor: String) async throws -> String? {
    // With an optional type, a look that finds nothing would pass for a find.
    let end: String = try await firstAfterCommit {
      let end = try self.database.withMarkLog(of: user) { try $0.end().description }
      return end != cursor ? end : nil
    }
    return end
  }

  /// Answers one round of a sync, as a peer. What it takes is durable once it returns.
  ///
  /// - Complexity: O(changes in and out × depth)
  public func response(to request: SyncRequest) async throws -> SyncResponse {
    try await database.offload { try self.database.answer(request) }
  }
}

extension Store: TreeSyncTransport {
  /// Answers one round of a tree's sync, as a peer. It serves every tree that it syncs to whoever asks,
  /// so a server checks the request's `user`, `tree` and `writes` first.
  ///
  /// - Complexity: O(changes in and out × depth), plus the nodes that they show or hide.
  public func response(to request: TreeRequest) async throws -> TreeResponse {
    guard request.action == .wait else {
      return try await database.offload { try self.database.answer(request) }
    }
    return try await firstAfterCommit { [self] in
      let response = try database.answer(request)
      let hasNews = response.cursor != request.cursor || response.digest != request.digest
      return hasNews ? response : nil
    }
  }

  /// Looks now and after each commit, until `look` finds something.
  private func firstAfterCommit<Value: Sendable>(_ look: @escaping @Sendable () throws -> Value?)
    async throws -> Value
  {
    var commits = database.watcher.commitSignals().makeAsyncIterator()
    repeat {
      if let value = try await database.offload(look) { return value }
    } while await commits.next() != nil
    try database.gate.requireOpen()
    throw CancellationError()
  }
}

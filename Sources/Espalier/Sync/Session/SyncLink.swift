/// One unbroken connection to a peer. It syncs whenever the store has something unsent, or one of the
/// peer's logs ends elsewhere than the store's cursor.
package struct SyncLink<Transport: LiveSyncTransport> {
  private typealias Ends = (marks: String?, trees: [TreePosition])

  private enum Signal {
    case commit
    /// With the number of the wait, since one that was cancelled may still answer.
    case waited(Result<Ends, any Error>, Int)
  }

  let replica: StoredReplica
  let transport: Transport
  let peer: String
  let batchSize: Int
  private var hasSynced: Bool = false
  private var hasWaited: Bool = false
  private var trees: TreeWatch = TreeWatch()

  package init(replica: StoredReplica, transport: Transport, peer: String, batchSize: Int) {
    self.replica = replica
    self.transport = transport
    self.peer = peer
    self.batchSize = batchSize
  }

  private var database: Database { replica.database }

  /// Connects again after a suspension, and after a failure that may pass.
  package func keepRunning(onEvent: (SyncEvent) async throws -> Void) async throws -> Never {
    var backoff = Backoff()
    while true {
      let start: ContinuousClock.Instant = .now
      var link = self
      do {
        try await link.run { try await onEvent(SyncEvent(result: .success($0))) }
      } catch let error as EspalierError where error.code == .suspended {
        try await database.gate.waitWhileSuspended()
      } catch let error as EspalierError where error.code == .unreachable || error.code == .busy {
        // A peer that syncs but can't hold a wait would otherwise be asked at the fastest pace for ever.
        if link.hasSynced, link.hasWaited || start.duration(to: .now) > .seconds(5) {
          backoff = Backoff()
        }
        let delay = backoff.next(atLeast: error.retryAfter)
        try await onEvent(SyncEvent(result: .failure(error), retryDelay: delay))
        try await Task.sleep(for: delay)
      }
    }
  }

  private mutating func run(report: (SyncSummary) async throws -> Void) async throws -> Never {
    let (signals, sink) = AsyncStream<Signal>.makeStream()
    let forwarding = Task { [commits = database.watcher.commitSignals()] in
      for await _ in commits { sink.yield(.commit) }
      // The store has been closed, which the next read reports.
      sink.yield(.commit)
    }
    var waiting: Task<Void, Never>?
    defer {
      forwarding.cancel()
      waiting?.cancel()
    }
    try await report(sync().summary)
    hasSynced = true
    var cursor = try await replica.progress(with: peer).cursor
    var falseAlarms = 0
    var waits = 0
    sink.yield(.commit)
    for await signal in signals {
      let (stored, hasUnsent) = try await replica.progress(with: peer)
      var states = try await treeStates()
      var hasNews = false
      if case .waited(let result, waits) = signal {
        let ends = try result.get()
        hasNews = trees.hear(ends.trees, at: states) || ends.marks != stored
        waiting = nil
        hasWaited = true
      }
      if trees.hasOtherTrees(states) {
        waiting?.cancel()
        waiting = nil
        waits += 1
      }
      // A cursor that changed by itself means that the store was reset, or that another syncs it too.
      if hasUnsent || hasNews || stored != cursor || trees.hasOtherTrees(states)
        || trees.hasUnsent(states)
      {
        let (summary, isNews) = try await sync()
        if isNews { try await report(summary) }
        cursor = try await replica.progress(with: peer).cursor
        states = try await treeStates()
        falseAlarms = hasNews && !isNews ? falseAlarms + 1 : 0
      }
      if waiting == nil {
        waiting = wait(from: (cursor, trees.positions(of: states)), pausing: falseAlarms > 3) {
          [waits] in
          sink.yield(.waited($0, waits))
        }
      }
    }
    throw CancellationError()
  }

  private func treeStates() async throws -> [SyncedTrees.State] {
    try await database.offload { [trees = replica.trees, peer] in try trees.states(with: peer) }
  }

  private mutating func sync() async throws -> (summary: SyncSummary, isNews: Bool) {
    let states = try await treeStates()
    let summary = try await replica.sync(through: transport, peer: peer, batchSize: batchSize)
    return (summary, trees.note(summary, from: states) || summary.hasTransfers)
  }

  /// The pauses keep a peer or a cache that answers at once from being asked in a tight loop.
  private func wait(
    from known: Ends, pausing: Bool,
    then finish: @escaping @Sendable (Result<Ends, any Error>) -> Void
  ) -> Task<Void, Never> {
    Task { [transport, user = replica.user] in
      do {
        let start: ContinuousClock.Instant = .now
        if pausing { try await Task.sleep(for: .seconds(1)) }
        var ends: Ends = (nil, [])
        if known.trees.isEmpty {
          ends.marks = try await transport.waitForChanges(user: user, after: known.marks ?? "")
        } else {
          var request = TreeRequest(.wait, user: user, tree: nil)
          request.cursor = known.marks
          request.trees = known.trees
          let response = try await transport.treeResponse(to: request)
          ends = (response.cursor, response.trees ?? [])
        }
        if ends == known { try await Task.sleep(until: start + .seconds(1)) }
        finish(.success(ends))
      } catch { finish(.failure(error)) }
    }
  }
}

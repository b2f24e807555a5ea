/// One unbroken connection to a peer. It syncs whenever the store has something unsent, or the peer's
/// log ends elsewhere than the store's cursor.
struct SyncLink<Transport: LiveSyncTransport> {
  private enum Signal {
    case commit
    case waited(Result<String?, any Error>)
  }

  let database: Database
  let user: String
  let transport: Transport
  let peer: String
  let batchSize: Int
  private var hasSynced: Bool = false
  private var hasWaited: Bool = false

  init(database: Database, user: String, transport: Transport, peer: String, batchSize: Int) {
    (self.database, self.user, self.transport, self.peer, self.batchSize) = (
      database, user, transport, peer, batchSize
    )
  }

  private var replica: StoredReplica { StoredReplica(user: user, in: database) }

  /// Connects again after a suspension, and after a failure that may pass.
  func keepRunning(onEvent: (SyncEvent) async throws -> Void) async throws -> Never {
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
    try await report(sync())
    hasSynced = true
    var cursor = try await replica.progress(with: peer).cursor
    var falseAlarms = 0
    sink.yield(.commit)
    for await signal in signals {
      let (stored, hasUnsent) = try await replica.progress(with: peer)
      var hasNews = false
      if case .waited(let result) = signal {
        (hasNews, waiting, hasWaited) = (try result.get() != stored, nil, true)
      }
      // A cursor that changed by itself means that the store was reset, or that another syncs it too.
      if hasUnsent || hasNews || stored != cursor {
        let summary = try await sync()
        if summary.sent + summary.received > 0 { try await report(summary) }
        cursor = try await replica.progress(with: peer).cursor
        falseAlarms = hasNews && summary.sent + summary.received == 0 ? falseAlarms + 1 : 0
      }
      if waiting == nil { waiting = wait(from: cursor, pausing: falseAlarms > 3, into: sink) }
    }
    throw CancellationError()
  }

  private func sync() async throws -> SyncSummary {
    try await replica.sync(through: transport, peer: peer, batchSize: batchSize)
  }

  /// The pauses keep a peer or a cache that answers at once from being asked in a tight loop.
  private func wait(from cursor: String, pausing: Bool, into sink: AsyncStream<Signal>.Continuation)
    -> Task<Void, Never>
  {
    Task { [transport, user] in
      do {
        let start: ContinuousClock.Instant = .now
        if pausing { try await Task.sleep(for: .seconds(1)) }
        let end = try await transport.waitForChanges(user: user, after: cursor)
        if end == cursor { try await Task.sleep(until: start + .seconds(1)) }
        sink.yield(.waited(.success(end)))
      } catch { sink.yield(.waited(.failure(error))) }
    }
  }
}

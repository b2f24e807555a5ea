/// One unbroken connection to a peer. It syncs whenever the store has something unsent, or one of the
/// peer's logs ends elsewhere than the store's cursor.
struct SyncLink<Transport: LiveSyncTransport> {
  private typealias Ends = (marks: String?, trees: [TreePosition])

  private enum Signal {
    case commit
    /// A wait has ended. It comes with its number, since one that was cancelled may still answer.
    case waited(Result<Ends, any Error>, Int)
  }

  private let scope: SyncScope
  private let transport: ForgivingTransport<Transport>
  private var hasSynced: Bool = false
  private var hasWaited: Bool = false
  private var trees: TreeWatch = TreeWatch()

  init(_ scope: SyncScope, through transport: Transport) {
    self.scope = scope
    self.transport = ForgivingTransport(base: transport)
  }

  private var database: Database { scope.database }

  /// Runs the link, and connects again after a suspension or a failure that may pass.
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
        try await database.options.tuning.pause(delay)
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
    var cursor = try await readState().cursor
    var falseAlarms = 0
    var waits = 0
    sink.yield(.commit)
    for await signal in signals {
      var state = try await readState()
      var hasNews = false
      if case .waited(let result, waits) = signal {
        let ends = try result.get()
        hasNews = trees.hear(ends.trees, at: state.trees) || ends.marks != state.cursor
        waiting = nil
        hasWaited = true
      }
      if trees.hasOtherTrees(state.trees) {
        waiting?.cancel()
        waiting = nil
        waits += 1
      }
      // A cursor that changed by itself means that the store was reset, or that another syncs it too.
      if state.hasUnsentMarks || hasNews || state.cursor != cursor
        || trees.hasOtherTrees(state.trees) || trees.hasUnsent(state.trees)
      {
        let (summary, isNews) = try await sync()
        if isNews { try await report(summary) }
        state = try await readState()
        cursor = state.cursor
        falseAlarms = hasNews && !isNews ? falseAlarms + 1 : 0
      }
      if waiting == nil {
        let known = (cursor, trees.positions(of: state.trees))
        waiting = wait(from: known, pausing: falseAlarms > 3) { [waits] in
          sink.yield(.waited($0, waits))
        }
      }
    }
    throw CancellationError()
  }

  private func readState() async throws -> SyncState {
    try await database.offload { [scope] in try SyncState(of: scope) }
  }

  private mutating func sync() async throws -> (summary: SyncSummary, isNews: Bool) {
    let states = try await readState().trees
    let summary = try await scope.run(through: transport)
    return (summary, trees.note(summary, from: states) || summary.hasTransfers)
  }

  /// Starts to wait for the peer's news. The pauses keep a peer or a cache that answers at once from
  /// being asked in a tight loop.
  private func wait(
    from known: Ends, pausing: Bool,
    then finish: @escaping @Sendable (Result<Ends, any Error>) -> Void
  ) -> Task<Void, Never> {
    Task { [transport, user = scope.user, pause = database.options.tuning.pause] in
      do {
        let start: ContinuousClock.Instant = .now
        if pausing { try await pause(.seconds(1)) }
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
        if ends == known { try await pause(ContinuousClock.now.duration(to: start + .seconds(1))) }
        finish(.success(ends))
      } catch { finish(.failure(error)) }
    }
  }
}

/// Keeps a store in sync with a peer. It syncs whenever the store has had a commit, or a wait has brought news.
struct SyncLink<Transport: LiveSyncTransport> {
  private typealias News = (marksEnd: String?, listing: TreeResponse?)

  private enum Signal {
    case commit
    /// A peer that was silent has answered again.
    case revival
    /// A wait has ended. It comes with its number, since one that was cancelled may still answer.
    case waited(Result<News, any Error>, Int)
  }

  private let scope: SyncScope
  private let monitor: LinkMonitor
  private let transport: any LiveSyncTransport
  private let folder: SyncFolder?
  private let wantsOffers: Bool
  private var hasSynced: Bool = false
  private var hasWaited: Bool = false

  /// Prepares a link. With an observer, it also notices a silent peer.
  init(
    _ scope: SyncScope, through transport: Transport, wantsOffers: Bool = false,
    observer: (@Sendable (SyncReport) -> Void)? = nil
  ) {
    let monitor = LinkMonitor(scope, observer: observer)
    self.scope = scope
    self.monitor = monitor
    folder = scope.folder(in: transport)
    self.transport =
      folder.map { ForgivingTransport(base: $0, didHear: monitor.didHear).carrier }
      ?? ForgivingTransport(base: transport, didHear: monitor.didHear).carrier
    self.wantsOffers = wantsOffers
  }

  private var database: Database { scope.database }

  /// Runs the link until it is cancelled, or meets a failure that no retry would mend.
  func keepRunning(onEvent: (SyncEvent) async throws -> Void) async throws -> Never {
    let probing = Task { [monitor, transport] in try await monitor.keepProbing(through: transport) }
    var lastFailure: (any Error)?
    do {
      try await keepConnecting { event in
        lastFailure = if case .failure(let error) = event.result { error } else { nil }
        try await onEvent(event)
      }
    } catch {
      probing.cancel()
      try await note(error is CancellationError ? lastFailure : error, isEnding: true)
      throw error
    }
  }

  /// Connects again after a suspension or a failure that may pass.
  private func keepConnecting(onEvent: (SyncEvent) async throws -> Void) async throws -> Never {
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
        monitor.didFail(error)
        if error.code == .unreachable { try await note(error) }
        try await onEvent(SyncEvent(result: .failure(error), retryDelay: delay))
        try await database.options.tuning.pause(delay)
      }
    }
  }

  /// Runs one unbroken connection.
  private mutating func run(report: (SyncSummary) async throws -> Void) async throws -> Never {
    let (signals, sink) = AsyncStream<Signal>.makeStream()
    let forwarding = Task { [commits = database.watcher.commitSignals()] in
      for await _ in commits { sink.yield(.commit) }
      // The store has been closed, which the next read reports.
      sink.yield(.commit)
    }
    let reviving = Task { [revivals = monitor.revivals.stream()] in
      for await _ in revivals { sink.yield(.revival) }
    }
    var waiting: (task: Task<Void, Never>, subject: Int)?
    defer {
      forwarding.cancel()
      reviving.cancel()
      waiting?.task.cancel()
    }
    let session = SyncSession(scope, through: transport, folder: folder)
    session.wantsOffers = wantsOffers
    session.willTransfer = monitor.willTransfer
    var falseAlarms = 0
    var waits = 0
    sink.yield(.commit)
    for await signal in signals {
      var isDue = !hasSynced
      var isAlarm = false
      switch signal {
      case .commit: break
      case .revival:
        waiting?.task.cancel()
        waiting = nil
        isDue = true
      case .waited(let result, waits):
        let news = try result.get()
        isAlarm = try await session.hear(marksEnd: news.marksEnd, listing: news.listing)
        waiting = nil
        hasWaited = true
      case .waited: continue
      }
      let summary = try await session.sync()
      try await session.noteSuccess(isLive: true, isUrgent: isDue)
      monitor.didSync(leaving: session.agenda)
      if let summary { try await report(summary) }
      hasSynced = true
      falseAlarms = summary != nil ? 0 : falseAlarms + (isAlarm ? 1 : 0)
      guard waiting?.subject != session.waitSubject else { continue }
      waiting?.task.cancel()
      waits += 1
      let task = wait(for: session, pausing: falseAlarms > 3) { [waits] in
        sink.yield(.waited($0, waits))
      }
      waiting = (task, session.waitSubject)
    }
    throw CancellationError()
  }

  private func note(_ failure: (any Error)?, isEnding: Bool = false) async throws {
    try await database.offload { [scope] in
      SyncRecorder(scope: scope, isLive: true).note(failure, isEnding: isEnding)
    }
  }

  /// Starts to wait for the peer's news. The pauses keep a peer or a cache that answers at once from
  /// being asked in a tight loop.
  private func wait(
    for session: SyncSession, pausing: Bool,
    then finish: @escaping @Sendable (Result<News, any Error>) -> Void
  ) -> Task<Void, Never> {
    let cursor = session.marksCursor ?? ""
    let request =
      session.waitSubject == 0 ? nil : session.listing.request(of: scope.user, marksCursor: cursor)
    return Task { [transport, user = scope.user, pause = database.options.tuning.pause] in
      do {
        let start: ContinuousClock.Instant = .now
        if pausing { try await pause(.seconds(1)) }
        var news: News = (nil, nil)
        if let request {
          let response = try await transport.checkedResponse(to: request)
          news = (response.cursor, response)
        } else {
          news.marksEnd = try await transport.waitForChanges(user: user, after: cursor)
        }
        if news.marksEnd == cursor, news.listing?.digest ?? request?.digest == request?.digest {
          try await pause(ContinuousClock.now.duration(to: start + .seconds(1)))
        }
        finish(.success(news))
      } catch { finish(.failure(error)) }
    }
  }
}

extension SyncSession {
  /// A number that changes when a wait must be about other things. It is 0 for a wait about marks alone.
  fileprivate var waitSubject: Int {
    switch listing.peer {
    case .hub: -1
    case .store: listing.names.count
    case .unknown, .old, .withoutTrees: 0
    }
  }
}

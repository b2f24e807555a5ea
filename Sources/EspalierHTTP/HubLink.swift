import Espalier

/// One unbroken connection to a hub. It syncs whenever the store has something unsent, or the hub's
/// log ends elsewhere than the store's cursor.
struct HubLink {
  private enum Signal {
    case commit
    case waited(Result<HubAPI.LogEnd, any Error>)
  }

  let store: Store
  let user: String
  let hub: HubClient
  private(set) var hasSynced: Bool = false
  private(set) var hasWaited: Bool = false

  init(store: Store, user: String, hub: HubClient) {
    (self.store, self.user, self.hub) = (store, user, hub)
  }

  mutating func run(report: (SyncSummary) async throws -> Void) async throws -> Never {
    let (signals, sink): (AsyncStream<Signal>, AsyncStream<Signal>.Continuation) =
      AsyncStream.makeStream()
    let commits = store.commitSignals()
    let forwarding: Task<Void, Never> = Task { for await _ in commits { sink.yield(.commit) } }
    var waiting: Task<Void, Never>?
    defer {
      forwarding.cancel()
      waiting?.cancel()
    }
    try await report(store.sync(user: user, with: hub))
    hasSynced = true
    var cursor = try await store.replica(of: user).progress(with: hub.base).cursor
    var hubEnd: String?
    var falseAlarms = 0
    sink.yield(.commit)
    for await signal in signals {
      if case .waited(let result) = signal {
        (hubEnd, waiting, hasWaited) = (try result.get().cursor, nil, true)
      }
      let (stored, hasUnsent) = try await store.replica(of: user).progress(with: hub.base)
      // A cursor that changed by itself means that the store was reset, or that another syncs it too.
      if hasUnsent || stored != cursor || stored != hubEnd ?? stored {
        let summary = try await store.sync(user: user, with: hub)
        if summary.sent + summary.received > 0 { try await report(summary) }
        cursor = try await store.replica(of: user).progress(with: hub.base).cursor
        falseAlarms = hubEnd != nil && summary.sent + summary.received == 0 ? falseAlarms + 1 : 0
      }
      hubEnd = nil
      if waiting == nil { waiting = wait(from: cursor, pausing: falseAlarms > 3, into: sink) }
    }
    throw CancellationError()
  }

  /// The pauses keep a hub or a cache that answers at once from being asked in a tight loop.
  private func wait(from cursor: String, pausing: Bool, into sink: AsyncStream<Signal>.Continuation)
    -> Task<Void, Never>
  {
    Task { [hub, user] in
      do {
        let start: ContinuousClock.Instant = .now
        if pausing { try await Task.sleep(for: .seconds(1)) }
        let end = try await hub.wait(user: user, cursor: cursor)
        if end.cursor == cursor { try await Task.sleep(until: start + .seconds(1)) }
        sink.yield(.waited(.success(end)))
      } catch { sink.yield(.waited(.failure(error))) }
    }
  }
}

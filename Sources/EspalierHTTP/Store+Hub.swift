import Espalier

/// Something that happened while a store was being kept in sync.
public struct SyncEvent: Sendable {
  /// What a sync transferred, or why there was none.
  public let result: Result<SyncSummary, EspalierError>
  /// After a failure, the pause before the next try.
  public let retryDelay: Duration?
}

extension Store {
  /// Exchanges a user's marks with a hub once, in both directions.
  ///
  /// - Complexity: O(marks transferred × depth)
  @discardableResult
  public func sync(user: String = "default", with hub: HubClient) async throws -> SyncSummary {
    // The hub writes for all its users in turn, so one turn should be short.
    try await sync(user: user, through: hub, peer: hub.base, batchSize: 5_000)
  }

  /// Passes a user's changes to and from a hub as they happen, until the task is cancelled.
  ///
  /// It syncs what any process commits to the store. Open outlines are signalled to refresh. If the
  /// hub can't be reached it tries again, with growing pauses of up to half a minute, and after any
  /// time that the hub asks for.
  ///
  /// - Parameters:
  ///   - user: Whose marks to exchange.
  ///   - hub: The way to the hub.
  ///   - onEvent: Told of each sync that connects or transfers something, and of each failure that
  ///     is waited out. It may throw to stop.
  /// - Throws: `CancellationError`, or an error that no retry would mend, such as a revoked token.
  /// - Complexity: One open request while idle.
  public func keepInSync(
    user: String = "default", with hub: HubClient,
    onEvent: (SyncEvent) async throws -> Void = { _ in }
  ) async throws -> Never {
    var backoff = Backoff()
    while true {
      let start: ContinuousClock.Instant = .now
      var link = HubLink(store: self, user: user, hub: hub)
      do {
        try await link.run { try await onEvent(SyncEvent(result: .success($0), retryDelay: nil)) }
      } catch let error as EspalierError where error.code == .unreachable || error.code == .busy {
        // A hub that syncs but can't hold a wait would otherwise be asked at the fastest pace for ever.
        if link.hasSynced, link.hasWaited || start.duration(to: .now) > .seconds(5) {
          backoff = Backoff()
        }
        let delay = backoff.next(atLeast: error.retryAfter)
        try await onEvent(SyncEvent(result: .failure(error), retryDelay: delay))
        try await Task.sleep(for: delay)
      }
    }
  }
}

import EspalierBase

/// Something that happened while a store was being kept in sync.
public struct SyncEvent: Sendable {
  /// What a sync transferred, or why there was none.
  public let result: Result<SyncSummary, EspalierError>
  /// After a failure, the pause before the next try.
  public let retryDelay: Duration?

  /// Makes an event with these parts, for a preview or a test.
  public init(result: Result<SyncSummary, EspalierError>, retryDelay: Duration? = nil) {
    self.result = result
    self.retryDelay = retryDelay
  }
}

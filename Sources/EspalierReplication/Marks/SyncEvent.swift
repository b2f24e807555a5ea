import EspalierBase

/// Something that happened while a store was being kept in sync.
public struct SyncEvent: Sendable {
  /// What a sync transferred, or why there was none.
  public let result: Result<SyncSummary, EspalierError>
  /// After a failure, the pause before the next try.
  public let retryDelay: Duration?

  /// An event with these parts, for a preview or a test.
  ///
  /// - Complexity: O(1)
  public init(result: Result<SyncSummary, EspalierError>, retryDelay: Duration? = nil) {
    self.result = result
    self.retryDelay = retryDelay
  }
}

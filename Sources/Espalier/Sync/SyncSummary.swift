/// What a sync transferred.
public struct SyncSummary: Hashable, Sendable {
  /// The marks that went to the peer, whether or not they won there.
  public internal(set) var sent: Int = 0
  /// The marks that came from the peer, whether or not they won here.
  public private(set) var received: Int = 0
  /// How many of those name a node that this store lacks. They take effect when it arrives.
  public private(set) var receivedWithoutNode: Int = 0
  /// How far the peer's clock, or the newest stamp from it, is ahead of this store's clock.
  public private(set) var clockLead: Duration = .zero

  mutating func add(_ outcome: Merger.Outcome, received count: Int) {
    received += count
    receivedWithoutNode += outcome.withoutNode
    noteClockLead(milliseconds: Double(outcome.clockLead))
  }

  mutating func noteClockLead(milliseconds: Double) {
    clockLead = max(clockLead, .milliseconds(Int64(min(max(milliseconds, 0), 1e15))))
  }
}

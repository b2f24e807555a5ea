/// What a sync transferred.
public struct SyncSummary: Hashable, Sendable {
  /// The marks that went to the peer, whether or not they won there.
  public package(set) var sent: Int = 0
  /// The marks that came from the peer, whether or not they won here.
  public private(set) var received: Int = 0
  /// How many of those name a node that this store lacks. They take effect when it arrives.
  public private(set) var receivedWithoutNode: Int = 0
  /// How far the peer's clock is ahead of this store's. Stamps play no part: once a fast clock has
  /// made one, all later stamps are ahead too.
  public private(set) var clockLead: Duration = .zero
  /// How far the peer's clock is behind this store's.
  public private(set) var clockLag: Duration = .zero

  /// Each synced tree that took part, or was refused.
  public package(set) var trees: [TreeSyncSummary] = []
  /// The trees that were left out, because only one of two stores syncs them.
  public package(set) var skippedTrees: [String] = []

  /// The trees that were left out with their marks, because they are on another hub. A sync of just that tree
  /// brings one to this hub too.
  public package(set) var treesOnOtherHubs: [String] = []

  /// The trees that were left out, because only other users of this store sync them.
  public package(set) var treesOfOtherUsers: [String] = []

  /// Makes a summary with these counts, for a preview or a test.
  public init(sent: Int = 0, received: Int = 0) {
    self.sent = sent
    self.received = received
  }

  package var hasTransfers: Bool {
    sent + received > 0 || trees.contains(where: \.hasNews)
  }

  package mutating func add(_ outcome: MergeOutcome, received count: Int) {
    received += count - outcome.leftOut
    receivedWithoutNode += outcome.withoutNode
  }

  package mutating func compareClocks(peer: Int64, own: Int64) {
    let lead = Duration.milliseconds(peer) - .milliseconds(own)
    let bound = Duration.seconds(1_000_000_000_000)
    clockLead = max(clockLead, min(lead, bound))
    clockLag = max(clockLag, min(.zero - lead, bound))
  }
}

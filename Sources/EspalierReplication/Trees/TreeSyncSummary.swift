import EspalierBase

/// What a sync did for one synced tree.
public struct TreeSyncSummary: Hashable, Sendable {
  /// The tree's name.
  public let tree: String
  /// The changes that went to the peer, whether or not they won there.
  public package(set) var sent: Int
  /// The changes that came from the peer, whether or not they won here.
  public package(set) var received: Int
  /// How many nodes its base has, if this sync put the tree on a hub that lacked it.
  public package(set) var uploaded: Int?
  package var reason: TreeRefusal?
  /// The peer's own words for its refusal.
  package var detail: String?

  /// Makes a summary with these parts, for a preview or a test.
  public init(tree: String, sent: Int = 0, received: Int = 0) {
    self.tree = tree
    self.sent = sent
    self.received = received
  }

  /// Why the tree is not in step with the peer, if it is not.
  ///
  /// With the codes `readOnly` and `quotaExceeded`, the peer's changes have still come, and with the latter,
  /// removals have gone. With `otherOrigin`, `noAccess` and `oldPeer`, nothing was exchanged. With
  /// `invalidInput`, one side could not take the other's changes.
  public var refusal: EspalierError? { reason?.error(tree: tree, detail: detail) }
}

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
  /// What became of the copy here, if this sync found that the tree was deleted on the hub, or that the user had left it.
  public package(set) var ending: TreeEnding?

  package var reason: TreeRefusal?
  /// The peer's own words for its refusal.
  package var detail: String?

  /// Makes a summary with these parts, for a preview or a test.
  public init(tree: String, sent: Int = 0, received: Int = 0) {
    self.tree = tree
    self.sent = sent
    self.received = received
  }

  package var hasNews: Bool { sent + received > 0 || uploaded != nil || ending != nil }

  /// Why the tree is not in step with the peer, if it is not.
  ///
  /// With the codes `readOnly` and `quotaExceeded`, the peer's changes have still come, and with the latter,
  /// removals have gone. With `otherOrigin`, `noAccess` and `oldPeer`, nothing was exchanged. With
  /// `invalidInput`, one side could not take the other's changes.
  public var refusal: EspalierError? { reason?.error(tree: tree, detail: detail) }
}

/// What becomes of a store's copy when its tree is deleted on a hub, or its user leaves it.
public enum TreeEnding: String, Hashable, Sendable {
  /// The copy is gone, with its trash, its history and the user's marks.
  case removed
  /// The copy stays as a plain tree, since it has work that the hub never got, or only the hub's operator removed it.
  case keptAsPlain
  /// The copy stays as it is, since it is on another hub too, or another user of the store syncs it.
  case stillSynced
}

import EspalierBase

/// Why a peer did not do what was asked about a tree. It travels in the response, so that any
/// transport carries it.
package enum TreeRefusal: String, Codable, Sendable {
  case origin, readOnly, noAccess, quota, oldHub
  /// The tree is the sender's own, and the hub would take it.
  case absent
  /// The peer is a store, which takes no tree that it has not joined.
  case notSynced

  /// With the way out.
  package func error(tree: String, detail: String? = nil) -> EspalierError {
    let name = "the tree \(quoted(tree))"
    return switch self {
    case .origin:
      EspalierError(
        .otherOrigin,
        detail
          ?? "\(name) started from other nodes here than at the peer, so the two can't merge; take the peer's with `join`, and `JoinMode.replace` to drop what is here or `JoinMode.merge` to keep the nodes that it never had"
      )
    case .readOnly:
      EspalierError(
        .readOnly,
        "you may only read \(name), so the edits made here were not sent; ask its owner to make you a writer, or drop them with `join` and `JoinMode.replace`"
      )
    case .noAccess:
      EspalierError(
        .noAccess,
        detail.map { "\(name): \($0)" }
          ?? "the hub lacks \(name), or you have no role in it; ask its owner, or keep any copy that you have to yourself with `stopSyncing`"
      )
    case .quota:
      EspalierError(
        .quotaExceeded,
        "the changes to \(name) were not sent: \(detail ?? "the hub has no room"); its operator can raise that, or keep the tree to yourself with `stopSyncing`"
      )
    case .oldHub:
      EspalierError(
        .oldPeer,
        "the peer syncs marks, but not \(name); upgrade it, or keep any copy that you have to yourself with `stopSyncing`"
      )
    case .absent, .notSynced:
      EspalierError(
        .noAccess,
        "the peer does not sync \(name); a store does after `startSyncing`, and a hub after its owner's next sync"
      )
    }
  }
}

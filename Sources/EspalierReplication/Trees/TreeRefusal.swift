import EspalierBase

/// Why a peer did not do what was asked about a tree. It travels in the response, so that any
/// transport carries it.
package enum TreeRefusal: String, Codable, Sendable {
  case origin, readOnly, noAccess, quota, oldHub
  /// The tree is the sender's own, and the hub would take it.
  case absent
  /// The peer is a store, which takes no tree that it has not joined.
  case notSynced
  /// The instance that the sender means has been deleted.
  case deleted
  /// The hub's tree is another instance than the sender means.
  case replaced
  /// The roles have changed since the sender checked them against its limits.
  case roles
  /// A role was to go to somebody whom the hub doesn't know.
  case unknownUser
  /// An invitation is unknown, used or expired.
  case invitation
  /// An error that concerns this tree alone has ended its sync.
  case failed

  /// The error for this refusal, which names the way out.
  package func error(tree: String, detail: String? = nil) -> EspalierError {
    let name = "the tree \(quoted(tree))"
    return switch self {
    case .origin:
      detail.map { EspalierError(.otherOrigin, $0, remedies: [.join]) }
        ?? EspalierError(
          .otherOrigin,
          "\(name) started from other nodes here than at the peer, so the two can't merge",
          remedies: [.joinReplacing, .joinMerging])
    case .readOnly:
      EspalierError(
        .readOnly,
        "you may only read \(name), so the edits made here were not sent; ask its owner to make you a writer",
        or: [.joinReplacing])
    case .noAccess:
      detail.map { EspalierError(.noAccess, "\(name): \($0)") }
        ?? EspalierError(
          .noAccess, "the hub lacks \(name), or you have no role in it; ask its owner",
          or: [.stopSyncing])
    case .quota:
      EspalierError(
        .quotaExceeded,
        "the changes that \(name) needs room for were not sent: \(detail ?? "the hub has no room"); remove some nodes or trees, or ask its operator to raise that",
        or: [.stopSyncing])
    case .oldHub:
      EspalierError(
        .oldPeer, "the peer syncs marks, but is too old to sync \(name); upgrade it",
        or: [.stopSyncing])
    case .deleted:
      EspalierError(
        .noAccess, "\(name) has been deleted at the peer; the next sync ends it here too")
    case .replaced:
      EspalierError(
        .otherOrigin,
        "\(name) at the peer is another than the one of that name here",
        remedies: [.stopSyncing, .joinMerging, .joinReplacing])
    case .roles:
      EspalierError(.changedSince, "the roles in \(name) keep changing; sync again")
    case .unknownUser:
      EspalierError(
        .nameNotFound, "\(detail ?? "the hub doesn't know that user"); check the name",
        or: [.invite])
    case .invitation:
      EspalierError(
        .noAccess,
        "the invitation is unknown, has expired or has been used; ask the tree's owner for another")
    case .failed:
      EspalierError(.invalidInput, "\(name) was not synced: \(detail ?? "the peer failed")")
    case .absent, .notSynced:
      EspalierError(
        .noAccess,
        "the peer does not sync \(name); a hub does after its owner's next sync",
        remedies: [.startSyncingAtPeer])
    }
  }
}

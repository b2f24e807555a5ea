/// Whether a user's work in one tree is safe, as the store knows it without the network.
public struct TreeStatus: Hashable, Sendable, Identifiable {
  /// The tree's name, which is its key.
  public let name: String
  /// Its title, if it has one.
  public internal(set) var title: String?
  /// Whether its nodes travel with the user's syncs.
  public internal(set) var isSynced: Bool = false
  /// The user's role, as a hub last reported it.
  public internal(set) var role: TreeRole?
  /// How many steps its hub lacks, or if it is on none, how many no peer has. A step is one transaction of edits.
  public internal(set) var unsentSteps: Int = 0
  /// When it was last synced, if it ever was.
  public internal(set) var lastSync: Timestamp?
  /// Whether it is a plain tree that was kept when its tree ended on a hub. See ``TreeEnding/keptAsPlain``.
  public internal(set) var isKeptCopy: Bool = false
  var noted: SyncNotes.Refusal?
  /// Whether only other users of the store sync it.
  package internal(set) var isOtherUsers: Bool = false

  /// The tree's name.
  public var id: String { name }

  /// Why the last sync did not bring it in step, if it did not.
  public var refusal: EspalierError? {
    noted.map { $0.reason.error(tree: name, detail: $0.detail) }
  }

  /// The code of that refusal in a sync's output.
  package var refusalCode: String? { noted?.reason.rawValue }
}

/// A tree that a user can join at a peer.
public struct OfferedTree: Hashable, Sendable, Identifiable {
  /// The name to join it by: that of the user's own tree, or `OWNER/NAME`.
  public let name: String
  /// Its title, if it has one.
  public let title: String?
  /// The user's role in it, if the peer is a hub.
  public let role: TreeRole?
  /// Whether the user syncs it in this store already.
  public let isJoined: Bool

  /// The tree's name.
  public var id: String { name }
}

/// How a user's last sync went, whichever program made it.
public struct SyncStatus: Hashable, Sendable {
  /// The state of a live sync, or the failure of the last one. It is nil if that succeeded and has ended.
  public let state: SyncState?
  /// Why it is offline or refused.
  public let problem: String?
  /// When a sync of all the user's trees last succeeded.
  public let lastSync: Timestamp?
  /// How many trees the hub then had on offer that are not synced here.
  public let treesToJoin: Int
}

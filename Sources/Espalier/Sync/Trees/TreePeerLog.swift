/// A synced tree's log as one user's exchange with one peer sees it.
///
/// Each entry that came from the peer carries the peer's tag, and is left out of scans.
final class TreePeerLog: PeerLog {
  let replica: TreeReplica
  /// How many of the peer's changes it has merged.
  private(set) var mergedCount: Int = 0

  private let scope: SyncScope
  private var stored: TreeProgress

  init(_ replica: TreeReplica, scope: SyncScope) throws {
    self.replica = replica
    self.scope = scope
    stored = try replica.log.progress(of: scope.user, with: scope.peer)
  }

  func lastSequence() -> Int64 {
    replica.lastSequence()
  }

  func cursor(at sequence: Int64) throws -> Cursor {
    try replica.cursor(at: sequence)
  }

  func scan(after sequence: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    // Local edits have the tag 0, and no entry has -1.
    let tag = stored.peerTag == 0 ? -1 : stored.peerTag
    try replica.log.scan(after: sequence, skipping: tag...tag, while: body)
  }

  func progress() -> PeerProgress {
    PeerProgress(cursor: stored.cursor, sent: stored.sent)
  }

  func save(_ progress: PeerProgress) throws {
    stored.cursor = progress.cursor
    stored.sent = progress.sent
    try replica.log.save(stored, of: scope.user, with: scope.peer)
  }

  func merge(_ changes: [TreeChange]) throws -> [Int64] {
    try replica.merge(changes, peerTag: stored.peerTag)
    mergedCount += changes.count
    return []
  }

  func startOver() {
    stored.startOver()
  }

  /// Whether it has unsent edits. What came from a hub that has lost it since is no edit.
  func hasUnsentEdits() throws -> Bool {
    var isFound = false
    try replica.log.scan(after: stored.sent, skipping: stored.peerTags) { _, _ in
      isFound = true
      return false
    }
    return isFound
  }
}

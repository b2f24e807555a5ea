/// A synced tree's log as one user's exchange with one peer sees it.
///
/// Each row that came from the peer carries the peer's tag, and is left out of scans.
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
    try scanRows(after: sequence) {
      try body($0.sequence, TreeChange(node: $0.node, body: $0.body))
    }
  }

  func progress() -> PeerProgress {
    stored.exchange
  }

  func save(_ progress: PeerProgress) throws {
    stored.exchange = progress
    try replica.log.save(stored, of: scope.user, with: scope.peer)
  }

  func merge(_ changes: [TreeChange]) throws -> [Int64] {
    try replica.merge(changes, peerTag: stored.peerTag)
    mergedCount += changes.count { $0.node.kind != .author }
    return []
  }

  func startOver() {
    stored.peerTag = replica.log.nextPeerTag()
  }

  func isUnsettled() throws -> Bool {
    try replica.settler.isDue
  }

  func settle() throws {
    try replica.settler.settle()
  }

  /// Whether it has unsent edits that were made here. What came from elsewhere is none.
  func hasUnsentEdits() throws -> Bool {
    var isFound = false
    try scanRows(after: stored.exchange.sent) { row in
      isFound = row.ownEntries != 0 && row.node.kind != .author
      return !isFound
    }
    return isFound
  }

  /// Has the marks sent again on the ids that some changes add or bring back, since a hub drops them with an id.
  /// Even a first add may follow a removal there, if two devices have added the same id.
  func resendMarks(onIDsIn changes: [TreeChange]) throws {
    for change in changes {
      for entry in try change.entries() where entry.kind == .id {
        if let id = entry.text { try replica.synced.resendMarks(on: NodeID(id)) }
      }
    }
  }

  /// Sorts out the unsent steps for a hub that has no room.
  func unsentSteps() throws -> UnsentSteps {
    try UnsentSteps(of: replica.synced) { body in
      try scanRows(after: stored.exchange.sent) { row in
        try body(row.node, row.entries())
        return true
      }
    }
  }

  private func scanRows(after sequence: Int64, while body: (LogRow) throws -> Bool) throws {
    // Local edits have the tag 0, and no row has -1.
    try replica.log.scanRows(
      after: sequence, skipping: stored.peerTag == 0 ? -1 : stored.peerTag, while: body)
  }
}

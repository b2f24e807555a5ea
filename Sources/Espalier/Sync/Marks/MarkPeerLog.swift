/// A user's change log as an exchange with one peer sees it.
final class MarkPeerLog: PeerLog {
  /// What became of the peer's changes, if it has merged any, and how many those were.
  private(set) var merged: (outcome: MergeOutcome, count: Int)?

  private let log: StoredMarkLog
  private let peer: String

  init(_ log: StoredMarkLog, peer: String) {
    self.log = log
    self.peer = peer
  }

  private var peers: PeerRepository { PeerRepository(connection: log.connection, user: log.user) }

  func lastSequence() throws -> Int64 {
    try log.lastSequence()
  }

  func cursor(at sequence: Int64) throws -> Cursor {
    try log.cursor(at: sequence)
  }

  func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws {
    try log.scan(after: sequence, while: body)
  }

  func progress() throws -> PeerProgress {
    try peers.progress(with: peer, in: log.tree)
  }

  func save(_ progress: PeerProgress) throws {
    try peers.save(progress, with: peer, in: log.tree)
  }

  func merge(_ changes: [Change]) throws -> [Int64] {
    let outcome = try log.merge(changes)
    merged = (outcome, changes.count)
    return outcome.sequences
  }

  /// Does nothing, since the store does not note where a mark came from.
  func startOver() {}
}

extension SyncScope {
  func withMarkLog<Value>(writing: Bool = false, _ body: (MarkPeerLog) throws -> Value) throws
    -> Value
  {
    try database.withMarkLog(of: user, only: tree, writing: writing) { log in
      log.withheld = withheld
      return try body(MarkPeerLog(log, peer: peer))
    }
  }
}

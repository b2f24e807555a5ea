import EspalierSQLite

/// How far one user's syncs with each peer have come.
///
/// A sync of one tree passes over other trees' marks, so it has a row of its own, named by the peer, a
/// line break and the tree. It starts from the row of the whole syncs, each of which drops it again.
struct PeerRepository {
  let connection: Connection
  let user: Int64

  func progress(with peer: String, in tree: String? = nil) throws -> PeerProgress {
    try tree.flatMap { try stored(as: "\(peer)\n\($0)") } ?? stored(as: peer) ?? PeerProgress()
  }

  func save(_ progress: PeerProgress, with peer: String, in tree: String? = nil) throws {
    if tree == nil {
      try connection.execute(
        "DELETE FROM peer WHERE user = ? AND name > ?2 || char(10) AND name < ?2 || char(11)", user,
        peer)
    }
    try connection.execute(
      "INSERT OR REPLACE INTO peer (user, name, cursor, sent) VALUES (?, ?, ?, ?)", user,
      tree.map { "\(peer)\n\($0)" } ?? peer, progress.cursor, progress.sent)
  }

  /// Has every exchange start over, whichever side starts it.
  func startOver() throws {
    try removeAll()
    try RunRepository(connection: connection, user: user).replaceAll()
  }

  /// Has the next sync with one peer exchange everything.
  func startOver(with peer: String) throws {
    try connection.execute(
      "DELETE FROM peer WHERE user = ? AND (name = ?2 OR name > ?2 || char(10) AND name < ?2 || char(11))",
      user, peer)
  }

  func removeAll() throws {
    try connection.execute("DELETE FROM peer WHERE user = ?", user)
  }

  private func stored(as name: String) throws -> PeerProgress? {
    try connection.first("SELECT cursor, sent FROM peer WHERE user = ? AND name = ?", user, name) {
      PeerProgress(cursor: $0.string(0), sent: $0.int64(1))
    }
  }
}

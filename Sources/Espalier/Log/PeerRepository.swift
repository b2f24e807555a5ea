import EspalierSQLite

/// How far one user's syncs with each peer have come.
struct PeerRepository {
  let connection: Connection
  let user: Int64

  func progress(with peer: String) throws -> PeerProgress {
    try connection.first("SELECT cursor, sent FROM peer WHERE user = ? AND name = ?", user, peer) {
      PeerProgress(cursor: $0.string(0), sent: $0.int64(1))
    } ?? PeerProgress()
  }

  func save(_ progress: PeerProgress, with peer: String) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO peer (user, name, cursor, sent) VALUES (?, ?, ?, ?)", user, peer,
      progress.cursor, progress.sent)
  }

  func removeAll() throws {
    try connection.execute("DELETE FROM peer WHERE user = ?", user)
  }
}

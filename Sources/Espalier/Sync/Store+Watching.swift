/// What a sync that stays connected needs to know.
extension Store {
  /// Gives a value soon after each commit, by any process.
  package func commitSignals() -> AsyncStream<Void> {
    database.watcher.commitSignals()
  }

  package func requireFileInPlace() throws {
    try database.requireFileInPlace()
  }

  /// The cursor of a peer that has all of a user's log.
  package func endOfLog(user: String) throws -> String {
    try database.read { try LogRepository(user: user, on: $0).runs.end().description }
  }

  /// How much of a peer's log this store has, and whether it has anything for the peer.
  package func progress(user: String, peer: String) async throws -> (
    cursor: String, hasUnsent: Bool
  ) {
    try await database.offload { [database] in
      try database.requireFileInPlace()
      return try database.read { connection in
        let log: LogRepository = try LogRepository(user: user, on: connection)
        let progress: LogRepository.Progress = try log.progress(with: peer)
        return (
          progress.cursor ?? Cursor.start.description,
          try progress.sent != ChangeLog.end(of: log.user, on: connection)
        )
      }
    }
  }
}

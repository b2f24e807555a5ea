import EspalierSQLite

/// The least that a committed change can cost: one row upserted in a transaction of its own.
struct UpsertBaseline {
  private let connection: Connection

  /// Makes a database in WAL mode, on the same disk as the store.
  init(beside subject: Subject, synchronous: SQL) throws {
    connection = try Connection(
      path: subject.scratchPath("upsert.db"), mode: .create, busyTimeout: .zero)
    try connection.execute("PRAGMA journal_mode = WAL")
    try connection.execute("PRAGMA synchronous = \(synchronous)")
    try connection.execute("CREATE TABLE flag (node INTEGER PRIMARY KEY, value INTEGER)")
  }

  /// Upserts one of 100 rows.
  func commit(turn: Int) throws {
    try connection.write {
      try connection.execute(
        "INSERT INTO flag (node, value) VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
        turn % 100, turn)
    }
  }
}

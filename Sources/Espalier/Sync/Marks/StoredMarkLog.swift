import EspalierSQLite

/// One user's change log in a store, for the length of a transaction.
package final class StoredLog: DeviceLog {
  package let connection: Connection
  /// The user's key. It is 0, which matches no row, until the store knows the user.
  package private(set) var user: Int64
  private let name: String
  private let database: Database
  private let newestStamp: Int64

  package init(user name: String, on connection: Connection, in database: Database) throws {
    try Limits.checkIdentifier("the user's name", bytes: name.utf8.count)
    self.name = name
    self.connection = connection
    self.database = database
    let row =
      try connection.first("SELECT key, newest_stamp FROM user WHERE name = ?", name) {
        (key: $0.int64(0), newestStamp: $0.int64(1))
      }
    user = row?.key ?? 0
    newestStamp = row?.newestStamp ?? 0
  }

  private var entries: LogRepository { LogRepository(connection: connection, user: user) }
  var peers: PeerRepository { PeerRepository(connection: connection, user: user) }

  /// Whether it holds stamps that no peer would take.
  var needsRestamping: Bool { newestStamp > StampClock.horizon(now: database.options.clock()) }

  package func restampIfNeeded() throws {
    guard needsRestamping else { return }
    try Restamper(connection: connection, database: database).restamp(user: user)
  }

  package func lastSequence() throws -> Int64 {
    try entries.lastSequence()
  }

  package func cursor(at sequence: Int64) throws -> Cursor {
    try RunRepository(connection: connection, user: user).cursor(at: sequence)
  }

  package func scan(after sequence: Int64, while body: (Int64, Change) throws -> Bool) throws {
    try entries.scan(after: sequence, while: body)
  }

  package func merge(_ changes: [Change]) throws -> MergeOutcome {
    if user == 0 {
      user = try connection.profiles.findOrCreateUser(named: name)
    }
    return try Merger(connection: connection, database: database, userName: name, user: user).merge(
      changes)
  }

  package func progress(with peer: String) throws -> PeerProgress {
    try peers.progress(with: peer)
  }

  package func save(_ progress: PeerProgress, with peer: String) throws {
    try peers.save(progress, with: peer)
  }
}

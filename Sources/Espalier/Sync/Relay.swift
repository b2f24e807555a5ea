import EspalierSQLite

/// A hub's one writer. It answers many requests in one durable commit, and holds each user to a
/// quota. Only one thread may use it at a time.
package final class Relay {
  private let store: Store
  private let connection: Connection
  private let markLimit: Int
  private let treeLimit: Int
  private var dataVersion: Int64?
  /// For each user, a count of marks and the end of the log when it was taken. Since then the count
  /// has grown by no more than the log, which spares counting for most pushes.
  private var counts: [Int64: (marks: Int64, logEnd: Int64)] = [:]

  package init(store: Store, markLimit: Int, treeLimit: Int) throws {
    try store.database.requireWritable()
    (self.store, self.markLimit, self.treeLimit) = (store, markLimit, treeLimit)
    connection = try store.database.translatingErrors {
      let connection: Connection = try store.database.file.connect()
      try connection.execute(script: "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY")
      return connection
    }
  }

  /// A request that is refused leaves the others alone. If it throws, nothing was stored.
  package func answer(_ requests: [SyncRequest]) throws -> [Result<SyncResponse, EspalierError>] {
    do {
      return try store.database.translatingErrors {
        if connection.isInTransaction { try connection.execute("ROLLBACK") }
        return try connection.write { try requests.map(answer) }
      }
    } catch {
      counts = [:]
      throw error
    }
  }

  /// Whether another connection has committed since the last call.
  package func hasOtherCommits() throws -> Bool {
    let version: Int64 = try store.database.translatingErrors {
      try connection.integer("PRAGMA data_version")
    }
    guard version != dataVersion else { return false }
    (dataVersion, counts) = (version, [:])
    return true
  }

  private func answer(_ request: SyncRequest) throws -> Result<SyncResponse, EspalierError> {
    try connection.execute("SAVEPOINT request")
    let result: Result<SyncResponse, EspalierError>
    do {
      try request.check()
      let log: LogRepository = try LogRepository(user: request.user, on: connection)
      let oldEnd: Int64 = try ChangeLog.end(of: log.user, on: connection)
      let response: SyncResponse = try store.answer(request, on: connection)
      try checkQuota(of: request.user, oldEnd: oldEnd)
      result = .success(response)
    } catch let error as EspalierError {
      try connection.execute("ROLLBACK TO request")
      result = .failure(error)
    }
    try connection.execute("RELEASE request")
    return result
  }

  private func checkQuota(of name: String, oldEnd: Int64) throws {
    let user: Int64 = try ProfileRepository(connection: connection).userKey(named: name)
    let end: Int64 = try ChangeLog.end(of: user, on: connection)
    guard end != oldEnd else { return }
    guard try connection.integer("SELECT count(*) FROM profile WHERE user = ?", user) <= treeLimit
    else {
      throw EspalierError(
        .quotaExceeded,
        "the hub keeps marks for at most \(treeLimit) trees of one user; its operator can raise --max-trees"
      )
    }
    let known: (marks: Int64, logEnd: Int64) = counts[user] ?? (0, 0)
    guard known.marks + end - known.logEnd > markLimit else { return }
    let marks: Int64 = try connection.integer(
      "SELECT count(*) FROM change_log WHERE user = ?", user)
    guard marks <= markLimit else {
      throw EspalierError(
        .quotaExceeded,
        "the hub keeps at most \(markLimit) marks for one user; collapse all or deselect all to retire those of a tree, "
          + "or have its operator raise --max-marks")
    }
    counts[user] = (marks, end)
  }
}

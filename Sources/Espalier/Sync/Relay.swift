import EspalierSQLite

/// A hub's one writer. It answers many requests in one durable commit, and holds each user to a
/// quota. Only one thread may use it at a time.
package final class Relay {
  private typealias Usage = (marks: Int, trees: Int)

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
      // A group writes pages for each of its users, and would fill the usual log in a few commits.
      try connection.execute(
        script: """
          PRAGMA synchronous = FULL;
          PRAGMA temp_store = MEMORY;
          PRAGMA wal_autocheckpoint = 8000;
          PRAGMA journal_size_limit = \(40 << 20);
          """)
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
      let before: Usage = try usage(of: request.user, adding: request.changes.count)
      let response: SyncResponse = try store.answer(request, on: connection)
      if request.changes.count > min(markLimit - before.marks, treeLimit - before.trees) {
        try checkQuota(before: before, after: usage(of: request.user, adding: 0))
      }
      result = .success(response)
    } catch let error as EspalierError {
      try connection.execute("ROLLBACK TO request")
      counts[try ProfileRepository(connection: connection).userKey(named: request.user)] = nil
      result = .failure(error)
    }
    try connection.execute("RELEASE request")
    return result
  }

  /// The marks are counted exactly only if with so many more they could be past the limit.
  private func usage(of name: String, adding more: Int) throws -> Usage {
    let found: (user: Int64, end: Int64, trees: Int)? = try connection.first(
      "SELECT key, last_sequence, (SELECT count(*) FROM profile WHERE user = user.key) FROM user WHERE name = ?",
      name
    ) { ($0.int64(0), $0.int64(1), $0.int(2)) }
    guard let (user, end, trees) = found else { return (0, 0) }
    let known: (marks: Int64, logEnd: Int64) = counts[user] ?? (0, 0)
    var marks: Int64 = known.marks + end - known.logEnd
    if marks + Int64(more) > markLimit {
      marks = try connection.integer("SELECT count(*) FROM change_log WHERE user = ?", user)
      counts[user] = (marks, end)
    }
    return (Int(marks), trees)
  }

  /// A user who is past a limit that was lowered may still do whatever adds nothing.
  private func checkQuota(before: Usage, after: Usage) throws {
    guard after.trees <= max(treeLimit, before.trees) else {
      throw EspalierError(
        .quotaExceeded,
        "the hub keeps marks for at most \(counted(treeLimit, "tree")) of one user; its operator can raise --max-trees"
      )
    }
    guard after.marks <= max(markLimit, before.marks) else {
      throw EspalierError(
        .quotaExceeded,
        "the hub keeps at most \(counted(markLimit, "mark")) for one user; collapse all or deselect all to retire those of a tree, "
          + "or have its operator raise --max-marks")
    }
  }
}

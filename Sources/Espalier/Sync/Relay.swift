import EspalierSQLite

/// A hub's one writer. It answers many requests in one durable commit, and holds each user to a
/// quota. Only one thread may use it at a time.
package final class Relay {
  private let store: Store
  private let connection: Connection
  private var quota: Quota
  private var dataVersion: Int64?

  package init(store: Store, markLimit: Int, treeLimit: Int) throws {
    try store.database.requireWritable()
    self.store = store
    connection = try store.database.translatingErrors {
      let connection: Connection = try store.database.file.connect()
      // A group writes pages for each of its users, and would fill the usual log in a few commits.
      try connection.execute(
        script: """
          PRAGMA synchronous = FULL;
          PRAGMA temp_store = MEMORY;
          PRAGMA journal_size_limit = \(40 << 20);
          """)
      connection.checkpointAfter(pages: 8_000)
      return connection
    }
    quota = Quota(connection: connection, markLimit: markLimit, treeLimit: treeLimit)
  }

  /// A request that is refused leaves the others alone. If it throws, nothing was stored.
  package func answer(_ requests: [SyncRequest]) throws -> [Result<SyncResponse, EspalierError>] {
    do {
      return try store.database.translatingErrors {
        if connection.isInTransaction { try connection.execute("ROLLBACK") }
        let results = try connection.write { try requests.map(answer) }
        try Platform.flushDrive(holding: store.database.file.path)
        return results
      }
    } catch {
      quota.forgetAll()
      throw error
    }
  }

  /// Whether another connection has committed since the last call.
  package func hasOtherCommits() throws -> Bool {
    let version: Int64 = try store.database.translatingErrors {
      try connection.integer("PRAGMA data_version")
    }
    guard version != dataVersion else { return false }
    dataVersion = version
    quota.forgetAll()
    return true
  }

  private func answer(_ request: SyncRequest) throws -> Result<SyncResponse, EspalierError> {
    try connection.execute("SAVEPOINT request")
    let result: Result<SyncResponse, EspalierError>
    do {
      try request.check()
      result = .success(try quota.admit(request) { try store.answer(request, on: connection) })
    } catch let error as EspalierError {
      try connection.execute("ROLLBACK TO request")
      try quota.forget(user: request.user)
      result = .failure(error)
    }
    try connection.execute("RELEASE request")
    return result
  }
}

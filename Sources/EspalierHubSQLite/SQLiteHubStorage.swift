import Espalier
import EspalierHubCore
import EspalierSQLite

/// A hub in one file, which is an ordinary store with tokens.
package struct SQLiteHubStorage: HubStorage {
  private let database: Database

  package init(store: Store) {
    database = store.database
  }

  package var now: Int64 { database.options.clock() }

  package func requireInPlace() throws {
    try database.requireFileInPlace()
  }

  package func add(_ token: TokenRecord) throws {
    try database.write {
      try $0.execute(
        "INSERT INTO token (hash, user, label, created) VALUES (?, ?, ?, ?)", token.hash,
        token.user, token.label, token.created)
    }
  }

  package func user(forTokenHash hash: String) throws -> String? {
    try database.read {
      try $0.first("SELECT user FROM token WHERE hash = ?", hash) { $0.string(0) }
    }
  }

  package func tokens() throws -> [TokenRecord] {
    try database.read { connection in
      try connection.all("SELECT hash, user, label, created FROM token ORDER BY user, created") {
        TokenRecord(
          hash: $0.string(0), user: $0.string(1), label: $0.string(2), created: $0.int64(3))
      }
    }
  }

  package func removeTokens(of user: String, hashPrefix: String) throws -> Int {
    try database.write { connection in
      let before = connection.totalChanges
      try connection.execute(
        "DELETE FROM token WHERE user = ?1 AND substr(hash, 1, length(?2)) = ?2", user, hashPrefix)
      return connection.totalChanges - before
    }
  }

  package func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value {
    try StoredReplica(user: user, in: database).read(body)
  }

  package func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value
  {
    try database.read { try body(TreeLogRepository(owner: owner, on: $0, in: database)) }
  }

  package func makeWriter() throws -> any HubWriter {
    try SQLiteHubWriter(database: database)
  }
}

import Espalier
import EspalierHubCore
import EspalierSQLite

/// A hub in one file, which is an ordinary store with tokens.
package struct SQLiteHubStorage: HubStorage {
  private let store: Store

  package init(store: Store) {
    self.store = store
  }

  var database: Database { store.database }

  package var now: Int64 { database.options.clock() }

  package func holders(ofTokenHashes hashes: [String]) throws -> [TokenHolder?] {
    try database.read { try $0.connection.holders(ofTokenHashes: hashes, now: now) }
  }

  package func checkHealth() throws {
    _ = try holders(ofTokenHashes: [""])
  }

  /// Keeps other accounts of the machine out of the file, as a hub's first commit does.
  package func restrictToOwner() throws {
    try database.restrictToOwner()
  }

  package func hasTokens() throws -> Bool {
    try database.read { try $0.connection.integer("SELECT EXISTS (SELECT 1 FROM token)") == 1 }
  }

  package func tokens() throws -> [TokenRecord] {
    try database.read { transaction in
      let columns: SQL =
        try transaction.connection.hasThirdFormat() ? "expires, is_signed" : "NULL, 0"
      return try transaction.connection.all(
        "SELECT hash, user, label, created, \(columns) FROM token ORDER BY user, created"
      ) {
        TokenRecord(
          hash: $0.string(0), user: $0.string(1), label: $0.string(2), created: $0.int64(3),
          expires: $0.isNull(4) ? nil : $0.int64(4), isSigned: $0.bool(5))
      }
    }
  }

  package func revocations() throws -> [Revocation] {
    try database.readUpgraded {
      try $0.connection.all("SELECT hash, is_user, time FROM revocation", decode: Revocation.init)
    }
  }

  package func userNames() throws -> [String] {
    try store.userNames()
  }

  package func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value {
    try database.withMarkLog(of: user, body)
  }

  package func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value
  {
    try database.readUpgraded { try body($0.treeLogs(of: owner)) }
  }

  package func ends(of users: [String]) throws -> [Cursor] {
    try users.map { try read(user: $0) { try $0.end() } }
  }

  package func makeWriter() throws -> any HubWriter {
    try SQLiteHubWriter(database: database)
  }
}

extension Connection {
  func holders(ofTokenHashes hashes: [String], now: Int64) throws -> [TokenHolder?] {
    let query: SQL =
      try hasThirdFormat()
      ? "SELECT user, expires FROM token WHERE hash = ? AND (expires ISNULL OR expires > ?)"
      : "SELECT user, NULL FROM token WHERE hash = ? AND ? NOTNULL"
    return try hashes.map { hash in
      try first(query, hash, now) {
        TokenHolder(user: $0.string(0), expires: $0.isNull(1) ? nil : $0.int64(1))
      }
    }
  }
}

extension Revocation {
  init(_ row: Statement) {
    self.init(hash: row.string(0), isUser: row.bool(1), time: row.int64(2))
  }
}

import EspalierSQLite

/// What a hub keeps of a token.
package struct TokenRecord: Sendable {
  package let hash: String
  package let user: String
  package let label: String
  /// In milliseconds since 1970.
  package let created: Int64
}

/// A hub's tokens, by their hashes.
package struct TokenRepository: Sendable {
  private let database: Database

  package init(store: Store) {
    database = store.database
  }

  package func add(hash: String, user: String, label: String) throws {
    try Limits.checkIdentifier("the user's name", bytes: user.utf8.count)
    try Limits.check("the label", bytes: label.utf8.count, limit: Limits.idBytes)
    try database.write {
      try $0.execute(
        "INSERT INTO token VALUES (?, ?, ?, ?)", hash, user, label, database.options.clock())
    }
  }

  package func user(forHash hash: String) throws -> String? {
    try database.read {
      try $0.first("SELECT user FROM token WHERE hash = ?", hash) { $0.string(0) }
    }
  }

  package func all() throws -> [TokenRecord] {
    try database.read { connection in
      try connection.all("SELECT hash, user, label, created FROM token ORDER BY user, created") {
        TokenRecord(
          hash: $0.string(0), user: $0.string(1), label: $0.string(2), created: $0.int64(3))
      }
    }
  }

  /// Removes those of a user's tokens whose hash starts so, and returns their number.
  package func remove(user: String, hashPrefix: String) throws -> Int {
    try database.write { connection in
      let before: Int = connection.totalChanges
      try connection.execute(
        "DELETE FROM token WHERE user = ?1 AND substr(hash, 1, length(?2)) = ?2", user, hashPrefix)
      return connection.totalChanges - before
    }
  }
}

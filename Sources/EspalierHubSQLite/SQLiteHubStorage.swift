import Espalier
import EspalierHubCore
import EspalierSQLite

/// A hub in one file, which is an ordinary store with tokens.
package struct SQLiteHubStorage: HubStorage {
  private let store: Store

  package init(store: Store) {
    self.store = store
  }

  private var database: Database { store.database }

  package var now: Int64 { database.options.clock() }

  package func users(forTokenHashes hashes: [String]) throws -> [String?] {
    try database.requireFileInPlace()
    return try database.read { connection in
      try hashes.map {
        try connection.first("SELECT user FROM token WHERE hash = ?", $0) { $0.string(0) }
      }
    }
  }

  package func hasTokens() throws -> Bool {
    try database.read { try $0.integer("SELECT EXISTS (SELECT 1 FROM token)") == 1 }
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

  package func userNames() throws -> [String] {
    try store.userNames()
  }

  package func remove(user: String) throws -> Bool {
    do { try store.removeUser(named: user) } catch let error as EspalierError
      where error.code == .nameNotFound
    {
      return false
    }
    return true
  }

  package func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value {
    try StoredReplica(user: user, in: database).read(body)
  }

  package func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value
  {
    try database.read { try body(TreeLogRepository(owner: owner, on: $0, in: database)) }
  }

  package func ends(of users: [String]) throws -> [Cursor] {
    try users.map { try read(user: $0) { try $0.end() } }
  }

  package func positions(of trees: [(name: String, user: String)]) throws -> [TreePosition] {
    try trees.map { name, user in
      let address = TreeAddress(tree: name, user: user)
      return try read(treesOf: address.owner.text) { owned in
        let tree = try owned.tree(named: address.name.text)
        let role = try tree?.role(of: user, at: address)
        return TreePosition(
          tree: name, cursor: role == nil ? nil : try tree?.end().description, role: role)
      }
    }
  }

  package func makeWriter() throws -> any HubWriter {
    try SQLiteHubWriter(database: database)
  }
}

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
    try database.read { try $0.connection.users(forTokenHashes: hashes) }
  }

  package func checkHealth() throws {
    _ = try users(forTokenHashes: [""])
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
      try transaction.connection.all(
        "SELECT hash, user, label, created FROM token ORDER BY user, created"
      ) {
        TokenRecord(
          hash: $0.string(0), user: $0.string(1), label: $0.string(2), created: $0.int64(3))
      }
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

  package func positions(of trees: [(name: String, user: String)]) throws -> [TreePosition] {
    try database.read { transaction in
      try trees.map { name, user in
        let address = TreeAddress(tree: name, user: user)
        let owned = transaction.treeLogs(of: address.owner.text)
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

extension Connection {
  func users(forTokenHashes hashes: [String]) throws -> [String?] {
    try hashes.map { try first("SELECT user FROM token WHERE hash = ?", $0) { $0.string(0) } }
  }
}

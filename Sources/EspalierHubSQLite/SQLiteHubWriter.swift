import Dispatch
import Espalier
import EspalierHubCore
import EspalierSQLite

/// Writes on a connection of its own, so that it can tell its commits from other programs'.
final class SQLiteHubWriter: HubWriter {
  private let database: Database
  private let connection: Connection
  private var isFileRestricted: Bool = false

  init(database: Database) throws {
    try database.requireWritable()
    self.database = database
    connection = try database.translatingErrors {
      let connection = try database.borrow()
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
  }

  private var transaction: Transaction { Transaction(on: connection, of: database) }

  func commit<Value>(_ body: () throws -> Value) throws -> Value {
    try database.translatingErrors {
      if connection.isInTransaction { try connection.execute("ROLLBACK") }
      let value = try connection.write {
        let value = try body()
        // Only now, so that a command that is refused leaves the file's mode alone.
        if !isFileRestricted { try database.restrictToOwner() }
        isFileRestricted = true
        return value
      }
      try database.flushDrive()
      return value
    }
  }

  /// Returns the user of each token. It takes no lock, since the commit has locked the whole file.
  func prepare(for pushes: [(user: String, changes: [Change])], tokenHashes: [String]) throws
    -> [String?]
  {
    try connection.holders(ofTokenHashes: tokenHashes, now: database.options.clock()).map {
      $0?.user
    }
  }

  func add(_ token: TokenRecord) throws {
    try connection.execute(
      "DELETE FROM token WHERE user = ? AND is_signed AND expires <= ?", token.user, token.created)
    try connection.execute(
      "INSERT OR IGNORE INTO token (hash, user, label, created, expires, is_signed) VALUES (?, ?, ?, ?, ?, ?)",
      token.hash, token.user, token.label, token.created, token.expires, token.isSigned)
  }

  func add(_ revocation: Revocation) throws {
    try connection.addRevocation(
      hash: revocation.hash, isUser: revocation.isUser, time: revocation.time)
  }

  func revocation(hash: String) throws -> Revocation? {
    try connection.first(
      "SELECT hash, is_user, time FROM revocation WHERE hash = ?", hash, decode: Revocation.init)
  }

  func add(_ ending: Ending) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO ending (account, id, revision, cause, stamp) VALUES (?, ?, ?, ?, ?)",
      ending.account,
      ending.id, ending.revision, ending.cause.rawValue, ending.stamp)
    try connection.execute(
      """
      DELETE FROM ending WHERE account = ?1 AND id IN (
        SELECT id FROM ending WHERE account = ?1 ORDER BY revision DESC LIMIT -1 OFFSET ?2)
      """, ending.account, Ending.limit)
  }

  /// Does nothing, since other hubs on the file notice each commit by themselves.
  func announce(_ topics: Set<Topic>) {}

  func removeTokens(of user: String, hashPrefix: String) throws -> Int {
    try connection.execute(
      "DELETE FROM revocation WHERE NOT is_user AND time <= ?", database.options.clock())
    return try connection.removeTokens(of: user, hashPrefix: hashPrefix)
  }

  func remove(user: String) throws -> Bool {
    try transaction.removeUser(named: user)
  }

  func attempt<Value>(user: String, _ body: (any HubLog) throws -> Value) throws -> Value {
    try attempt {
      let log = try StoredMarkLog(user: user, in: transaction)
      try log.restampIfNeeded()
      return try body(log)
    }
  }

  func attempt<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
    -> Value
  {
    try attempt { try body(transaction.treeLogs(of: owner)) }
  }

  func follow(on queue: DispatchQueue, _ hear: @escaping @Sendable (HubNews) -> Void)
    -> any Follower
  {
    FileFollower(connection, on: queue, hear)
  }

  /// Runs `body` in a savepoint. An error of SQLite's may have ended the transaction, so it fails the commit.
  private func attempt<Value>(_ body: () throws -> Value) throws -> Value {
    try connection.execute("SAVEPOINT attempt")
    do {
      let value = try body()
      try connection.execute("RELEASE attempt")
      return value
    } catch let error where !(error is SQLiteError) {
      try connection.execute(script: "ROLLBACK TO attempt; RELEASE attempt")
      throw error
    }
  }
}

extension StoredMarkLog: HubLog {
  package func markCount() throws -> Int {
    Int(try connection.integer("SELECT count(*) FROM change_log WHERE user = ?", user))
  }

  package func treeCount() throws -> Int {
    Int(try connection.integer("SELECT count(*) FROM profile WHERE user = ?", user))
  }

  package func trees() throws -> [TreeUsage] {
    try connection.all(
      """
      SELECT tree.name,
        (SELECT count(*) FROM mark
          WHERE profile = profile.key AND flag IN (0, 1) AND node = '' AND NOT value & 1),
        EXISTS (SELECT 1 FROM mark WHERE profile = profile.key AND (node <> '' OR value & 1))
      FROM profile CROSS JOIN tree ON tree.key = profile.tree
      WHERE profile.user = ? ORDER BY profile.key DESC
      """, user
    ) { TreeUsage(name: $0.string(0), clearingMarks: $0.int(1), hasOtherMarks: $0.bool(2)) }
  }
}

#if Hub
  import Dispatch
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// One of any number of writers. It numbers a log only under its account's lock, which it holds
  /// until it commits, so entries become visible in their order and a reader skips none. Tokens are
  /// checked and removed under that lock too, so no push lands after its token has gone.
  final class PostgresHubWriter: HubWriter {
    private final class Transaction {
      let connection: PostgresConnection
      /// The writer's own row, until it has been checked that there is one.
      var count: Rows?
      /// The accounts that are locked.
      var accounts: [ExactText: Account] = [:]
      var topics: Set<Topic> = []
      /// Whether it has removed a user, so that every hub must look at all its waits.
      var hasRemoved: Bool = false

      init(on connection: PostgresConnection) {
        self.connection = connection
      }
    }

    private let database: PostgresDatabase
    private let options: PostgresHubStorage.Options
    private let sender: UInt64 = .random(in: 1...UInt64.max)
    private var run: Int64 = 0
    private var commits: Int64 = 0
    private var current: Transaction?

    init(database: PostgresDatabase, options: PostgresHubStorage.Options) {
      self.database = database
      self.options = options
    }

    func commit<Value>(_ body: () throws -> Value) throws -> Value {
      // A commit whose answer was lost may have been made, and seen. Its run must not go on from before it.
      var isAcknowledged = false
      defer {
        current = nil
        run = isAcknowledged ? run : 0
      }
      return try database.using(patience: options.isServing ? .seconds(20) : nil) { connection in
        let transaction = Transaction(on: connection)
        current = transaction
        try connection.queueBegin(isServing: options.isServing)
        transaction.count = try connection.queue(
          "UPDATE espalier.writer SET commits = $2 + 1, seen = now() WHERE run = $1 AND commits = $2 RETURNING 1",
          run, commits)
        let value = try body()
        try settleRun(in: transaction)
        try connection.queueSave(of: Array(transaction.accounts.values))
        if transaction.hasRemoved {
          try Announcement(.anything).queue(on: connection)
        } else if !transaction.topics.isEmpty {
          try Announcement(sender: sender, .changed(transaction.topics)).queue(on: connection)
        }
        try connection.run("COMMIT")
        commits += 1
        isAcknowledged = true
        return value
      }
    }

    func prepare(for pushes: [(user: String, changes: [Change])], tokenHashes: [String]) throws
      -> [String?]
    {
      let transaction = try transaction()
      let connection = transaction.connection
      try connection.queueSave(of: Array(transaction.accounts.values))
      transaction.accounts = [:]
      let byUser = Dictionary(pushes.map { (ExactText($0.user), $0.changes) }, uniquingKeysWith: +)
      // A user who is removed while this waits for the lock has no row. The next try makes one.
      for _ in 0..<3 {
        var accounts = byUser.keys.map { Account(name: $0.text) }
        let locked = try connection.queueLock(of: accounts)
        let holders = try connection.queueHolders(ofTokenHashes: tokenHashes)
        try connection.lookUp(Array(byUser.values), for: &accounts)
        guard locked.count == accounts.count else { continue }
        let rows = Dictionary(locked.map { ($0.key(0), $0) }) { first, _ in first }
        for var account in accounts {
          if let row = rows[account.key] { account.read(row) }
          transaction.accounts[ExactText(account.name)] = account
        }
        try settleRun(in: transaction)
        return holders.map { $0.optionalString(0) }
      }
      throw PostgresError(state: "40001", "users keep being removed during a push")
    }

    func add(_ token: TokenRecord) throws {
      try transaction().connection.add(token)
    }

    func add(_ revocation: Revocation) throws {
      try transaction().connection.add(revocation)
    }

    func revocation(hash: String) throws -> Revocation? {
      try transaction().connection.revocation(hash: hash)
    }

    func add(_ ending: Ending) throws {
      try transaction().connection.add(ending)
    }

    func announce(_ topics: Set<Topic>) throws {
      try transaction().topics.formUnion(topics)
    }

    func removeTokens(of user: String, hashPrefix: String) throws -> Int {
      let transaction = try locking(user).transaction
      transaction.topics.insert(Topic(of: user))
      return try transaction.connection.removeTokens(of: user, hashPrefix: hashPrefix)
    }

    func remove(user: String) throws -> Bool {
      let (transaction, account) = try locking(user)
      transaction.accounts[ExactText(user)] = nil
      transaction.hasRemoved = true
      let owned = PostgresOwner(user, on: transaction.connection)
      let trees = try owned.trees() + owned.uploads()
      try trees.forEach(owned.remove)
      return try transaction.connection.remove(account) || !trees.isEmpty
    }

    func attempt<Value>(user: String, _ body: (any HubLog) throws -> Value) throws -> Value {
      let (transaction, account) = try locking(user)
      let log = PostgresLog(account, on: transaction.connection, run: run)
      let value = try transaction.connection.attempt(hasSavepoint: log.hasSavepoint) {
        try body(log)
      }
      transaction.accounts[ExactText(user)] = log.account
      if log.head.end != account.head.end { transaction.topics.insert(Topic(of: user)) }
      return value
    }

    func attempt<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
      -> Value
    {
      let transaction = try locking(owner).transaction
      let owned = PostgresOwner(owner, on: transaction.connection, run: run)
      try transaction.connection.queue("SAVEPOINT attempt")
      return try transaction.connection.attempt(hasSavepoint: true) { try body(owned) }
    }

    func follow(on queue: DispatchQueue, _ hear: @escaping @Sendable (HubNews) -> Void)
      -> any Follower
    {
      PostgresFollower(
        of: database, at: options.notifications ?? database.url, ignoring: sender,
        warn: options.warn, hear)
    }

    private func transaction() throws -> Transaction {
      guard let current else {
        throw PostgresError(state: "25P01", "a write was made outside a commit")
      }
      return current
    }

    private func locking(_ user: String) throws -> (transaction: Transaction, account: Account) {
      let transaction = try transaction()
      if let account = transaction.accounts[ExactText(user)] {
        return (transaction, account)
      }
      _ = try prepare(for: [(user, [])], tokenHashes: [])
      return try locking(user)
    }

    /// Begins a new run unless the database has all of this one's commits, and no more.
    private func settleRun(in transaction: Transaction) throws {
      guard let count = transaction.count else { return }
      let connection = transaction.connection
      transaction.count = nil
      try connection.flush()
      guard count.isEmpty else { return }

      try connection.queue(
        """
        DELETE FROM espalier.writer WHERE run IN (
          SELECT run FROM espalier.writer WHERE run = $1 OR seen < now() - interval '30 days'
          FOR UPDATE SKIP LOCKED)
        """, run)
      run = .random(in: 1...Int64.max)
      commits = 0
      try connection.queue("INSERT INTO espalier.writer (run, commits) VALUES ($1, 1)", run)
    }
  }

  extension PostgresConnection {
    /// Queues the start of a write, whose commit is on the disk whatever the server's default. A hub that
    /// serves waits only so long for a lock, and loses its own if it freezes.
    func queueBegin(isServing: Bool) throws {
      try queue(begin: "BEGIN ISOLATION LEVEL READ COMMITTED")
      try queue(
        """
        SELECT set_config('lock_timeout', $1, true), set_config('idle_in_transaction_session_timeout', $2, true),
          CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END
        """, PlainText(isServing ? "5s" : "60s"), PlainText(isServing ? "10s" : "0"))
    }

    /// Runs `body`, and undoes its writes if it throws. An error of the database's own fails the whole commit.
    fileprivate func attempt<Value>(
      hasSavepoint: @autoclosure () -> Bool, _ body: () throws -> Value
    ) throws -> Value {
      let result = Result(catching: body)
      if case .failure(let error as PostgresError) = result { throw error }
      guard hasSavepoint() else { return try result.get() }
      if case .failure = result { try queue("ROLLBACK TO attempt") }
      try queue("RELEASE attempt")
      return try result.get()
    }
  }
#endif

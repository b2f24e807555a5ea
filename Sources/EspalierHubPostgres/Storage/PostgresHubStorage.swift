#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// A hub in a PostgreSQL database, which any number of hubs may serve at once.
  package struct PostgresHubStorage: HubStorage {
    package struct Options: Sendable {
      /// Whether it would rather refuse a request than wait long for the database.
      package var isServing: Bool = false
      /// Whether it only reads, so that the server may be a standby.
      package var isReadOnly: Bool = false
      /// Whether a database without a hub is given the tables, or refused.
      package var createsIfMissing: Bool = true
      /// Where to listen for other hubs' news, if the database's own URL is a pooler's.
      package var notifications: PostgresURL?
      package var warn: @Sendable (String) -> Void = { _ in }

      package init() {}
    }

    private let database: PostgresDatabase
    private let options: Options

    /// Makes the tables, or brings them up to date. A hub that serves does that at the first use for which
    /// the database is up.
    package init(url: PostgresURL, options: Options = Options()) throws {
      self.options = options
      database = PostgresDatabase(
        url: url, isReadOnly: options.isReadOnly,
        usualPatience: options.isServing ? .seconds(5) : nil
      ) { connection in
        let schema = PostgresSchema(connection: connection)
        guard try options.createsIfMissing || schema.version() > 0 else {
          throw EspalierError(
            .notAStore, "\(url) has no hub in it", remedies: [.createToken])
        }
        if !options.isReadOnly { try schema.migrate() }
        guard options.isServing else { return }
        // A hub that could read but never write would pass for healthy.
        try connection.queueBegin(isServing: true)
        try connection.run("UPDATE espalier.account SET run = run WHERE false")
        try connection.run("COMMIT")
      }
      guard !options.isServing else { return }
      // The tables are read only in today's form, so those of release 1.1 need the upgrade first.
      if try database.using({ try PostgresSchema(connection: $0).version() }) < 2 {
        _ = try PostgresHubStorage(url: url)
      }
    }

    package var now: Int64 { WallClock.millisecondsSince1970() }

    package func holders(ofTokenHashes hashes: [String]) throws -> [TokenHolder?] {
      try using { connection in
        let rows = try connection.queueHolders(ofTokenHashes: hashes)
        try connection.flush()
        return rows.map { row in
          row.optionalString(0).map { TokenHolder(user: $0, expires: row.optionalInt64(1)) }
        }
      }
    }

    package func checkHealth() throws {
      try database.using { try PostgresSchema(connection: $0).checkTables() }
    }

    package func hasTokens() throws -> Bool {
      try using { try !$0.run("SELECT FROM espalier.token LIMIT 1").isEmpty }
    }

    package func tokens() throws -> [TokenRecord] {
      try using {
        try $0.run(
          "SELECT hash, account, label, created, expires, is_signed FROM espalier.token ORDER BY account, created"
        ).map {
          TokenRecord(
            hash: $0.string(0), user: $0.string(1), label: $0.string(2), created: $0.int64(3),
            expires: $0.optionalInt64(4), isSigned: $0.int64(5) == 1)
        }
      }
    }

    package func revocations() throws -> [Revocation] {
      try using {
        try $0.run("SELECT hash, is_user, time FROM espalier.revocation").map(Revocation.init)
      }
    }

    package func userNames() throws -> [String] {
      try using {
        try $0.run(
          """
          SELECT name FROM espalier.account
          WHERE profiles > 0 OR EXISTS (SELECT FROM espalier.tree WHERE owner = account.key)
          UNION SELECT name FROM espalier.member ORDER BY 1
          """
        ).map { $0.string(0) }
      }
    }

    package func read<Value>(user: String, _ body: (any MarkLog) throws -> Value) throws -> Value {
      try inSnapshot { connection in
        var account = Account(name: user)
        let rows = try connection.run(
          "SELECT key, salt, run, last_sequence, profiles FROM espalier.account WHERE key = $1",
          account.key)
        if let row = rows.first { account.read(row) }
        return try body(PostgresLog(account, on: connection))
      }
    }

    package func read<Value>(treesOf owner: String, _ body: (any OwnedTrees) throws -> Value) throws
      -> Value
    {
      try inSnapshot { try body(PostgresOwner(owner, on: $0)) }
    }

    package func ends(of users: [String]) throws -> [Cursor] {
      try using {
        try $0.run(
          """
          SELECT found.* FROM unnest($1) WITH ORDINALITY AS wanted (key, position)
          LEFT JOIN LATERAL (
            SELECT run, last_sequence FROM espalier.account WHERE key = wanted.key LIMIT 1) AS found ON true
          ORDER BY position
          """, users.map { Key($0) }
        ).map { Cursor(run: $0.int64(0), sequence: $0.int64(1)) }
      }
    }

    package func makeWriter() -> any HubWriter {
      PostgresHubWriter(database: database, options: options)
    }

    /// Lends a connection for one statement.
    func using<Value>(_ body: (PostgresConnection) throws -> Value) throws -> Value {
      try database.using { connection in
        try connection.queueSettings()
        return try body(connection)
      }
    }

    func inSnapshot<Value>(_ body: (PostgresConnection) throws -> Value) throws -> Value {
      try database.using { connection in
        try connection.queue(begin: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        let value = try body(connection)
        try connection.run("COMMIT")
        return value
      }
    }
  }
#endif

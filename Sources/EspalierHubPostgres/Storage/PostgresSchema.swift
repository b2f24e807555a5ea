#if Hub
  import EspalierBase
  import EspalierPostgresMigrations

  /// The tables, which all lie in the schema `espalier`.
  struct PostgresSchema {
    let connection: PostgresConnection

    /// The number of migrations that it has had. The catalog is queried, since a lookup by name would
    /// go through a cache that may not know of another hub's work yet.
    func version() throws -> Int {
      try connection.queueSettings()
      guard
        try !connection.run(
          "SELECT FROM pg_catalog.pg_tables WHERE schemaname = 'espalier' AND tablename = 'migration'"
        ).isEmpty
      else { return 0 }
      try connection.queueSettings()
      let version = try connection.run("SELECT max(number) FROM espalier.migration")[0].int64(0)
      guard version <= PostgresMigrations.scripts.count else {
        throw PostgresError(
          state: "55000",
          "the hub's tables have format version \(version), and this espalier-hub knows only \(PostgresMigrations.scripts.count); upgrade it"
        )
      }
      return Int(version)
    }

    /// Brings the tables up to date. Of hubs that start together, one does it while the others wait for its lock.
    func migrate() throws {
      guard try version() < PostgresMigrations.scripts.count else { return }
      connection.patience = .seconds(60)
      try connection.queue(begin: "BEGIN ISOLATION LEVEL READ COMMITTED")
      try connection.queue("SELECT pg_advisory_xact_lock(hashtext('espalier.migration'))")
      let version = try version()
      if version == 0 {
        // Even with IF NOT EXISTS, it would take a right that the owner of a ready schema may lack.
        if try connection.run("SELECT FROM pg_catalog.pg_namespace WHERE nspname = 'espalier'")
          .isEmpty
        {
          try connection.queue("CREATE SCHEMA espalier")
        }
        try connection.queue("CREATE TABLE espalier.migration (number bigint PRIMARY KEY)")
      }
      for (index, script) in PostgresMigrations.scripts.enumerated().dropFirst(version) {
        let parts = MigrationScript(script)
        try connection.run(script: parts.before)
        if let rest = parts.after {
          try ReleasedTrees(connection: connection).convert()
          try connection.run(script: rest)
        }
        try connection.queue(
          "INSERT INTO espalier.migration (number) VALUES ($1)", Int64(index + 1))
      }
      try connection.run("COMMIT")
    }

    /// Throws if any table can't be written to just now, for a lock or for want of the right.
    func checkTables() throws {
      try connection.queue(begin: "BEGIN")
      try connection.queue("SET LOCAL lock_timeout = '250ms'")
      try connection.queue(
        """
        LOCK espalier.token, espalier.writer, espalier.account, espalier.run, espalier.profile, espalier.mark,
          espalier.tree, espalier.chunk, espalier.member, espalier.tree_entry, espalier.base_piece,
          espalier.revocation, espalier.invitation, espalier.ending
          IN ROW EXCLUSIVE MODE
        """)
      try connection.run("COMMIT")
    }
  }
#endif

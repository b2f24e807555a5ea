#if Hub
  import EspalierBase
  import EspalierPostgresMigrations

  /// The tables, which all lie in the schema `espalier`.
  struct PostgresSchema {
    let connection: PostgresConnection

    /// The number of migrations that it has had. The catalog is queried, since a lookup by name would
    /// go through a cache that may not know of another hub's work yet.
    func version() throws -> Int {
      guard
        try !connection.run(
          "SELECT FROM pg_catalog.pg_tables WHERE schemaname = 'espalier' AND tablename = 'migration'"
        ).isEmpty
      else { return 0 }
      let version = try connection.run("SELECT max(number) FROM espalier.migration")[0].int64(0)
      guard version <= PostgresMigrations.scripts.count else {
        throw EspalierError(
          .newerFormat,
          "the hub's tables have format version \(version), and this espalier-hub knows only \(PostgresMigrations.scripts.count); upgrade it"
        )
      }
      return Int(version)
    }

    /// Of hubs that start together, one does the work while the others wait for its lock.
    func migrate() throws {
      guard try version() < PostgresMigrations.scripts.count else { return }
      try connection.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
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
        try connection.run(script: script)
        try connection.queue(
          "INSERT INTO espalier.migration (number) VALUES ($1)", Int64(index + 1))
      }
      try connection.run("COMMIT")
    }
  }
#endif

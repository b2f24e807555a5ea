import CSQLite

extension Connection {
  package var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

  /// Runs `body` on one snapshot.
  package func read<Value>(_ body: () throws -> Value) throws -> Value {
    try execute("BEGIN")
    return try commit(after: body)
  }

  /// Runs `body` under the write lock, and commits all of it or none.
  package func write<Value>(_ body: () throws -> Value) throws -> Value {
    try execute("BEGIN IMMEDIATE")
    return try commit(after: body)
  }

  /// A write that is synced to the disk before it returns. See ``bypassingLog(_:)``.
  package func writeDurably<Value>(bypassingLog bypasses: Bool = false, _ body: () throws -> Value)
    throws -> Value
  {
    try execute(script: "PRAGMA synchronous = FULL")
    // Failing to relax the setting costs speed alone, and must not hide the outcome.
    defer { try? execute(script: "PRAGMA synchronous = NORMAL") }
    return try bypasses ? bypassingLog { try write(body) } : write(body)
  }

  /// Starts a write on a pinned connection. Returns false, without waiting, if another connection
  /// is writing or has written since the pin was made.
  package func beginWriteIfCurrent() throws -> Bool {
    do {
      try execute("BEGIN IMMEDIATE")
      return true
    } catch let error as SQLiteError where error.kind == .busy { return false }
  }

  /// Ends the open transaction: with a commit if `body` returns, and a rollback if it throws.
  package func commit<Value>(after body: () throws -> Value) throws -> Value {
    do {
      let value = try body()
      try execute("COMMIT")
      return value
    } catch {
      // The first error names the cause. If the rollback fails too, `isInTransaction` stays true,
      // and the connection's owner discards it.
      if isInTransaction { try? execute("ROLLBACK") }
      throw error
    }
  }
}

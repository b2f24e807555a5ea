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
    try beginWrite()
    return try commit(after: body)
  }

  /// Takes the write lock, in a transaction that ``commit(after:)`` ends.
  package func beginWrite() throws {
    try execute("BEGIN IMMEDIATE")
    try rollingBackOnError { didCommit = try prepareWrite?(self) }
  }

  /// Runs a write that is synced to the disk before it returns. See ``bypassingLog(_:)``.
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
      try beginWrite()
      return true
    } catch let error as SQLiteError where error.kind == .busy { return false }
  }

  /// Ends the open transaction: with a commit if `body` returns, and a rollback if it throws.
  package func commit<Value>(after body: () throws -> Value) throws -> Value {
    defer {
      didCommit = nil
      transactionState = nil
    }
    let value = try rollingBackOnError(body)
    let writes = sqlite3_txn_state(handle, nil) == SQLITE_TXN_WRITE
    try rollingBackOnError {
      if writes { try verifyFile() }
      try execute("COMMIT")
    }
    // The commit may have started the log again, which the check has to know.
    if writes { try verifyFile() }
    didCommit?()
    // The commit stands. If the log can't be wiped now, the next commit tries again.
    if writes, hasForgotten { try? wipeLog() }
    return value
  }

  private func rollingBackOnError<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch {
      // The first error names the cause. If the rollback fails too, `isInTransaction` stays true,
      // and the connection's owner discards it.
      if isInTransaction { try? execute("ROLLBACK") }
      throw error
    }
  }
}

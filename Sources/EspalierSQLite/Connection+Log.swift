import CSQLite

extension Connection {
  package func enableWriteAheadLog() throws {
    try retryingWhileBusy { try execute(script: "PRAGMA journal_mode = WAL") }
  }

  /// Runs `body` with a rollback journal, which writes new pages once where the log writes them
  /// twice, but locks readers out. If another connection has the file open, it keeps the log.
  package func bypassingLog<Value>(_ body: () throws -> Value) throws -> Value {
    do {
      try execute(script: "PRAGMA journal_mode = DELETE")
    } catch let error as SQLiteError where error.kind == .busy {
      return try body()
    }
    // The outcome of `body` stands. If the log can't be restored now, the next to open does it.
    defer { try? execute(script: "PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL") }
    try execute(script: "PRAGMA locking_mode = EXCLUSIVE")
    return try body()
  }

  /// Copies what it can of the write-ahead log into the database, without waiting for anyone.
  package func checkpoint() throws {
    let status: Int32 = sqlite3_wal_checkpoint_v2(handle, nil, SQLITE_CHECKPOINT_PASSIVE, nil, nil)
    guard status == SQLITE_OK || status & 0xFF == SQLITE_BUSY else {
      throw SQLiteError(code: status, connection: handle)
    }
  }
}

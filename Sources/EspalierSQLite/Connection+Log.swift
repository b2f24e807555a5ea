extension Connection {
  package func enableWriteAheadLog() throws {
    try busyWait.retrying { try execute(script: "PRAGMA journal_mode = WAL") }
  }

  /// Runs `body` with a rollback journal, which writes new pages once where the log writes them
  /// twice, but locks readers out. If another connection has the file open, it keeps the log.
  package func bypassingLog<Value>(_ body: () throws -> Value) throws -> Value {
    checkpointer.dismissEscort()
    try verifyFile()
    fileCheck?.forget(file)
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
    try checkpointer.checkpoint()
  }

  /// Sets how many pages in the log start a checkpoint. Use this, and never `PRAGMA wal_autocheckpoint`, which
  /// brings back SQLite's own checkpoints.
  package func checkpointAfter(pages: Int32) {
    checkpointer.threshold = pages
  }
}

import CSQLite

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

  /// Leaves none of the pages' earlier contents in the file or in the write-ahead log.
  ///
  /// After a full checkpoint, the next write starts the log again and cuts it off. A reader of an older
  /// snapshot prevents that, so it waits a moment for those, and then leaves `hasForgotten` set.
  package func wipeLog() throws {
    let limit = try integer("PRAGMA journal_size_limit")
    try execute(script: "PRAGMA shrink_memory; PRAGMA journal_size_limit = 0")
    defer { try? execute(script: "PRAGMA journal_size_limit = \(limit)") }
    var isWiped = false
    hasForgotten = false
    defer { hasForgotten = !isWiped }
    for pause: Int32 in [0, 1, 2, 4, 8, 16, 32, 64] where !isWiped {
      sqlite3_sleep(pause)
      try checkpoint()
      checkpointer.logPages = 0
      try write { try execute(script: "PRAGMA user_version = \(integer("PRAGMA user_version"))") }
      isWiped = checkpointer.logPages <= 1
    }
  }

  /// Sets how many pages in the log start a checkpoint. Use this, and never `PRAGMA wal_autocheckpoint`, which
  /// brings back SQLite's own checkpoints.
  package func checkpointAfter(pages: Int32) {
    checkpointer.threshold = pages
  }
}

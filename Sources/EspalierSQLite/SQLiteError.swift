import CSQLite

/// A failure reported by SQLite. It carries the SQL, but never the values that were bound to it.
package struct SQLiteError: Error, CustomStringConvertible {
  /// The causes that callers tell apart.
  package enum Kind {
    case busy, readOnly, needsRecovery, cannotOpen, notADatabase, corrupt, full, inputOutput
    case outOfMemory, interrupted, other
  }

  package let extendedCode: Int32
  package let message: String
  package let sql: String?

  init(code: Int32, connection: OpaquePointer?, sql: String? = nil) {
    extendedCode = code
    message = String(cString: connection == nil ? sqlite3_errstr(code) : sqlite3_errmsg(connection))
    self.sql = sql
  }

  package var kind: Kind {
    switch extendedCode & 0xFF {
    case SQLITE_BUSY, SQLITE_LOCKED: .busy
    // Swift imports no extended codes. These are RECOVERY and CANTINIT: a writer is setting up.
    case SQLITE_READONLY where [1, 5].contains(extendedCode >> 8): .busy
    // ROLLBACK
    case SQLITE_READONLY where extendedCode >> 8 == 3: .needsRecovery
    case SQLITE_READONLY, SQLITE_PERM: .readOnly
    case SQLITE_CANTOPEN: .cannotOpen
    case SQLITE_NOTADB: .notADatabase
    case SQLITE_CORRUPT: .corrupt
    case SQLITE_FULL: .full
    case SQLITE_IOERR: .inputOutput
    case SQLITE_NOMEM: .outOfMemory
    case SQLITE_INTERRUPT: .interrupted
    default: .other
    }
  }

  /// Whether it may mean that the log or its index could not be made: SHMOPEN and SHMSIZE do.
  package var concernsSideFiles: Bool {
    kind == .cannotOpen || (kind == .inputOutput && [18, 19].contains(extendedCode >> 8))
  }

  package var description: String {
    "SQLite error \(extendedCode): \(message)" + (sql.map { ", in the statement \($0)" } ?? "")
  }
}

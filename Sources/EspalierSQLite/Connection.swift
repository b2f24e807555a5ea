import CSQLite

/// One SQLite connection with its cache of statements. Only one thread may use it at a time.
package final class Connection {
  package enum Mode: Sendable {
    case create, readWrite, readOnly
    /// Read-only, without locks or side files: for a file that cannot be written to.
    case immutable
  }

  let handle: OpaquePointer
  private let busyWait: BusyWait
  private var statements: [SQL: Statement] = [:]

  /// Opens the file at an absolute path.
  package init(path: String, mode: Mode, busyTimeout: Duration) throws {
    let access: Int32 =
      switch mode {
      case .create: SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
      case .readWrite: SQLITE_OPEN_READWRITE
      case .readOnly: SQLITE_OPEN_READONLY
      case .immutable: SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
      }
    let name: String = mode == .immutable ? Self.uri(for: path) + "?immutable=1" : path
    var opened: OpaquePointer?
    let status: Int32 = sqlite3_open_v2(name, &opened, access | SQLITE_OPEN_NOMUTEX, nil)
    guard status == SQLITE_OK, let database: OpaquePointer = opened else {
      defer { sqlite3_close(opened) }
      throw SQLiteError(code: status, connection: opened)
    }
    handle = database
    busyWait = BusyWait(timeout: busyTimeout)
    sqlite3_extended_result_codes(handle, 1)
    busyWait.install(on: handle)
    let installed: Int32 = TextPredicate.install(on: handle)
    guard installed == SQLITE_OK else { throw SQLiteError(code: installed, connection: handle) }
  }

  deinit {
    statements.removeAll()
    sqlite3_close_v2(handle)
  }

  package static var libraryVersion: String { String(cString: sqlite3_libversion()) }

  /// Spares each of SQLite's allocations a global lock. It holds for the whole process, so only a
  /// program may ask for it, and it is ignored once a connection has been opened.
  package static func skipMemoryStatistics() {
    _ = espalier_skip_memory_statistics()
  }

  package var lastInsertedKey: Int64 { sqlite3_last_insert_rowid(handle) }

  /// The number of rows that this connection has inserted, updated or deleted.
  package var totalChanges: Int { Int(sqlite3_total_changes(handle)) }

  /// A statement of the caller's own, outside the cache.
  package func prepare(_ sql: SQL) throws -> Statement {
    try Statement(sql, connection: handle)
  }

  /// Runs statements that ship with the program, such as a migration.
  package func execute(script: String) throws {
    let status: Int32 = sqlite3_exec(handle, script, nil, nil, nil)
    guard status == SQLITE_OK else { throw SQLiteError(code: status, connection: handle) }
  }

  /// Retries `body` for the length of the busy timeout, where SQLite itself would not wait.
  func retryingWhileBusy(_ body: () throws -> Void) throws {
    var attempt: Int32 = 0
    let wait: BusyWait = BusyWait(timeout: busyWait.timeout)
    while true {
      do {
        return try body()
      } catch let error as SQLiteError where error.kind == .busy {
        guard wait.pause(attempt: attempt) else { throw error }
        attempt += 1
      }
    }
  }

  /// A cached statement with its parameters bound. The caller resets it.
  func statement(_ sql: SQL, _ arguments: [any Bindable]) throws -> Statement {
    let statement: Statement
    if let cached: Statement = statements[sql] {
      statement = cached.isRunning ? try prepare(sql) : cached
    } else {
      statement = try prepare(sql)
      statements[sql] = statement
    }
    for index in arguments.indices {
      arguments[index].bind(to: statement, at: Int32(index + 1))
    }
    return statement
  }

  private static func uri(for path: String) -> String {
    var bytes: [UInt8] = Array("file://".utf8)
    for byte in path.utf8 {
      if "%?#".utf8.contains(byte) {
        bytes += "%\(String(byte, radix: 16))".utf8
      } else {
        bytes.append(byte)
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}

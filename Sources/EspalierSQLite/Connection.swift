import CSQLite

/// One SQLite connection with its cache of statements. Only one thread may use it at a time.
package final class Connection {
  package enum Mode: Sendable {
    case create, readWrite, readOnly
    /// Read-only down to the log's index, which must exist.
    case readOnlyIndex
    /// Read-only, and blind to locks and side files. It needs a ``Seal`` if anyone could write.
    case immutable
  }

  /// The oldest SQLite that works, as `sqlite3_libversion_number` counts. Upserts without a conflict target
  /// came with 3.35.0.
  package static let oldestLibrary: Int32 = 3_035_000

  package let handle: OpaquePointer
  let busyWait: BusyWait
  let checkpointer: Checkpointer
  private(set) var sealCheck: SealCheck?
  @exclusivity(unchecked) private var statements: [[(sql: SQL, statement: Statement)]] = Array(
    repeating: [], count: 256)
  private var didClose: @Sendable () -> Void = {}
  /// Runs at the start of each write, and may return what is to be done once that has been committed.
  package var prepareWrite: ((Connection) throws -> (() -> Void)?)?
  /// Whatever its owner keeps for the length of the open transaction.
  package var transactionState: AnyObject?
  var didCommit: (() -> Void)?
  /// Whether a write has erased text, of which the write-ahead log is to keep no copy. See `wipeLog()`.
  package var hasForgotten: Bool = false

  /// Opens the file at an absolute path.
  package init(path: String, mode: Mode, busyTimeout: Duration) throws {
    let (name, access) =
      switch mode {
      case .create: (path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
      case .readWrite: (path, SQLITE_OPEN_READWRITE)
      case .readOnly: (path, SQLITE_OPEN_READONLY)
      case .readOnlyIndex:
        (Self.uri(for: path) + "?readonly_shm=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI)
      case .immutable:
        (Self.uri(for: path) + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI)
      }
    var opened: OpaquePointer?
    let status = sqlite3_open_v2(name, &opened, access | SQLITE_OPEN_NOMUTEX, nil)
    guard status == SQLITE_OK, let database = opened else {
      defer { sqlite3_close(opened) }
      throw SQLiteError(code: status, connection: opened)
    }
    handle = database
    busyWait = BusyWait(timeout: busyTimeout)
    checkpointer = Checkpointer(connection: handle, path: path)
    sqlite3_extended_result_codes(handle, 1)
    // Apple's SQLite would leave the side files behind when the last connection closes.
    var persists: Int32 = 0
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persists)
    #if os(Linux)
      // Apple's SQLite is not open to view, and may go by which methods a file has.
      file.wipeUnusedBytes()
    #endif
    busyWait.install(on: handle)
    let installed = TextPredicate.install(on: handle)
    guard installed == SQLITE_OK else { throw SQLiteError(code: installed, connection: handle) }
  }

  deinit {
    statements.removeAll()
    // Only the last connection to close folds the log into the file.
    checkpointer.dismissEscort()
    do { try verifyFile() } catch { keepLogOnClose() }
    fileCheck?.forget(file)
    sqlite3_close_v2(handle)
    didClose()
  }

  package static var libraryVersion: String { String(cString: sqlite3_libversion()) }
  package static var libraryVersionNumber: Int32 { sqlite3_libversion_number() }

  /// Spares each of SQLite's allocations a global lock. It holds for the whole process, so only a
  /// program may ask for it, and it is ignored once a connection has been opened.
  package static func skipMemoryStatistics() {
    _ = espalier_skip_memory_statistics()
  }

  package var lastInsertedKey: Int64 { sqlite3_last_insert_rowid(handle) }

  /// The number of rows that this connection has inserted, updated or deleted.
  package var totalChanges: Int { Int(sqlite3_total_changes(handle)) }

  /// Whether a table exists in the schema as the last statement saw it, which takes no query.
  package func hasTable(_ name: String) -> Bool {
    sqlite3_table_column_metadata(handle, "main", name, nil, nil, nil, nil, nil, nil) == SQLITE_OK
  }

  /// Has `observer` told how long each wait for a lock has lasted. It returns false to give up.
  package func observeWaits(_ observer: (@Sendable (Duration) -> Bool)?) {
    busyWait.observer = observer
  }

  /// Lets its owner end its waits for locks, and learn when it has let go of the file.
  package func supervise(
    isAbandoned: @escaping @Sendable () -> Bool, didClose: @escaping @Sendable () -> Void
  ) {
    busyWait.isAbandoned = isAbandoned
    self.didClose = didClose
  }

  /// Makes the statement that is running fail. Any thread may call it.
  package func interrupt() {
    sqlite3_interrupt(handle)
  }

  /// The seal that its reads are checked against. It must be set before the first statement.
  package var seal: (any Seal)? {
    get { sealCheck?.seal }
    set { sealCheck = newValue.map { SealCheck(seal: $0, connection: handle) } }
  }

  package var file: OpenFile { OpenFile(connection: handle) }

  package var fileCheck: (any FileCheck)? {
    get { checkpointer.fileCheck }
    set { checkpointer.fileCheck = newValue }
  }

  /// Throws if its ``fileCheck`` finds that the file is no longer at its path.
  package func verifyFile() throws {
    try fileCheck?.verify(file)
  }

  /// Has it close without a checkpoint, and without removing the side files.
  package func keepLogOnClose() {
    _ = espalier_skip_checkpoint_on_close(handle)
  }

  /// A statement of the caller's own, outside the cache.
  package func prepare(_ sql: SQL) throws -> Statement {
    try Statement(sql, connection: handle, sealCheck: sealCheck)
  }

  /// Runs statements that ship with the program, such as a migration.
  package func execute(script: String) throws {
    let status = sqlite3_exec(handle, script, nil, nil, nil)
    try seal?.verify()
    guard status == SQLITE_OK else { throw SQLiteError(code: status, connection: handle) }
  }

  /// A statement from the cache, or a new one if that is running. The caller resets it.
  func cachedStatement(_ sql: SQL) throws -> Statement {
    // A program has few statements, so their lengths tell them apart, in far less time than a hash takes.
    let bucket = sql.text.utf8.count % statements.count
    if let cached = statements[bucket].first(where: { $0.sql == sql })?.statement {
      return cached.isRunning ? try prepare(sql) : cached
    }
    let statement = try prepare(sql)
    statements[bucket].append((sql, statement))
    return statement
  }

  private static func uri(for path: String) -> String {
    var bytes = Array("file://".utf8)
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

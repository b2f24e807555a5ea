import EspalierSQLite

/// The file behind a store, and the way to connect to it.
struct StoreFile: Sendable {
  /// The size at which the write-ahead log is folded into the database and starts again.
  static let logLimit: Int = 4 * 1_024 * 1_024

  /// The path as the caller gave it, for messages.
  let name: String
  let path: String
  let options: Store.Options
  private let mode: Connection.Mode

  init(path given: String, options: Store.Options) throws {
    guard !given.isEmpty, !given.utf8.contains(0) else {
      throw EspalierError(.invalidInput, "the store's path is empty, or holds a NUL")
    }
    guard given != ":memory:" else {
      throw EspalierError(.invalidInput, "a store can't be in memory; give it a temporary file")
    }
    name = given
    path = try Platform.absolutePath(given)
    self.options = options
    guard let status: Platform.FileStatus = try Platform.status(of: path) else {
      guard options.createsIfMissing, !options.isReadOnly else { throw Self.notFound(given) }
      mode = .create
      return
    }
    // SQLite would take a one-byte file for an empty database, and overwrite it.
    guard status.isRegular, status.size != 1 else { throw EspalierError.notADatabase(given) }
    if Platform.isWritable(path) {
      mode = .readWrite
    } else {
      // Without a journal nobody is writing, and a normal reader would need to create side files.
      let path: String = path
      mode =
        try ["-wal", "-journal"].allSatisfy { try Platform.status(of: path + $0) == nil }
        ? .immutable : .readOnly
    }
  }

  static func notFound(_ name: String) -> EspalierError {
    EspalierError(.storeNotFound, "there is no store at \(name)")
  }

  var belongsToAnother: EspalierError {
    EspalierError(
      .notAStore, "\(name) is another program's database; choose another path for the store")
  }

  var isWritable: Bool { !options.isReadOnly && (mode == .create || mode == .readWrite) }

  func logSize() throws -> Int {
    try Platform.status(of: path + "-wal")?.size ?? 0
  }

  /// The first connection, which proves the file to be a store and brings its format up to date.
  func open() throws -> Connection {
    try refuseStrangerWithSideFiles()
    let connection: Connection = try Connection(
      path: path, mode: mode, busyTimeout: options.busyTimeout)
    try Migrator(connection: connection, file: self).prepare()
    try configure(connection)
    return connection
  }

  func connect() throws -> Connection {
    let connection: Connection = try Connection(
      path: path, mode: mode == .create ? .readWrite : mode, busyTimeout: options.busyTimeout)
    try configure(connection)
    return connection
  }

  /// Without `fullfsync`, a sync on Apple platforms stops at the drive's cache.
  private func configure(_ connection: Connection) throws {
    try connection.execute(
      script: """
        PRAGMA synchronous = NORMAL;
        PRAGMA fullfsync = ON;
        PRAGMA cache_size = -8192;
        PRAGMA journal_size_limit = \(Self.logLimit);
        PRAGMA query_only = \(options.isReadOnly);
        """)
  }

  /// A writable connection would replay the journal of a database that is not ours.
  private func refuseStrangerWithSideFiles() throws {
    guard mode == .readWrite else { return }
    if try Platform.status(of: path + "-wal") != nil {
      let probe: Connection = try Connection(
        path: path, mode: .readOnly, busyTimeout: options.busyTimeout)
      _ = try Migrator(connection: probe, file: self).formatVersion()
    } else if try Platform.status(of: path + "-journal") != nil,
      try Platform.status(of: path)?.size ?? 0 > 4_096
    {
      // Past its first page, a store has its application id. A half-written header proves nothing.
      let probe: Connection = try Connection(path: path, mode: .immutable, busyTimeout: .zero)
      let owner: Int64? = try? probe.integer("PRAGMA application_id")
      guard owner == nil || owner == Migrator.applicationID else { throw belongsToAnother }
    }
  }
}

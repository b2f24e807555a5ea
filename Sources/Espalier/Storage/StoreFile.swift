import EspalierSQLite

/// The file behind a store, and the way to connect to it.
struct StoreFile: Sendable {
  enum Access {
    case create, readWrite
    /// The file or its folder may not be written to.
    case forbidden
    /// The side files could not be made when it was opened.
    case noRoom
  }

  /// The size at which the write-ahead log is folded into the database and starts again.
  static let logLimit: Int = 4 * 1_024 * 1_024

  /// The path as the caller gave it, for messages.
  let name: String
  let path: String
  let options: StorageOptions
  var access: Access

  init(path given: String, name: String, options: StorageOptions) throws {
    try Self.checkLibrary(version: Connection.libraryVersionNumber)
    guard !given.isEmpty, !given.utf8.contains(0) else {
      throw EspalierError(.invalidInput, "the store's path is empty, or holds a NUL")
    }
    guard given != ":memory:" else {
      throw EspalierError(.invalidInput, "a store can't be in memory; give it a temporary file")
    }
    (self.name, path, self.options) = (name, try Platform.absolutePath(given), options)
    guard let status = try Platform.status(of: path) else {
      guard options.createsIfMissing, !options.isReadOnly else { throw Self.notFound(name) }
      access = .create
      return
    }
    // SQLite would take a one-byte file for an empty database, and overwrite it.
    guard status.isRegular, status.size != 1 else { throw EspalierError.notADatabase(name) }
    access = Platform.isWritable(path) ? .readWrite : .forbidden
  }

  static func checkLibrary(version: Int32) throws {
    guard version < Connection.oldestLibrary else { return }
    throw EspalierError(
      .storage,
      "Espalier needs SQLite 3.35 or later, and this system has \(version / 1_000_000).\(version / 1_000 % 1_000); upgrade it"
    )
  }

  static func notFound(_ name: String) -> EspalierError {
    EspalierError(.storeNotFound, "there is no store at \(name)")
  }

  var belongsToAnother: EspalierError {
    EspalierError(
      .notAStore, "\(name) is another program's database; choose another path for the store")
  }

  var isWritable: Bool { !options.isReadOnly && !isGuest }

  func requireWritable() throws {
    if options.isReadOnly { throw EspalierError(.readOnly, "\(name) was opened read-only") }
    if access == .forbidden { throw EspalierError.readOnly(name) }
    if access == .noRoom {
      throw EspalierError(
        .storage, "there was no room to write \(name); free space on its disk, and open it again")
    }
  }

  func logSize() throws -> Int {
    try Platform.status(of: path + "-wal")?.size ?? 0
  }

  /// The first connection, which proves the file to be a store. If it can be written to, its format
  /// is brought up to date.
  mutating func open() throws -> Connection {
    let connection: Connection
    do {
      try refuseStrangerWithSideFiles()
      connection = try connect(creating: access == .create)
    } catch let error as SQLiteError where access == .readWrite && error.concernsSideFiles {
      access = .noRoom
      connection = try connect()
    }
    try Migrator(connection: connection, file: self).prepare()
    return connection
  }

  func connect(creating: Bool = false) throws -> Connection {
    let connection =
      try isGuest
      ? GuestAccess(name: name, path: path, open: open).connect()
      : open(creating ? .create : .readWrite)
    // Without `fullfsync`, a drive on Apple's platforms may put writes out of order.
    try connection.execute(
      script: """
        PRAGMA fullfsync = ON;
        PRAGMA synchronous = NORMAL;
        PRAGMA cache_size = -8192;
        PRAGMA journal_size_limit = \(Self.logLimit);
        PRAGMA query_only = \(options.isReadOnly);
        \(access == .noRoom ? "PRAGMA temp_store = MEMORY" : "")
        """)
    return connection
  }

  private var isGuest: Bool { access == .forbidden || access == .noRoom }

  private func open(_ mode: Connection.Mode) throws -> Connection {
    let connection = try Connection(path: path, mode: mode, busyTimeout: options.busyTimeout)
    options.tuning.prepareConnection(connection)
    return connection
  }

  /// A writable connection would replay the journal of a database that is not ours.
  private func refuseStrangerWithSideFiles() throws {
    guard access == .readWrite else { return }
    if try Platform.status(of: path + "-wal") != nil {
      _ = try Migrator(connection: open(.readOnly), file: self).formatVersion()
    } else if try Platform.status(of: path + "-journal") != nil,
      try Platform.status(of: path)?.size ?? 0 > 4_096
    {
      // Past its first page, a store has its application id. A half-written header proves nothing.
      let owner = try? open(.immutable).integer("PRAGMA application_id")
      guard owner == nil || owner == Migrator.applicationID else { throw belongsToAnother }
    }
  }
}

import EspalierSQLite
import EspalierSystem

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
  let sentinel: FileSentinel
  let owner: Locked<Database.Reference> = Locked(Database.Reference())
  var access: Access
  /// Whether it had an earlier format when it was opened.
  private var needsUpgrade: Bool = false

  init(path given: String, name: String, options: StorageOptions) throws {
    try Self.checkLibrary(version: Connection.libraryVersionNumber)
    self.name = name
    self.options = options
    path = try Self.absolutePath(given)
    sentinel = FileSentinel(name: name, path: path, comparing: options.tuning.comparedBytes)
    guard let status = try Platform.status(of: path) else {
      guard options.createsIfMissing, !options.isReadOnly else { throw Self.notFound(name) }
      access = .create
      return
    }
    // SQLite would take a one-byte file for an empty database, and overwrite it.
    guard status.isRegular, status.size != 1 else { throw EspalierError.notADatabase(name) }
    access = Platform.isWritable(path) ? .readWrite : .forbidden
  }

  /// Makes a store's path absolute, and refuses one that can't be a store's.
  static func absolutePath(_ given: String) throws -> String {
    guard !given.isEmpty, !given.utf8.contains(0) else {
      throw EspalierError(.invalidInput, "the store's path is empty, or holds a NUL")
    }
    guard given != ":memory:" else {
      throw EspalierError(.invalidInput, "a store can't be in memory; give it a temporary file")
    }
    return try Platform.absolutePath(given)
  }

  static func checkLibrary(version: Int32) throws {
    guard version < Connection.oldestLibrary else { return }
    throw EspalierError(
      .storage,
      "Espalier needs SQLite 3.35 or later, and this system has \(version / 1_000_000).\(version / 1_000 % 1_000); upgrade it"
    )
  }

  static func notFound(_ name: String) -> EspalierError {
    EspalierError(.storeNotFound, "there is no store at \(name)", remedies: [.createStore])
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

  /// Opens the first connection, which proves the file to be a store.
  mutating func open() throws -> Connection {
    let connection: Connection
    do {
      try refuseStrangerWithSideFiles()
      connection = try connect(creating: access == .create)
    } catch let error as SQLiteError where access == .readWrite && error.concernsSideFiles {
      access = .noRoom
      connection = try connect()
    }
    let migrator = Migrator(connection: connection, file: self)
    needsUpgrade = try migrator.prepare()
    if needsUpgrade { migrator.upgradeWithWrites() }
    return connection
  }

  func connect(creating: Bool = false) throws -> Connection {
    let connection =
      try isGuest
      ? GuestAccess(name: name, path: path, open: open).connect()
      : open(creating ? .create : .readWrite)
    connection.fileCheck = isGuest ? nil : sentinel
    try connection.verifyFile()
    if needsUpgrade { Migrator(connection: connection, file: self).upgradeWithWrites() }
    // Without `fullfsync`, a drive on Apple's platforms may put writes out of order. Without `secure_delete`,
    // removed text would stay in free pages there.
    try connection.execute(
      script: """
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA synchronous = NORMAL;
        PRAGMA cache_size = -8192;
        PRAGMA journal_size_limit = \(Self.logLimit);
        PRAGMA query_only = \(options.isReadOnly);
        \(access == .noRoom ? "PRAGMA temp_store = MEMORY" : "")
        """)
    // It has the log open now, so from here on the sentinel notices a file that is written over.
    try connection.verifyFile()
    return connection
  }

  private var isGuest: Bool { access == .forbidden || access == .noRoom }

  private func open(_ mode: Connection.Mode) throws -> Connection {
    let connection = try Connection(path: path, mode: mode, busyTimeout: options.busyTimeout)
    options.tuning.prepareConnection(connection)
    return connection
  }

  /// Refuses side files that are in use while nobody has this file open.
  ///
  /// They belong to a file that had the path before, and whose owner has yet to notice. One that is
  /// watching its store does so within the second that this waits.
  private func refuseLogOfReplacedFile() throws {
    for _ in 0..<50 {
      // Someone else may have created the file since this store found none.
      let probe = try Platform.status(of: path).map { _ in
        try Connection(path: path, mode: .readWrite, busyTimeout: .zero)
      }
      guard probe?.file.lockExclusively() ?? true else { return }
      let isInUse = Result { try Platform.isLogIndexInUse(beside: path) }
      probe?.file.unlock()
      guard try isInUse.get() else { return }
      usleep(20_000)
    }
    throw EspalierError(
      .busy,
      "\(name) was replaced or removed while another program had it open; end that program first, since its log lies at this path"
    )
  }

  /// Refuses another program's database that has side files, since a writable connection would replay them.
  private func refuseStrangerWithSideFiles() throws {
    guard !isGuest else { return }
    if try Platform.status(of: path + "-wal") != nil {
      try refuseLogOfReplacedFile()
      guard access == .readWrite else { return }
      _ = try Migrator(connection: open(.readOnly), file: self).formatVersion()
    } else if try Platform.status(of: path + "-journal") != nil,
      try Platform.status(of: path)?.size ?? 0 > 4_096
    {
      // Past its first page, a store has its application id. A half-written header proves nothing.
      let owner = try? open(.immutable).integer("PRAGMA application_id")
      guard owner == nil || owner == Migrator.applicationID else {
        throw EspalierError.belongsToAnother(name)
      }
    }
  }
}

import Dispatch
import EspalierSQLite

/// A store's pool of connections. Each is lent to one user at a time.
final class Database: @unchecked Sendable {
  private static let idleLimit: Int = 4

  let file: StoreFile
  let watcher: CommitWatcher
  let runs: RunMemory = RunMemory()
  private let lock: RecursiveLock = RecursiveLock()
  private var idle: [Connection] = []
  /// Held inside a write, so that only the writing thread can find `isWriting` true.
  private let writeLock: RecursiveLock = RecursiveLock()
  private var isWriting: Bool = false
  private var inode: UInt64?
  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.Database")

  init(path: String, options: Store.Options) throws {
    file = try StoreFile(path: path, options: options)
    watcher = CommitWatcher(file: file)
    idle = [try translatingErrors { try file.open() }]
    inode = try Platform.status(of: file.path)?.inode
  }

  var options: Store.Options { file.options }

  func borrow() throws -> Connection {
    try lock.withLock { idle.popLast() } ?? file.connect()
  }

  func giveBack(_ connection: Connection) {
    guard !connection.isInTransaction else { return }
    lock.withLock {
      if idle.count < Self.idleLimit { idle.append(connection) }
    }
  }

  func read<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    try withConnection { connection in try connection.read { try body(connection) } }
  }

  /// A transaction that survives a power cut once it has returned.
  func write<Value>(bypassingLog: Bool = false, _ body: (Connection) throws -> Value) throws
    -> Value
  {
    try requireWritable()
    defer { watcher.poke() }
    return try withConnection { connection in
      try connection.execute(script: "PRAGMA synchronous = FULL")
      func transaction() throws -> Value {
        try connection.write { try markingWriter { try body(connection) } }
      }
      let result: Result<Value, any Error> = Result {
        try bypassingLog ? connection.bypassingLog(transaction) : transaction()
      }
      // Failing to relax the setting costs speed alone, and must not hide the outcome.
      try? connection.execute(script: "PRAGMA synchronous = NORMAL")
      return try result.get()
    }
  }

  /// Runs work for an async caller. It waits for locks and the disk, which a task's thread must not.
  func offload<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws
    -> Value
  {
    try await withCheckedThrowingContinuation { continuation in
      queue.async { continuation.resume(with: Result(catching: work)) }
    }
  }

  func requireWritable() throws {
    guard writeLock.withLockIfFree({ isWriting }) != true else {
      throw EspalierError(
        .notAllowed, "a write inside another would wait for it forever; make it afterwards")
    }
    guard !file.isWritable else { return }
    throw EspalierError(
      .readOnly,
      options.isReadOnly
        ? "\(file.name) was opened read-only"
        : "\(file.name) is read-only; it and its folder must be writable to change it")
  }

  /// SQLite would go on writing to a file that no longer has a name.
  func requireFileInPlace() throws {
    guard try Platform.status(of: file.path)?.inode != inode else { return }
    throw EspalierError(
      .storage, "\(file.name) was removed or replaced while it was open; start again")
  }

  func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let error as SQLiteError {
      throw EspalierError(error, path: file.name)
    }
  }

  /// Has `body`, which runs under the write lock, refused any write of its own.
  func markingWriter<Value>(_ body: () throws -> Value) rethrows -> Value {
    try writeLock.withLock {
      isWriting = true
      defer { isWriting = false }
      return try body()
    }
  }

  private func withConnection<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    try translatingErrors {
      let connection: Connection = try borrow()
      defer { giveBack(connection) }
      return try body(connection)
    }
  }
}

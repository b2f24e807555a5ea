import Dispatch
import EspalierSQLite

/// A store's pool of connections. Each is lent to one user at a time.
package final class Database: Sendable {
  private static let idleLimit: Int = 4

  let file: StoreFile
  let gate: Gate
  let watcher: CommitWatcher
  /// Where this store last left each user's change log.
  let logEnds: Locked<[Int64: Cursor]> = Locked([:])
  /// The same for each synced tree's.
  let treeLogEnds: Locked<[Int64: Cursor]> = Locked([:])
  private let idle: Locked<[Connection]>
  /// Held inside a write, so that only the writing thread can find `isWriting` true.
  private let writeLock: RecursiveLock = RecursiveLock()
  private let isWriting: Locked<Bool> = Locked(false)
  private let inode: UInt64?
  private let folder: TemporaryFolder?
  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.Database")
  /// For work that may wait very long for a lock, and must not hold up reads meanwhile.
  private let patientQueue: DispatchQueue = DispatchQueue(label: "Espalier.Database.patient")

  init(file unopened: StoreFile, in folder: TemporaryFolder? = nil) throws {
    var file = unopened
    let first: Connection
    do { first = try file.open() } catch let error as SQLiteError {
      throw EspalierError(error, path: file.name)
    }
    (self.file, self.folder, idle, gate) = (file, folder, Locked([first]), Gate(name: file.name))
    try gate.admit(first)
    watcher = CommitWatcher(file: file, gate: gate)
    inode = try Platform.status(of: file.path)?.inode
  }

  package var options: StorageOptions { file.options }

  package func borrow() throws -> Connection {
    try gate.requireOpen()
    watcher.resume()
    while let connection = idle.withLock({ $0.popLast() }) {
      if connection.seal?.isCurrent ?? true { return connection }
    }
    let connection = try file.connect()
    try gate.admit(connection)
    return connection
  }

  func giveBack(_ connection: Connection) {
    guard !connection.isInTransaction, gate.isOpen else { return }
    idle.withLock { if $0.count < Self.idleLimit { $0.append(connection) } }
  }

  package func read<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    try withConnection { connection in try connection.read { try body(connection) } }
  }

  /// A transaction that survives a power cut once it has returned.
  package func write<Value>(bypassingLog: Bool = false, _ body: (Connection) throws -> Value) throws
    -> Value
  {
    try requireWritable()
    defer { watcher.poke() }
    return try withConnection { connection in
      let value = try connection.writeDurably(bypassingLog: bypassingLog) {
        try markingWriter { try body(connection) }
      }
      try flushDrive()
      return value
    }
  }

  /// The next use of the store takes them up again.
  func dropIdleConnections() {
    watcher.pause()
    idle.withLock { $0 = [] }
  }

  /// The last connection to close has done this, unless another program has the store open.
  func foldLog() throws {
    guard file.isWritable, try file.logSize() > 0 else { return }
    do { try file.connect().checkpoint() } catch let error as SQLiteError {
      throw EspalierError(error, path: file.name)
    }
    try flushDrive()
  }

  package func flushDrive() throws {
    try Platform.flushDrive(holding: file.path)
  }

  /// Runs work for an async caller. It waits for locks and the disk, which a task's thread must not.
  func offload<Value: Sendable>(
    patiently: Bool = false, _ work: @escaping @Sendable () throws -> Value
  ) async throws
    -> Value
  {
    try await withCheckedThrowingContinuation { continuation in
      (patiently ? patientQueue : queue).async { continuation.resume(with: Result(catching: work)) }
    }
  }

  package func requireWritable() throws {
    guard writeLock.withLockIfFree({ isWriting.withLock { $0 } }) != true else {
      throw EspalierError(
        .notAllowed, "a write inside another would wait for it forever; make it afterwards")
    }
    try file.requireWritable()
  }

  /// SQLite would go on writing to a file that no longer has a name.
  package func requireFileInPlace() throws {
    guard try Platform.status(of: file.path)?.inode != inode else { return }
    throw EspalierError(
      .storage, "\(file.name) was removed or replaced while it was open; start again")
  }

  package func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch let error as SQLiteError {
      if error.kind == .busy || error.kind == .interrupted { try gate.requireOpen() }
      throw EspalierError(error, path: file.name)
    }
  }

  /// Runs `body`, which holds the write lock, so that any further write that it starts is refused.
  func markingWriter<Value>(_ body: () throws -> Value) rethrows -> Value {
    try writeLock.withLock {
      isWriting.withLock { $0 = true }
      defer { isWriting.withLock { $0 = false } }
      return try body()
    }
  }

  private func withConnection<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    try translatingErrors {
      let connection = try borrow()
      defer { giveBack(connection) }
      return try body(connection)
    }
  }
}

import Dispatch
import EspalierSQLite

/// A store's pool of connections. Each is lent to one user at a time.
package final class Database: Sendable {
  struct Reference {
    weak var database: Database?
  }

  private static let idleLimit: Int = 4
  /// Every store that this process has open.
  private static let opened: Locked<[Reference]> = Locked([])

  let file: StoreFile
  let gate: Gate
  let watcher: CommitWatcher
  /// Where this store last left each user's change log.
  let logEnds: Locked<[Int64: Cursor]> = Locked([:])
  /// Where this store last left each synced tree's log.
  let treeLogEnds: Locked<[Int64: Cursor]> = Locked([:])
  /// The last copy that `privateCopy` has made.
  let lastCopy: Locked<PrivateCopy?> = Locked(nil)
  private let idle: Locked<[Connection]>
  /// The lock that is held inside a write, so that only the writing thread can find `isWriting` true.
  private let writeLock: RecursiveLock = RecursiveLock()
  private let isWriting: Locked<Bool> = Locked(false)
  private let folder: TemporaryFolder?
  private let queue: DispatchQueue = DispatchQueue(label: "Espalier.Database")
  /// The queue for work that may wait very long for a lock, and must not hold up reads meanwhile.
  private let patientQueue: DispatchQueue = DispatchQueue(label: "Espalier.Database.patient")

  init(file unopened: StoreFile, in folder: TemporaryFolder? = nil) throws {
    var file = unopened
    try Self.closeReplacedStores(at: file.path)
    let first = try EspalierError.translating(errorsOf: file.name) { try file.open() }
    self.file = file
    self.folder = folder
    idle = Locked([first])
    gate = Gate(name: file.name)
    try gate.admit(first)
    watcher = CommitWatcher(file: file, gate: gate)
    Self.opened.withLock { $0 = $0.filter { $0.database != nil } + [Reference(database: self)] }
    file.owner.withLock { $0.database = self }
  }

  package var options: StorageOptions { file.options }
  package var sentinel: FileSentinel { file.sentinel }

  package func borrow() throws -> Connection {
    if let replacement = sentinel.replacement { throw replacement }
    try gate.requireOpen()
    watcher.resume()
    while let connection = idle.withLock({ $0.popLast() }) {
      try connection.verifyFile()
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

  /// Runs `body` on one snapshot.
  package func read<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try withConnection { connection in
      try connection.read { try body(Transaction(on: connection, of: self)) }
    }
  }

  /// Runs `body` in a transaction that survives a power cut once it has returned.
  package func write<Value>(bypassingLog: Bool = false, _ body: (Transaction) throws -> Value)
    throws -> Value
  {
    try requireWritable()
    defer { watcher.poke() }
    return try withConnection { connection in
      let value = try connection.writeDurably(bypassingLog: bypassingLog) {
        try markingWriter {
          let transaction = Transaction(on: connection, of: self)
          let value = try body(transaction)
          try options.updateViews(transaction)
          return value
        }
      }
      try flushDrive()
      return value
    }
  }

  /// Runs a write that may be lost, and returns whether it has. It neither waits for another writer or the disk,
  /// nor upgrades the store.
  func writeIfFree(_ body: (Transaction) throws -> Void) throws -> Bool {
    guard file.isWritable else { return false }
    defer { watcher.poke() }
    return try withConnection { connection in
      let pin = try Pin(connection)
      defer { pin.release() }
      guard try connection.hasThirdFormat(), try connection.beginWriteIfCurrent() else {
        return false
      }
      pin.release()
      try connection.commit {
        try markingWriter { try body(Transaction(on: connection, of: self)) }
      }
      return true
    }
  }

  /// Closes the idle connections and pauses the watcher. The next use of the store takes them up again.
  func dropIdleConnections() {
    watcher.pause()
    idle.withLock { $0 = [] }
    lastCopy.withLock { $0 = nil }
  }

  /// Copies the write-ahead log into the store's file. The last connection to close has done this, unless
  /// another program has the store open.
  func foldLog() throws {
    if let replacement = sentinel.replacement { throw replacement }
    guard file.isWritable, try file.logSize() > 0 else { return }
    try EspalierError.translating(errorsOf: file.name) { try file.connect().checkpoint() }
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

  /// Throws if the store's file has been removed or replaced, as each transaction does.
  private func requireFileInPlace() throws {
    try EspalierError.translating(errorsOf: file.name) { giveBack(try borrow()) }
  }

  package func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch let error as SQLiteError {
      if error.kind == .busy || error.kind == .interrupted { try gate.requireOpen() }
      // A file that has been written over looks damaged.
      if error.kind == .corrupt, sentinel.replacement == nil { try? requireFileInPlace() }
      throw sentinel.replacement ?? EspalierError(error, path: file.name)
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

  /// Closes the stores of this process whose file was at a path, before the new one there is opened.
  ///
  /// SQLite would share their side files with it, and a process can't see its own locks on those.
  private static func closeReplacedStores(at path: String) throws {
    let stores = opened.withLock { $0.compactMap(\.database) }
    for store in stores where store.file.path == path {
      // Any other failure is for that store's own calls to report.
      try? store.requireFileInPlace()
      if store.sentinel.replacement != nil { try store.letGo(as: .closed) }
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

import CSQLite
import Espalier
import EspalierHubCore
import EspalierHubSQLite
import EspalierSQLite
import Foundation
import TestSupport

/// Has a rival connection start the log again at the one moment when that can mislead a checkpoint:
/// after it has read the log's header, and before it looks how much has been copied.
enum LogResetRace {
  private static let checkpointLock: Int32 = 1

  // The main thread sets these up, and then waits while the checkpoint's thread uses them.
  nonisolated(unsafe) private static var openFile = sqlite3_vfs().xOpen
  nonisolated(unsafe) private static var system = sqlite3_io_methods()
  nonisolated(unsafe) private static let methods = UnsafeMutablePointer<sqlite3_io_methods>
    .allocate(capacity: 1)
  nonisolated(unsafe) private static var rival: Connection?
  nonisolated(unsafe) private static var isArmed = false
  nonisolated(unsafe) private static var victim: UnsafeMutablePointer<sqlite3_file>?
  nonisolated(unsafe) private static var commits: Int64 = 0
  private static let raceIsOver = DispatchSemaphore(value: 0)

  /// Returns whether all of the rival's commits are there afterwards.
  static func run(checkpoint: String) throws -> Bool {
    let path = FileManager.default.currentDirectoryPath + "/espalier.db"
    var options = Store.Options()
    options.tuning.watchesForCommits = false
    try Store(path: path, options: options).defaultUser.tree().import(TreeSource("A(a)"))
    rival = try Connection(path: path, mode: .readWrite, busyTimeout: .seconds(30))
    try rival?.execute(script: "PRAGMA wal_autocheckpoint = 0; CREATE TABLE witness (filler)")
    install()
    let store = try Store(path: path, options: options)
    let outline = checkpoint == "outline" ? try store.defaultUser.tree().outline() : nil
    let logBytes = checkpoint == "hub" ? 34 << 20 : 5 << 20
    try commit(bytes: logBytes)
    isArmed = true
    var signals: AsyncStream<Void>?
    switch checkpoint {
    case "commit": try store.defaultUser.tree().edit { try $0.rename("a", to: "b") }
    case "watcher": signals = store.defaultUser.tree().state.changeSignals()
    case "outline": try outline?.toggle("A")
    case "hub":
      try push(through: Relay(storage: SQLiteHubStorage(store: store), markLimit: 9, treeLimit: 9))
    case "release": try store.releaseResources()
    default:
      try Connection(path: path, mode: .readWrite, busyTimeout: .zero).execute(
        script: "SELECT * FROM tree; PRAGMA wal_checkpoint")
    }
    guard raceIsOver.wait(timeout: .now() + 30) == .success else { fatalError("no checkpoint") }
    withExtendedLifetime((signals, outline)) {}
    return (try? isWhole(afterFilling: logBytes, path: path)) == true
  }

  private static func isWhole(afterFilling bytes: Int, path: String) throws -> Bool {
    try commit(bytes: 2 * bytes)
    try rival?.execute(script: "PRAGMA wal_checkpoint")
    let reader = try Connection(path: path, mode: .readOnly, busyTimeout: .seconds(30))
    return try reader.integer("SELECT count(*) FROM witness") == commits
      && reader.first("PRAGMA integrity_check(1)") { $0.string(0) } == "ok"
  }

  private static func push(through relay: Relay) throws {
    let fields = Change.Fields(
      kind: "mark", tree: "main", node: "A", flag: "open", reach: "self", on: true, stamp: "7")
    _ = try relay.answer([
      SyncRequest(
        id: "1", user: "ana", kinds: ["mark"], cursor: nil, limit: 1, changes: [Change(fields)])
    ])
  }

  private static func commit(bytes: Int) throws {
    try rival?.execute("INSERT INTO witness VALUES (randomblob(?))", bytes)
    commits += 1
  }

  /// Sits under the connections that are opened from now on, which the rival is not.
  private static func install() {
    guard let vfs = sqlite3_vfs_find(nil) else { fatalError("SQLite has no file system") }
    openFile = vfs.pointee.xOpen
    vfs.pointee.xOpen = { vfs, name, file, flags, granted in
      let status = LogResetRace.openFile?(vfs, name, file, flags, granted) ?? SQLITE_MISUSE
      if status == SQLITE_OK, flags & SQLITE_OPEN_MAIN_DB != 0 { LogResetRace.wrap(file) }
      return status
    }
  }

  private static func wrap(_ file: UnsafeMutablePointer<sqlite3_file>?) {
    defer { file?.pointee.pMethods = UnsafePointer(methods) }
    guard system.iVersion == 0, let real = file?.pointee.pMethods.pointee else { return }
    system = real
    methods.initialize(to: real)
    methods.pointee.xShmLock = { file, lock, count, flags in
      if lock == LogResetRace.checkpointLock {
        LogResetRace.checkpoint(of: file, begins: flags & SQLITE_SHM_LOCK != 0)
      }
      return LogResetRace.system.xShmLock(file, lock, count, flags)
    }
    // A checkpoint calls this right after it has read a header that has changed.
    methods.pointee.xUnfetch = { file, offset, page in
      if file == LogResetRace.victim { LogResetRace.interfere(thenCopying: false) }
      return LogResetRace.system.xUnfetch(file, offset, page)
    }
  }

  private static func checkpoint(of file: UnsafeMutablePointer<sqlite3_file>?, begins: Bool) {
    if begins, isArmed {
      isArmed = false
      victim = file
      // Only a log that has all been copied can start again.
      interfere(thenCopying: true)
    } else if !begins, file == victim {
      victim = nil
      raceIsOver.signal()
    }
  }

  private static func interfere(thenCopying: Bool) {
    do {
      try commit(bytes: 10_000)
      if thenCopying { try rival?.execute(script: "PRAGMA wal_checkpoint") }
    } catch {
      fatalError("the rival failed: \(error)")
    }
  }
}

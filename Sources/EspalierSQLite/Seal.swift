import CSQLite

/// Tells whether a file that is read without SQLite's locks is still as it was found.
package protocol Seal {
  /// Throws if the file has been written to.
  func verify() throws

  /// Whether no commit has been made since, not even one that has yet to reach the file.
  var isCurrent: Bool { get }
}

/// Verifies a seal before anything that was read from the file is handed out.
final class SealCheck {
  let seal: any Seal
  private let connection: OpaquePointer
  private var verifiedReads: Int32 = 0

  init(seal: any Seal, connection: OpaquePointer) {
    self.seal = seal
    self.connection = connection
  }

  /// Verifies the seal after a step, unless its row came from cached pages, which have been verified.
  func verify(afterStep status: Int32) throws {
    var reads: Int32 = 0
    var unused: Int32 = 0
    sqlite3_db_status(connection, SQLITE_DBSTATUS_CACHE_MISS, &reads, &unused, 0)
    guard status != SQLITE_ROW || reads != verifiedReads else { return }
    try seal.verify()
    verifiedReads = reads
  }
}

extension Connection {
  /// Has an immutable connection hold a reader's lock on the file during `body`. A disk that has no
  /// locks is read all the same.
  package func holdingSharedLock<Value>(_ body: () throws -> Value) throws -> Value {
    try busyWait.retrying {
      guard !file.lock(SQLITE_LOCK_SHARED) else { return }
      throw SQLiteError(code: SQLITE_BUSY, connection: nil)
    }
    defer { file.unlock() }
    return try body()
  }
}

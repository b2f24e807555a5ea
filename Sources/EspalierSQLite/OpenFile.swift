import CSQLite

/// Tells whether the file that a connection has open is still the one at its path.
package protocol FileCheck: Sendable {
  /// Throws if it is not. A connection asks around each commit, before each checkpoint, and as it closes.
  func verify(_ file: OpenFile) throws

  /// Notes that a connection is about to let go of the write-ahead log.
  func forget(_ file: OpenFile)
}

/// A connection's database file, as the system has it, beneath SQLite's pages and its log.
///
/// It goes through SQLite's own descriptor. Closing another would drop this process's locks on the file.
package struct OpenFile {
  /// How far checkpoints have come. It differs after each one that has written to the file.
  package struct CheckpointMark: Equatable, Sendable {
    fileprivate let salt: UInt64
    fileprivate let copiedFrames: UInt32
  }

  package static let pieceSize: Int = 1 << 16

  let connection: OpaquePointer

  /// Tells the connection from all others that are open.
  package var id: Int { Int(bitPattern: connection) }

  /// Whether the connection has its write-ahead log open, or else a rollback journal.
  package var hasJournal: Bool { file(SQLITE_FCNTL_JOURNAL_POINTER)?.pointee.pMethods != nil }

  /// The mark in the log's index, or nil while a checkpoint may be under way. The log must be open.
  ///
  /// The offsets are those of SQLite's "WAL-mode File Format".
  package var checkpointMark: CheckpointMark? {
    var index: UnsafeMutableRawPointer?
    let main = file(SQLITE_FCNTL_FILE_POINTER)
    guard main?.pointee.pMethods?.pointee.xShmMap?(main, 0, 32_768, 0, &index) == SQLITE_OK,
      let index
    else { return nil }
    main?.pointee.pMethods?.pointee.xShmBarrier(main)
    let salt = index.load(fromByteOffset: 32, as: UInt64.self)
    let copied = index.load(fromByteOffset: 96, as: UInt32.self)
    let attempted = index.load(fromByteOffset: 128, as: UInt32.self)
    return copied == attempted ? CheckpointMark(salt: salt, copiedFrames: copied) : nil
  }

  /// ``pieceSize`` bytes from an offset, or fewer at the file's end.
  package func piece(at offset: Int) throws -> [UInt8] {
    let main = file(SQLITE_FCNTL_FILE_POINTER)
    var size: Int64 = 0
    try require(main?.pointee.pMethods?.pointee.xFileSize(main, &size))
    let count = max(min(Int(size) - offset, Self.pieceSize), 0)
    return try [UInt8](unsafeUninitializedCapacity: count) { bytes, initialized in
      let read = main?.pointee.pMethods?.pointee.xRead
      let status = read?(main, bytes.baseAddress, Int32(count), Int64(offset))
      // SHORT_READ leaves zeros where the file has just been cut.
      try require(status == SQLITE_IOERR | 2 << 8 ? SQLITE_OK : status)
      initialized = count
    }
  }

  /// Locks all others out, or returns false if any has the file open in WAL mode, or is using it.
  ///
  /// The connection must be writable, and must not have read yet. The lock lasts until ``unlock()``.
  package func lockExclusively() -> Bool {
    guard lock(SQLITE_LOCK_SHARED), lock(SQLITE_LOCK_EXCLUSIVE) else {
      unlock()
      return false
    }
    return true
  }

  package func unlock() {
    let main = file(SQLITE_FCNTL_FILE_POINTER)
    _ = main?.pointee.pMethods?.pointee.xUnlock(main, SQLITE_LOCK_NONE)
  }

  /// Keeps copies of deleted rows out of the file. See `PageWiper`.
  func wipeUnusedBytes() {
    file(SQLITE_FCNTL_FILE_POINTER).map(PageWiper.install)
  }

  /// Takes a lock, or returns false if another connection's is in the way. A disk without locks has none.
  func lock(_ level: Int32) -> Bool {
    let main = file(SQLITE_FCNTL_FILE_POINTER)
    return main?.pointee.pMethods?.pointee.xLock(main, level) != SQLITE_BUSY
  }

  private func file(_ kind: Int32) -> UnsafeMutablePointer<sqlite3_file>? {
    var file: UnsafeMutablePointer<sqlite3_file>?
    sqlite3_file_control(connection, "main", kind, &file)
    return file
  }

  private func require(_ status: Int32?) throws {
    guard status != SQLITE_OK else { return }
    throw SQLiteError(code: status ?? SQLITE_IOERR, connection: nil)
  }
}

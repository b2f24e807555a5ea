import EspalierSQLite

/// Connects to a store beside which no file can be made: it is read-only, or its disk is full.
///
/// SQLite's locks live in side files. Where a writer has left those, a guest uses them. Otherwise it
/// reads the main file alone, under a seal that tells if a writer has changed it meanwhile.
struct GuestAccess {
  private struct FileSeal: Seal {
    let access: GuestAccess
    let found: Platform.FileStatus?

    func verify() throws {
      let now = try Platform.status(of: access.path)
      guard (now?.inode, now?.size, now?.modified) != (found?.inode, found?.size, found?.modified)
      else { return }
      throw EspalierError(
        .busy,
        "\(access.name) was changed by another program while it was being read, which a reader who cannot write beside it cannot prevent; read it again"
      )
    }

    /// Whether nobody has committed since. If the files can't be reached, the next connection reports that.
    var isCurrent: Bool { (try? verify()) != nil && (try? access.hasPendingWrites()) == false }
  }

  let name: String
  let path: String
  /// Opens the file, and reads nothing.
  let open: (Connection.Mode) throws -> Connection

  func connect() throws -> Connection {
    let sealed = try open(.immutable)
    // Under this lock, no writer can remove the side files that are looked at next. Held for longer,
    // it would keep the last writer from folding its log into the file.
    return try sealed.holdingSharedLock {
      sealed.seal = FileSeal(access: self, found: try Platform.status(of: path))
      let hasIndex = try size(of: "-shm") != nil && size(of: "-wal") != nil
      guard try hasIndex || hasPendingWrites() else { return sealed }
      let connection = try open(hasIndex ? .readOnlyIndex : .readOnly)
      do {
        try Pin(connection).release()
      } catch let error as SQLiteError where error.concernsSideFiles {
        throw EspalierError(
          .storage,
          hasIndex
            ? "\(name) is in use, and you may not read its -wal and -shm files; try again when it is closed, or have its owner share them"
            : "part of \(name) is in its -wal file, which can't be read without a -shm file; copy them to a folder that you can write to"
        )
      }
      return connection
    }
  }

  private func hasPendingWrites() throws -> Bool {
    try size(of: "-wal") ?? 0 > 0 || size(of: "-journal") != nil
  }

  private func size(of suffix: String) throws -> Int? {
    try Platform.status(of: path + suffix)?.size
  }
}

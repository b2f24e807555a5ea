import EspalierSQLite

#if canImport(Glibc)
  import Glibc
#elseif canImport(Darwin)
  import Darwin
#endif

extension Store {
  /// Copies the store, as it is at one moment, to a new file. Others may write meanwhile.
  ///
  /// The copy appears whole or not at all, with the store's permissions. A path that is taken is
  /// refused, and so is a store with damaged pages. To restore it, close the store everywhere, and
  /// delete its file with its `-wal` and `-shm` files before you put the copy in its place.
  ///
  /// - Complexity: O(size of the store)
  public func backUp(to path: String) throws {
    guard !path.isEmpty, !path.utf8.contains(0) else {
      throw EspalierError(.invalidInput, "the backup's path is empty, or holds a NUL")
    }
    let target: String = try Platform.absolutePath(path)
    let resolved: String =
      try Platform.absolutePath(Platform.folder(of: target)) + "/"
      + target.dropFirst(Platform.folder(of: target).count)
    guard
      !["", "-wal", "-shm", "-journal"].contains(where: { resolved == database.file.path + $0 })
    else {
      throw EspalierError(
        .invalidInput, "\(path) is a name that the store itself uses; choose another")
    }
    func requireFreePath() throws {
      // A log that is left from another database would be replayed into the copy.
      for suffix in ["", "-wal", "-journal"] where try Platform.status(of: target + suffix) != nil {
        throw EspalierError(.invalidInput, "\(path)\(suffix) exists already; choose another path")
      }
    }
    try requireFreePath()
    func require(_ succeeded: Bool) throws {
      guard !succeeded else { return }
      throw EspalierError(.storage, "cannot write \(path): \(String(cString: strerror(errno)))")
    }
    let partial: String = "\(target).partial-\(UInt32.random(in: 0...UInt32.max))"
    var source: stat = stat()
    try require(stat(database.file.path, &source) == 0)
    let descriptor: Int32 = open(
      partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, source.st_mode & 0o666 | 0o600)
    try require(descriptor >= 0 && close(descriptor) == 0)
    defer { unlink(partial) }
    try database.read { connection in
      do {
        guard try connection.first("PRAGMA quick_check(1)", decode: { $0.string(0) }) == "ok" else {
          throw EspalierError(
            .damaged,
            "\(database.file.name) is damaged, so it was not copied; restore it from an earlier backup"
          )
        }
        let copy: Connection = try Connection(path: partial, mode: .readWrite, busyTimeout: .zero)
        try copy.execute(script: "PRAGMA journal_mode = MEMORY")
        try connection.copy(to: copy)
      } catch let error as SQLiteError where error.kind != .corrupt {
        throw EspalierError(error, path: path)
      }
    }
    // Unlike a rename, a link spares a file that has appeared meanwhile. Some disks have no links.
    if link(partial, target) == 0 {
      try require(unlink(partial) == 0)
    } else {
      try requireFreePath()
      try require(rename(partial, target) == 0)
    }
    let folder: Int32 = open(Platform.folder(of: target), O_RDONLY | O_CLOEXEC)
    defer { if folder >= 0 { close(folder) } }
    try require(folder < 0 || fsync(folder) == 0 || errno == EINVAL)
  }
}

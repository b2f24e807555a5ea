import EspalierSQLite
import EspalierSystem

/// A store's file, damaged or not, that nobody else has open or can open while this value lasts.
struct SeizedFile {
  let connection: Connection
  private let path: String

  /// Locks a file, or refuses one that is open elsewhere. `path` is absolute, and `name` is for messages.
  init(path: String, name: String) throws {
    self.path = path
    connection = try Connection(path: path, mode: .readWrite, busyTimeout: .zero)
    // A refusal leaves the files as they were found.
    if try Platform.status(of: path + "-wal") != nil { connection.keepLogOnClose() }
    try connection.execute(script: "PRAGMA locking_mode = EXCLUSIVE")
    guard connection.file.lockExclusively(), try !Platform.isLogIndexInUse(beside: path) else {
      throw EspalierError(
        .busy, "\(name) is open in another program, such as a hub or a watch; stop that first")
    }
  }

  /// Gives the file and its side files another name, and puts a new file in its place.
  ///
  /// - Returns: The other name.
  func replace(with pending: PendingFile) throws -> String {
    let kept = try ReplacedFile.freeName(beside: path)
    // The log of a damaged file can't be folded into it, and is kept as it is.
    _ = try? connection.integer("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.keepLogOnClose()
    // With a link, the path is never without a file. Some disks have no links.
    if link(path, kept) != 0 { try Platform.move(path, to: kept) }
    for suffix in PendingFile.sideSuffixes {
      guard let status = try Platform.status(of: path + suffix) else { continue }
      if suffix == "-shm" || status.size == 0 {
        try Platform.remove(path + suffix)
      } else {
        try Platform.move(path + suffix, to: kept + suffix)
      }
    }
    try Platform.move(pending.path, to: path)
    try Platform.synchronize(folder: Platform.folder(of: path))
    return kept
  }
}

import EspalierSQLite

extension Database {
  package func backUp(to path: String, willCreate: (PendingFile) throws -> Void = { _ in }) throws {
    guard !path.isEmpty, !path.utf8.contains(0) else {
      throw EspalierError(.invalidInput, "the backup's path is empty, or holds a NUL")
    }
    let target = try Platform.absolutePath(path)
    let resolved =
      try Platform.absolutePath(Platform.folder(of: target)) + "/"
      + target.dropFirst(Platform.folder(of: target).count)
    guard !([""] + PendingFile.sideSuffixes).contains(where: { resolved == file.path + $0 }) else {
      throw EspalierError(
        .invalidInput, "\(path) is a name that the store itself uses; choose another")
    }
    func taken(_ suffix: String) -> EspalierError {
      EspalierError(.invalidInput, "\(path)\(suffix) exists already; choose another path")
    }
    if let suffix = try PendingFile.obstacle(at: target) { throw taken(suffix) }
    let pending = try PendingFile(target: target, name: path, permissions: 0o600)
    defer { pending.discard() }
    try pending.takePermissions(of: [Platform.status(of: file.path)])
    try willCreate(pending)
    try copy(to: pending, named: path)
    guard try pending.publish() else { throw taken(try PendingFile.obstacle(at: target) ?? "") }
  }

  /// Copies one snapshot, unless it has damaged pages. `name` is the copy's, for messages.
  func copy(to pending: PendingFile, named name: String) throws {
    try read { transaction in
      let connection = transaction.connection
      do {
        guard try connection.first("PRAGMA quick_check(1)", decode: { $0.string(0) }) == "ok" else {
          throw EspalierError(
            .damaged, "\(file.name) is damaged, so it was not copied; restore an earlier backup")
        }
        let copy = try Connection(path: pending.path, mode: .readWrite, busyTimeout: .zero)
        try copy.execute(script: "PRAGMA fullfsync = ON; PRAGMA journal_mode = MEMORY")
        try connection.copy(to: copy)
      } catch let error as SQLiteError where error.kind != .corrupt {
        throw EspalierError(error, path: name)
      }
    }
  }
}

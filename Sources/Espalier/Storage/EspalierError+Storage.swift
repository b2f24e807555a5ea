import EspalierSQLite

extension EspalierError {
  init(_ error: SQLiteError, path: String) {
    switch error.kind {
    case .busy:
      self.init(.busy, "another program is still writing to \(path); try again when it is done")
    case .readOnly:
      self = .readOnly(path)
    case .needsRecovery:
      self.init(
        .readOnly,
        "a write to \(path) was interrupted; it recovers when opened by someone who may write to it"
      )
    case .cannotOpen:
      self.init(
        .storage, "cannot open \(path); check that its folder exists, and the permissions of both")
    case .notADatabase:
      self = .notADatabase(path)
    case .corrupt:
      self.init(.damaged, "\(path) is damaged (\(error.message)); restore it from a backup")
    case .full:
      self.init(.storage, "no room to write \(path); free space on its disk or the temporary one")
    case .inputOutput:
      self.init(
        .storage,
        "cannot read or write \(path) (SQLite error \(error.extendedCode)); "
          + "check its disk for faults and free space")
    case .outOfMemory:
      self.init(.limitExceeded, "the work on \(path) is past the limit of the memory that is left")
    case .interrupted:
      self = .suspended(path)
    case .other:
      self.init(.storage, "cannot use \(path): \(error)", remedies: [.checkStore])
    }
  }

  /// Words any error of SQLite's from `body` as one about the file at `path`.
  static func translating<Value>(errorsOf path: String, _ body: () throws -> Value) throws -> Value
  {
    do { return try body() } catch let error as SQLiteError {
      throw EspalierError(error, path: path)
    }
  }

  static func belongsToAnother(_ path: String) -> EspalierError {
    EspalierError(
      .notAStore, "\(path) is another program's database; choose another path for the store")
  }

  static func readOnly(_ path: String) -> EspalierError {
    EspalierError(
      .readOnly, "\(path) is read-only; it and its folder must be writable to change it")
  }

  static func suspended(_ path: String) -> EspalierError {
    EspalierError(.suspended, "\(path) is suspended; resume it first")
  }

  static func notADatabase(_ path: String) -> EspalierError {
    EspalierError(.notAStore, "\(path) is not a database; choose another path for the store")
  }

  static func noNode(_ id: NodeID, tree: String) -> EspalierError {
    EspalierError(.nodeNotFound, "the tree \(quoted(tree)) has no node with the id \(quoted(id))")
  }

  static func noRow(_ index: Int) -> EspalierError {
    EspalierError(.nodeNotFound, "the outline has no row \(index)")
  }

  static var cyclicStore: EspalierError { damaged("some nodes form a cycle") }
}

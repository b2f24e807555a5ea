import EspalierSQLite

extension Database {
  struct PrivateCopy {
    let database: Database
    /// The sizes and times of the store's files, by which a later change is noticed.
    fileprivate let version: [String]
  }

  /// Runs a read in today's format. An older store is upgraded first, or if it can't be written to, a copy is.
  package func readUpgraded<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    let value = try read { try $0.connection.hasThirdFormat() ? .some(body($0)) : Value?.none }
    return try value ?? (file.isWritable ? write(body) : privateCopy().read(body))
  }

  /// A temporary copy in today's format, for a read that needs a write first, where the store must stay as it is.
  ///
  /// One copy serves until the store changes, so that cursors into it stay good for a whole join.
  func privateCopy() throws -> Database {
    let version = try ["", "-wal"].map { suffix in
      try Platform.status(of: file.path + suffix).map { "\($0.size) \($0.modified)" } ?? ""
    }
    return try lastCopy.withLock { last in
      if let last, last.version == version { return last.database }
      last = nil
      let folder = try TemporaryFolder()
      try read { transaction in
        try transaction.connection.copy(
          to: Connection(path: folder.storePath, mode: .create, busyTimeout: .zero))
      }
      var tuning = options.tuning
      tuning.didUpgrade = {}
      tuning.watchesForCommits = false
      let writable = StorageOptions(
        createsIfMissing: false, isReadOnly: false, busyTimeout: options.busyTimeout,
        clock: options.clock, syncBatchSize: options.syncBatchSize, tuning: tuning,
        convertTreeLogs: options.convertTreeLogs, updateViews: options.updateViews)
      let copy = try Database(
        file: StoreFile(
          path: folder.storePath, name: "a temporary copy of \(file.name)", options: writable),
        in: folder)
      try copy.write { _ in }
      last = PrivateCopy(database: copy, version: version)
      return copy
    }
  }
}

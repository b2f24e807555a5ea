extension Store {
  /// Runs `fill` on the store at `path`. If there is none, the new one appears only once `fill` has
  /// succeeded. Should another program create it first, `fill` runs again on that one.
  ///
  /// `willCreate` is given the new store's file, for a program to discard if it is interrupted.
  package static func filling<Value>(
    path: String, options: Options, willCreate: (PendingFile) throws -> Void = { _ in },
    _ fill: (Store) throws -> Value
  ) throws -> Value {
    let target = try StoreFile(path: path, name: path, options: options.storage).path
    if try PendingFile.obstacle(at: target) == nil {
      let pending = try PendingFile(target: target, name: path, permissions: 0o644)
      defer { pending.discard() }
      try willCreate(pending)
      let store = try Store(
        file: StoreFile(path: pending.path, name: path, options: options.storage))
      let value = try pending.syncingMeanwhile {
        let value = try fill(store)
        try store.releaseResources()
        return value
      }
      guard try store.database.file.logSize() == 0 else {
        throw EspalierError(.storage, "cannot write \(path); check its disk for free space")
      }
      if try pending.publish() { return value }
    }
    return try fill(Store(path: path, options: options))
  }
}

extension Database {
  /// Makes a store that is about to get its first tree no more open to other accounts than its source.
  /// One that holds a tree keeps the permissions that its owner gave it.
  ///
  /// - Parameter source: A file or a folder, or nil for a hub, which only a token opens.
  package func limitAccess(toThatOf source: String?) throws {
    let isEmpty = try read { try $0.trees.names().isEmpty && $0.treeLogs().all().isEmpty }
    if isEmpty { try limitPermissions(toThoseOf: source) }
  }
}

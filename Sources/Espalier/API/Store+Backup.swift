extension Store {
  /// Copies the store, as it is at one moment, to a new file. Others may write meanwhile.
  ///
  /// The copy appears whole or not at all, with the store's permissions. A path that is taken is
  /// refused, and so is a store with damaged pages. ``restore(from:to:keepingTokens:)`` puts it back.
  ///
  /// - Complexity: O(size of the store)
  public func backUp(to path: String) throws {
    try database.backUp(to: path)
  }

  /// Checks a backup, and puts a copy of it in the place of a store, which is kept beside it.
  ///
  /// ```swift
  /// try store.close()
  /// try Store.restore(from: backupPath, to: path)
  /// ```
  ///
  /// In a hub's store, the tokens and roles that were taken away after the backup stay away, and so do the
  /// trees and accounts that its users have deleted.
  ///
  /// - Parameters:
  ///   - backup: The path of a file from ``backUp(to:)``. It is not changed.
  ///   - path: The store's path. The store may be damaged or missing, but must not be open.
  ///   - keepingTokens: Whether a hub's tokens are kept if that store can't tell which were revoked.
  /// - Throws: ``EspalierError/Code/busy`` if the store is open, here or in another program, and
  ///   ``EspalierError/Code/damaged`` if the backup has a fault.
  /// - Complexity: That of ``check()``.
  @discardableResult
  public static func restore(from backup: String, to path: String, keepingTokens: Bool = false)
    throws -> RestoreSummary
  {
    try restore(from: backup, to: path, keepingTokens: keepingTokens) { _ in }
  }

  /// Restores a backup. `willCreate` is given the copy's file, for a program to discard if it is interrupted.
  package static func restore(
    from backup: String, to path: String, keepingTokens: Bool,
    willCreate: (PendingFile) throws -> Void
  ) throws -> RestoreSummary {
    var options = Options()
    options.isReadOnly = true
    let source: Database
    do { source = try Store(path: backup, options: options).database } catch let error
      as EspalierError
      where error.code == .damaged || error.code == .notAStore
    {
      throw EspalierError(error.code, "\(backup) is damaged, or is no store's backup; take another")
    }
    return try EspalierError.translating(errorsOf: path) {
      let restorer = try Restorer(backup: source, name: path)
      defer { restorer.copy.discard() }
      try willCreate(restorer.copy)
      try source.copy(to: restorer.copy, named: path)
      let file = try StoreFile(path: restorer.copy.path, name: backup, options: options.storage)
      if let fault = try Store(file: file).check().first {
        let wayOut = fault.isRepairable ? "repair the backup" : "take another"
        throw EspalierError(
          .damaged, "\(backup) has a fault, so it was not restored: \(fault); \(wayOut)",
          remedies: fault.isRepairable ? [.repairStore] : [])
      }
      // The write also upgrades a backup of an earlier format, which has no place for revocations.
      if let deletions = restorer.readReplaced(Deletions.init),
        !deletions.isEmpty || restorer.readReplaced(Grants.init)?.revocations.isEmpty == false
      {
        let copy = try Store(
          file: StoreFile(path: restorer.copy.path, name: path, options: Options().storage))
        try copy.database.write(deletions.redo)
        try copy.close()
      }
      return try restorer.finish(keepingTokens: keepingTokens)
    }
  }
}

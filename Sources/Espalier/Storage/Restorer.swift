import EspalierSQLite

/// What a restore has done, beside putting the backup in place.
public struct RestoreSummary: Hashable, Sendable {
  /// Where the store that was replaced is kept, if there was one.
  public internal(set) var replacedPath: String?
  /// Whether that store could be read, to learn which tokens and roles had been taken away.
  public internal(set) var knowsRevocations: Bool = false
  /// How many of a hub's tokens were left out.
  public internal(set) var droppedTokens: Int = 0
  /// How many roles in a hub's trees were left out or lowered.
  public internal(set) var droppedRoles: Int = 0
}

/// Puts a copy of a backup in the place of a store.
struct Restorer {
  private let name: String
  private let path: String
  private let replaced: SeizedFile?
  let copy: PendingFile

  /// Holds the store until the restore is over, and makes an empty file for the copy. It refuses an open store.
  init(backup: Database, name: String) throws {
    self.name = name
    path = try StoreFile.absolutePath(name)
    let status = try Platform.status(of: path)
    let source = try Platform.status(of: backup.file.path)
    guard status?.isRegular != false, path != backup.file.path else {
      throw EspalierError(.invalidInput, "\(name) is not a store that the backup could replace")
    }
    guard status == nil || Platform.isWritable(path) else { throw EspalierError.readOnly(name) }
    replaced = try status.map { [path] _ in try SeizedFile(path: path, name: name) }
    // An id that can't be read may be a damaged store's.
    let owner = try? replaced?.connection.integer("PRAGMA application_id")
    let tables = try? replaced?.connection.integer("SELECT count(*) FROM sqlite_schema")
    guard owner == nil || owner == Migrator.applicationID || tables ?? 0 == 0 else {
      throw EspalierError.belongsToAnother(name)
    }
    copy = try PendingFile(target: path, name: name, permissions: 0o600)
    if let status { Platform.giveIfAllowed(copy.path, toOwnerOf: status) }
    try copy.takePermissions(of: [source, status])
  }

  /// Reads the store that is replaced. Whatever keeps that from being done, nothing is then known of it.
  func readReplaced<Value>(_ read: (Connection) throws -> Value) -> Value? {
    try? replaced.map { try read($0.connection) }
  }

  /// Takes from the copy what has been revoked since, and puts it in place. It must be closed.
  func finish(keepingTokens: Bool) throws -> RestoreSummary {
    var summary = try revoke(keepingTokens: keepingTokens)
    if let replaced {
      summary.replacedPath = try replaced.replace(with: copy)
    } else {
      try publishWhereNoStoreIs()
    }
    return summary
  }

  private func revoke(keepingTokens: Bool) throws -> RestoreSummary {
    let later = readReplaced(Grants.init)
    var summary = RestoreSummary()
    summary.knowsRevocations = later != nil
    guard later != nil || !keepingTokens else { return summary }
    let connection = try Connection(path: copy.path, mode: .readWrite, busyTimeout: .zero)
    try connection.writeDurably {
      let earlier = try Grants(on: connection)
      summary.droppedTokens = try earlier.removeTokens(missingFrom: later, on: connection)
      summary.droppedRoles = try later.map { try earlier.reduceRoles(to: $0, on: connection) } ?? 0
    }
    // Unlike the checkpoint of a connection that closes, this one reports a full disk.
    try connection.execute(script: "PRAGMA wal_checkpoint(TRUNCATE)")
    return summary
  }

  /// Puts the copy in place, after it has moved aside any log of a lost store, which would be replayed into it.
  private func publishWhereNoStoreIs() throws {
    let busy = EspalierError(.busy, "\(name) is open in another program; stop that first")
    guard try !Platform.isLogIndexInUse(beside: path) else { throw busy }
    let kept = try ReplacedFile.freeName(beside: path)
    for suffix in PendingFile.sideSuffixes where try Platform.status(of: path + suffix) != nil {
      try Platform.move(path + suffix, to: kept + suffix)
    }
    guard try copy.publish() else { throw busy }
  }
}

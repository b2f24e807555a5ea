/// Who syncs what with whom.
package struct SyncScope: Sendable {
  let database: Database
  let user: String
  /// The one tree that takes part, or nil for all.
  let tree: String?
  /// The name under which the store remembers the peer.
  let peer: String
  /// The most changes in one message.
  let batchSize: Int

  package init(
    database: Database, user: String, tree: String? = nil, peer: String, batchSize: Int = .max
  ) throws {
    try Limits.checkIdentifier("the peer's name", bytes: peer.utf8.count)
    self.database = database
    self.user = user
    self.tree = tree
    self.peer = peer
    self.batchSize = min(batchSize, database.options.syncBatchSize)
  }
}

extension Database {
  /// The name by which this store remembers another on this device.
  func peerName(of other: Database) throws -> String {
    let path = try Platform.absolutePath(other.file.path)
    guard try path != Platform.absolutePath(file.path) else {
      throw EspalierError(.invalidInput, "\(other.file.name) is this store itself; name another")
    }
    return path
  }
}

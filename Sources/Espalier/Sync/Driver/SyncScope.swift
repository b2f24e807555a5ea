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
  /// The trees whose marks are neither sent nor taken, since they are on another hub.
  var withheld: Set<ExactText> = []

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

  /// The name by which a hub lists a tree. Release 1.1 let an owner join their own tree as `OWNER/NAME`.
  func hubName(of tree: String) -> String {
    TreeAddress(tree: tree, user: user).name(for: user)
  }
}

extension Database {
  /// The name by which other stores on this device remember it.
  package func absolutePath() throws -> String {
    try Platform.absolutePath(file.path)
  }

  /// The name by which this store remembers another on this device.
  func peerName(of other: Database) throws -> String {
    let path = try other.absolutePath()
    guard try path != absolutePath() else {
      throw EspalierError(.invalidInput, "\(other.file.name) is this store itself; name another")
    }
    return path
  }
}

import EspalierSQLite

/// Makes a tree a synced one.
struct SyncSwitch {
  let name: String
  let connection: Connection
  let database: Database

  var logs: TreeLogRepository { TreeLogRepository(on: connection, in: database) }

  /// Its nodes become the base, unless it is synced already.
  func turnOn(progress: (Double) throws -> Void = { _ in }) throws -> SyncedTree {
    if let synced = try SyncedTree(named: name, on: connection, in: database) { return synced }
    let synced = SyncedTree(
      log: try logs.create(name, base: BaseManifest(hashes: [], bytes: 0)),
      tree: try connection.trees.findOrCreate(name))
    try SyncedBase(synced: synced).establish(progress: progress)
    try logs.complete(key: synced.log.key, name: synced.log.name)
    try connection.unlisted(in: synced.tree).removeAll()
    return synced
  }

  var hasNodes: Bool {
    get throws {
      try connection.trees.find(name).map {
        try connection.nodes.record(key: $0.anchor).subtree.children > 0
      } ?? false
    }
  }
}

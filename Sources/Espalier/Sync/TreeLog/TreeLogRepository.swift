import EspalierSQLite

/// Finds, makes and removes the logs of one owner's trees.
package struct TreeLogRepository {
  private static let dependents: [SQL] = [
    "tree_member", "tree_run", "tree_peer", "base_chunk", "base_piece", "base_span", "base_node",
    "tree_memory", "tree_status", "tree_link", "unsettled", "awaited_strike", "lost_value",
    "tree_home", "invitation",
  ]

  fileprivate let transaction: Transaction
  fileprivate let owner: String

  package var connection: Connection { transaction.connection }

  /// A tree's log, or nil if it has none whose base is whole.
  package func find(_ name: String) throws -> StoredTreeLog? {
    try logs(where: "name = ?2 AND is_whole", name).first
  }

  /// The logs whose base is whole, sorted by name.
  package func all() throws -> [StoredTreeLog] {
    try logs(where: "?2 ISNULL AND is_whole ORDER BY name", String?.none)
  }

  /// The logs whose base is still arriving, oldest first. With a name, only that tree's.
  package func partial(named name: String? = nil) throws -> [StoredTreeLog] {
    try logs(where: "NOT is_whole AND name = ifnull(?2, name) ORDER BY key", name)
  }

  /// The whole logs that have changed since a revision.
  func all(revisedAfter revision: Int64) throws -> [StoredTreeLog] {
    try logs(where: "revision > ?2 AND is_whole", revision)
  }

  /// How many logs there are, and the newest revision among them.
  func extent() throws -> (count: Int, revision: Int64) {
    try connection.first("SELECT count(*), max(revision) FROM tree_log WHERE owner = ?", owner) {
      ($0.int(0), $0.int64(1))
    } ?? (0, 0)
  }

  /// How many whole logs there are and what they take up, without the one that has a key.
  package func usage(beside key: Int64?) throws -> (count: Int, size: LogSize) {
    try connection.first(
      "SELECT count(*), sum(text_bytes), sum(log_bytes) FROM tree_log WHERE owner = ? AND is_whole AND key IS NOT ?",
      owner, key
    ) { ($0.int(0), LogSize(text: $0.int(1), total: $0.int(2))) } ?? (0, LogSize())
  }

  /// Makes a log whose base has yet to arrive.
  package func create(_ name: String, base: BaseManifest, instance: String = "") throws
    -> StoredTreeLog
  {
    try connection.execute(
      "INSERT INTO tree_log (owner, name, origin, instance) VALUES (?, ?, '', ?)", owner, name,
      instance)
    let log = try NodeRepository.existing(partial(named: name).last)
    guard log.key < Int64.max / StoredTreeLog.span else {
      throw EspalierError.damaged("a tree's log has an impossibly large key")
    }
    try log.setBase(base)
    return log
  }

  /// Marks a log as whole, and removes its tree's other logs.
  package func complete(key: Int64, name: String) throws {
    try removeAll(named: name, except: key)
    try connection.execute("UPDATE tree_log SET is_whole = 1 WHERE key = ? AND NOT is_whole", key)
    try find(name)?.revise()
  }

  /// Removes a tree's logs, whole or not, and returns whether there were any.
  @discardableResult
  package func removeAll(named name: String, except kept: Int64 = 0) throws -> Bool {
    let keys = try connection.all(
      "SELECT key FROM tree_log WHERE owner = ? AND name = ? AND key <> ?", owner, name, kept
    ) { $0.int64(0) }
    try keys.forEach(remove)
    return !keys.isEmpty
  }

  package func remove(key: Int64) throws {
    for table in Self.dependents {
      try connection.execute("DELETE FROM \(table) WHERE log = ?", key)
    }
    try connection.execute(
      "DELETE FROM tree_entry WHERE key >= (?1 - 1) * ?2 AND key < ?1 * ?2", key, StoredTreeLog.span
    )
    try connection.execute("DELETE FROM tree_log WHERE key = ?", key)
    if !owner.isEmpty { connection.hasForgotten = true }
  }

  private func logs(where condition: SQL, _ value: some Bindable) throws -> [StoredTreeLog] {
    let version = try connection.integer("PRAGMA user_version")
    guard version >= 2 else { return [] }
    let isCurrent = version >= 3
    let columns: SQL =
      isCurrent ? StoredTreeLog.columns : "\(StoredTreeLog.earlierColumns), 0, 0, 0, 0, 0, '', 0"
    return try connection.all(
      "SELECT \(columns) FROM tree_log WHERE owner = ?1 AND \(condition)", owner, value
    ) {
      StoredTreeLog($0, needsUpgrade: !isCurrent, in: transaction)
    }
  }

  /// Removes users' marks on the ids that pass a test, and returns whose. A hub has no nodes, and so no counts to mend.
  package func removeMarks(
    in trees: [(user: String, name: String)], where isForgotten: (NodeID) -> Bool
  ) throws -> Set<ExactText> {
    var users: Set<ExactText> = []
    for (user, name) in trees {
      guard let profile = try connection.profiles.find(user: user, treeNamed: name) else {
        continue
      }
      let ids = try connection.all(
        "SELECT node FROM mark WHERE profile = ? AND node <> ''", profile.key
      ) {
        NodeID($0.string(0))
      }
      for id in ids
      where try isForgotten(id) && connection.nodes.key(of: id, tree: profile.tree) == nil {
        try connection.marks.removeAll(on: id, of: profile)
        connection.hasForgotten = true
        users.insert(ExactText(user))
      }
    }
    return users
  }

  /// The whole trees that a hub keeps for any of its users.
  func addressesOnHub() throws -> [(owner: String, name: String)] {
    guard try !connection.hasFirstFormat() else { return [] }
    return try connection.all("SELECT owner, name FROM tree_log WHERE owner <> '' AND is_whole") {
      ($0.string(0), $0.string(1))
    }
  }

  /// Removes the logs that a hub keeps as `OWNER/NAME`, and returns whether there were any.
  func removeFromHub(_ name: String) throws -> Bool {
    try removeAll(where: "owner <> '' AND owner || '/' || name = ?", name)
  }

  /// The users who own or sync a tree, or have a role in one, whoever its owner is.
  func userNames() throws -> [String] {
    guard try !connection.hasFirstFormat() else { return [] }
    return try connection.all(
      "SELECT owner FROM tree_log WHERE owner <> '' UNION SELECT user FROM tree_member"
    ) { $0.string(0) }
  }

  /// Drops a user's tokens, roles, own trees and notes of syncs, so that no namesake inherits them. Returns whether there were any.
  func removeUser(named name: String) throws -> Bool {
    let before = connection.totalChanges
    try connection.removeTokens(of: name)
    try connection.execute("DELETE FROM invitation WHERE ? IN (inviter, guest)", name)
    for table: SQL in ["tree_home", "last_sync", "held_back", "listed_tree", "role_limit"] {
      try connection.execute("DELETE FROM \(table) WHERE user = ?", name)
    }
    try connection.execute("DELETE FROM tree_member WHERE user = ?", name)
    // What the peers have still tells whether a tree may be dropped.
    try connection.execute("UPDATE OR REPLACE tree_peer SET user = '' WHERE user = ?", name)
    return try removeAll(where: "owner <> '' AND owner = ?", name)
      || connection.totalChanges != before
  }

  private func removeAll(where condition: SQL, _ name: String) throws -> Bool {
    let keys = try connection.all("SELECT key FROM tree_log WHERE \(condition)", name) {
      $0.int64(0)
    }
    try keys.forEach(remove)
    if !keys.isEmpty { connection.hasForgotten = true }
    return !keys.isEmpty
  }
}

extension Transaction {
  /// The logs of one of a hub's users, or by default those of the store's own trees.
  package func treeLogs(of owner: String = "") -> TreeLogRepository {
    TreeLogRepository(transaction: self, owner: owner)
  }
}

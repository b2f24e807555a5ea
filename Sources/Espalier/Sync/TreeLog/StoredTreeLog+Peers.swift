import EspalierSQLite

/// How far the syncs of a tree with one peer have come.
struct TreeProgress: Equatable {
  var exchange: PeerProgress = PeerProgress()
  /// The tag of the rows that the peer is known to have, or 0 before the first sync.
  var peerTag: Int64 = 0
}

/// Who syncs a tree, and with whom.
extension StoredTreeLog {
  /// The members with their roles, sorted by name.
  package func members() throws -> [(user: String, role: TreeRole?)] {
    try connection.all("SELECT user, role FROM tree_member WHERE log = ? ORDER BY user", key) {
      ($0.string(0), $0.optionalString(1).map(TreeRole.init))
    }
  }

  package func role(of user: String) throws -> TreeRole? {
    try connection.first(
      "SELECT role FROM tree_member WHERE log = ? AND user = ? AND role NOTNULL", key, user
    ) { TreeRole(rawValue: $0.string(0)) }
  }

  func isSynced(by user: String) throws -> Bool {
    try connection.integer("SELECT count(*) FROM tree_member WHERE log = ? AND user = ?", key, user)
      > 0
  }

  /// Whether a user may only read the tree. Someone whom no hub has told of is bound by the others' roles.
  func refusesEdits(by user: String) throws -> Bool {
    try role(of: user).map { $0 == .reader } ?? isOnlyRead
  }

  /// Whether a hub has said of all this store's users that they may only read the tree.
  var isOnlyRead: Bool {
    get throws {
      let roles = try members().compactMap(\.role)
      return !roles.isEmpty && roles.allSatisfy { $0 == .reader }
    }
  }

  /// Adds a member, or changes the role of one. With nil, a member keeps the role that is there.
  package func add(member user: String, role: TreeRole?) throws {
    try connection.execute(
      """
      INSERT INTO tree_member (log, user, role) VALUES (?, ?, ?3)
      ON CONFLICT DO UPDATE SET role = ?3 WHERE ?3 NOTNULL AND role IS NOT ?3
      """, key, user, role?.rawValue)
  }

  package func remove(member user: String) throws {
    try connection.execute("DELETE FROM tree_member WHERE log = ? AND user = ?", key, user)
    try connection.execute("DELETE FROM tree_peer WHERE log = ? AND user = ?", key, user)
  }

  /// The peers that any user of this store has synced the tree with.
  func peerNames() throws -> [String] {
    try connection.all("SELECT DISTINCT name FROM tree_peer WHERE log = ? ORDER BY name", key) {
      $0.string(0)
    }
  }

  /// How many rows about nodes no user's syncs have sent to a peer, or taken from it.
  func countUnsent(to peer: String) throws -> Int {
    let count = try connection.integer(
      """
      SELECT count(*) FROM tree_entry
      WHERE key > ?3 + (SELECT max(sent) FROM tree_peer WHERE log = ?1 AND name = ?2) AND key <= ?4
        AND peer_tag NOT IN (SELECT peer_tag FROM tree_peer WHERE log = ?1 AND name = ?2)
        AND substr(node, 1, 1) <> ?5
      """, key, peer, firstKey, lastKey, [NodeKey.Kind.author.rawValue])
    return Int(count)
  }

  /// Notes how much of the log a store has that starts the syncs. No sync reads the rows without a user.
  func note(sent sequence: Int64, to peer: String) throws {
    try save(
      TreeProgress(exchange: PeerProgress(cursor: "", sent: sequence), peerTag: -1), of: "",
      with: peer)
  }

  func progress(of user: String, with peer: String) throws -> TreeProgress {
    let tag: SQL = needsUpgrade ? "source" : "peer_tag"
    return try connection.first(
      "SELECT cursor, sent, \(tag) FROM tree_peer WHERE log = ? AND user = ? AND name = ?", key,
      user, peer
    ) {
      TreeProgress(
        exchange: PeerProgress(cursor: $0.string(0), sent: $0.int64(1)), peerTag: $0.int64(2))
    } ?? TreeProgress()
  }

  func save(_ progress: TreeProgress, of user: String, with peer: String) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO tree_peer (log, user, name, cursor, sent, peer_tag) VALUES (?, ?, ?, ?, ?, ?)",
      key, user, peer, progress.exchange.cursor, progress.exchange.sent, progress.peerTag)
    try save()
  }
}

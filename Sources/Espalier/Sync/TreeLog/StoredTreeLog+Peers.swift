import EspalierSQLite

/// How far the syncs of a tree with one peer have come.
struct TreeProgress: Equatable {
  /// How much of the peer's log this side has.
  var cursor: String?
  /// How much of this side's log the peer has.
  var sent: Int64 = 0
  /// The tags, in the column `source`, of the entries that came from the peer. It is known to have
  /// those with the last.
  var peerTags: ClosedRange<Int64> = 0...0

  var peerTag: Int64 { peerTags.upperBound }

  /// Forgets what the peer has, since it may have lost anything.
  mutating func startOver() {
    let first = Int64.random(in: 1..<1 << 62)
    sent = 0
    peerTags = peerTag == 0 ? first...first : peerTags.lowerBound...peerTag + 1
  }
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
    let roles = try role(of: user).map { [$0] } ?? members().compactMap(\.role)
    return !roles.isEmpty && roles.allSatisfy { $0 == .reader }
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

  /// How many entries no user's syncs have sent to a peer, or taken from it.
  func countUnsent(to peer: String) throws -> Int {
    let count = try connection.integer(
      """
      SELECT count(*) FROM tree_change WHERE log = ?1
        AND sequence > (SELECT max(sent) FROM tree_peer WHERE log = ?1 AND name = ?2)
        AND source NOT IN (SELECT source FROM tree_peer WHERE log = ?1 AND name = ?2)
      """, key, peer)
    return Int(count)
  }

  /// Notes how much of the log a store has that starts the syncs. No sync reads the rows without a user.
  func note(sent sequence: Int64, to peer: String) throws {
    try save(TreeProgress(cursor: "", sent: sequence, peerTags: -1 ... -1), of: "", with: peer)
  }

  func progress(of user: String, with peer: String) throws -> TreeProgress {
    try connection.first(
      "SELECT cursor, sent, first_source, source FROM tree_peer WHERE log = ? AND user = ? AND name = ?",
      key, user, peer
    ) {
      TreeProgress(
        cursor: $0.string(0), sent: $0.int64(1),
        peerTags: min($0.int64(2), $0.int64(3))...$0.int64(3))
    } ?? TreeProgress()
  }

  func save(_ progress: TreeProgress, of user: String, with peer: String) throws {
    try connection.execute(
      """
      INSERT OR REPLACE INTO tree_peer (log, user, name, cursor, sent, first_source, source)
      VALUES (?, ?, ?, ?, ?, ?, ?)
      """, key, user, peer, progress.cursor, progress.sent, progress.peerTags.lowerBound,
      progress.peerTag)
  }
}

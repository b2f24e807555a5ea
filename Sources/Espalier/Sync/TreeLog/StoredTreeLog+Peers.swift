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
  func add(member user: String, role: TreeRole?) throws {
    let before = connection.totalChanges
    try connection.execute(
      """
      INSERT INTO tree_member (log, user, role) VALUES (?, ?, ?3)
      ON CONFLICT DO UPDATE SET role = ?3 WHERE ?3 NOTNULL AND role IS NOT ?3
      """, key, user, role?.rawValue)
    if connection.totalChanges != before { try revise() }
  }

  package func remove(member user: String) throws {
    try connection.execute("DELETE FROM tree_member WHERE log = ? AND user = ?", key, user)
    try connection.execute("DELETE FROM tree_peer WHERE log = ? AND user = ?", key, user)
    try revise()
  }

  /// The hubs that the user's tree is on, each with its instance there.
  func homes(of user: String) throws -> [ExactText: String] {
    guard !needsUpgrade else { return [:] }
    let homes = try connection.all(
      "SELECT peer, instance FROM tree_home WHERE log = ? AND user = ?", key, user
    ) {
      (ExactText($0.string(0)), $0.string(1))
    }
    return Dictionary(homes) { first, _ in first }
  }

  func home(of user: String, at peer: String) throws -> String? {
    try homes(of: user)[ExactText(peer)]
  }

  func setHome(_ instance: String, of user: String, at peer: String) throws {
    try SyncFormat.check(instance: instance)
    try connection.execute(
      "INSERT INTO tree_home (log, user, peer, instance) VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET instance = ?4 WHERE instance <> ?4",
      key, user, peer, instance)
  }

  /// The tree's instances on the hubs that any user has it on, other than at one address.
  func instances(besides peer: String) throws -> [String] {
    guard !needsUpgrade else { return [] }
    return try connection.all(
      "SELECT instance FROM tree_home WHERE log = ? AND peer <> ?", key, peer
    ) { $0.string(0) }
  }

  /// The addresses at which the user's tree has an instance. They are all one hub's, unless it is that of release 1.1.
  func addresses(of instance: String, for user: String, at peer: String) throws -> [String] {
    try homes(of: user).filter {
      $0.value == instance && (!instance.isEmpty || $0.key.text.isExactly(peer))
    }.map(\.key.text)
  }

  /// Forgets that the user's tree is at some addresses.
  func removeHomes(of user: String, at addresses: [String]) throws {
    for address in addresses {
      try connection.execute(
        "DELETE FROM tree_home WHERE log = ? AND user = ? AND peer = ?", key, user, address)
      try connection.execute(
        "DELETE FROM tree_peer WHERE log = ? AND user = ? AND name = ?", key, user, address)
    }
    try revise()
  }

  /// How many of this store's steps a hub of the user's tree lacks, or without a hub, how many no peer has.
  ///
  /// - Parameter inUse: The addresses that alone count, if the tree is at any of them.
  func unsentSteps(of user: String, inUse: Set<ExactText>) throws -> Int {
    let all = try homes(of: user)
    let used = all.filter { inUse.contains($0.key) }
    // One hub may have had several addresses.
    let byHub = try Dictionary(
      (used.isEmpty ? all : used).map { ($1, try unsentSteps(to: $0.text)) }, uniquingKeysWith: min)
    return try byHub.values.max() ?? peerNames().map(unsentSteps(to:)).min() ?? unsentSteps(to: "")
  }

  /// The peers that lack some rows, with their number. A hub that has them all counts under none of its addresses.
  func peersBehind() throws -> [(name: String, count: Int)] {
    let behind = try peerNames().map { (name: $0, count: try countUnsent(to: $0)) }
    guard !needsUpgrade else { return behind.filter { $0.count > 0 } }
    let homes = try connection.all(
      "SELECT peer, instance FROM tree_home WHERE log = ? AND instance <> ''", key
    ) {
      (ExactText($0.string(0)), $0.string(1))
    }
    let instances = Dictionary(homes) { first, _ in first }
    let served = Set(behind.filter { $0.count == 0 }.compactMap { instances[ExactText($0.name)] })
    return behind.filter {
      $0.count > 0 && instances[ExactText($0.name)].map(served.contains) != true
    }
  }

  /// How many of this store's steps a peer lacks. Changes from elsewhere count as one, if there is no other.
  func unsentSteps(to peer: String) throws -> Int {
    let progress = try connection.first(
      "SELECT sent, sent_steps FROM tree_peer WHERE log = ? AND name = ? ORDER BY sent DESC", key,
      peer
    ) { (sent: $0.int64(0), steps: $0.int64(1)) }
    guard progress?.sent ?? 0 != lastSequence(),
      try progress == nil || countUnsent(to: peer, upTo: 1) > 0
    else { return 0 }
    return Int(clamping: max(steps &- (progress?.steps ?? 0), 1))
  }

  /// The peers that any user of this store has synced the tree with.
  func peerNames() throws -> [String] {
    try connection.all("SELECT DISTINCT name FROM tree_peer WHERE log = ? ORDER BY name", key) {
      $0.string(0)
    }
  }

  /// For each peer that has the user's tree, when its progress was last stored, if that is known.
  func syncTimes(of user: String) throws -> [ExactText: Int64?] {
    let times = try connection.all(
      "SELECT name, synced_at FROM tree_peer WHERE log = ? AND user IN (?, '')", key, user
    ) {
      (ExactText($0.string(0)), $0.isNull(1) ? nil : $0.int64(1))
    }
    return Dictionary(times) { [$0, $1].compactMap { $0 }.max() }
  }

  /// How many rows about nodes no user's syncs have sent to a peer, or taken from it.
  func countUnsent(to peer: String, upTo limit: Int = -1) throws -> Int {
    let count = try connection.integer(
      """
      SELECT count(*) FROM (SELECT 1 FROM tree_entry
      WHERE key > ?3 + (SELECT max(sent) FROM tree_peer WHERE log = ?1 AND name = ?2) AND key <= ?4
        AND peer_tag NOT IN (SELECT peer_tag FROM tree_peer WHERE log = ?1 AND name = ?2)
        AND substr(node, 1, 1) <> ?5 LIMIT ?6)
      """, key, peer, firstKey, lastKey, [NodeKey.Kind.author.rawValue], limit)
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
      """
      INSERT INTO tree_peer (log, user, name, cursor, sent, peer_tag, sent_steps, synced_at)
      VALUES (?, ?, ?, ?4, ?5, ?6, ifnull(?7, 0), ?8)
      ON CONFLICT DO UPDATE SET cursor = ?4, sent = ?5, peer_tag = ?6, sent_steps = ifnull(?7, sent_steps), synced_at = ?8
      """, key, user, peer, progress.exchange.cursor, progress.exchange.sent, progress.peerTag,
      progress.exchange.sent == lastSequence() ? steps : nil, now)
    try save()
  }
}

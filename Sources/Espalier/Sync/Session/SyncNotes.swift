import EspalierSQLite

/// What a store notes about one user's syncs with one peer, beside their progress.
struct SyncNotes {
  /// How the last sync went.
  struct Outcome: Equatable, Sendable {
    /// Why it failed as a whole, if it did.
    var problem: String?
    /// Whether that was because the peer was out of reach.
    var isOffline: Bool = false
    /// The process that keeps the store in sync with the peer, or 0.
    var watcher: Int32 = 0
    /// The one tree that it does that for, or nil for all.
    var watchedTree: String?

  }

  /// A tree's refusal, with the peer's own words for it.
  struct Refusal: Hashable, Sendable {
    let reason: TreeRefusal
    var detail: String?
  }

  let connection: Connection
  let user: String
  let peer: String

  /// The peers that a user has tried to sync with, the latest first.
  static func lastSyncs(of user: String, on connection: Connection) throws -> [(
    peer: String, outcome: Outcome, triedAt: Int64, syncedAt: Int64?
  )] {
    guard try connection.hasThirdFormat() else { return [] }
    return try connection.all(
      """
      SELECT peer, problem, offline, watcher, tried_at, synced_at, watched_tree FROM last_sync WHERE user = ?
      ORDER BY tried_at DESC
      """, user
    ) { row in
      let outcome = Outcome(
        problem: row.optionalString(1), isOffline: row.bool(2),
        watcher: Int32(clamping: row.int64(3)), watchedTree: row.optionalString(6))
      return (row.string(0), outcome, row.int64(4), row.isNull(5) ? nil : row.int64(5))
    }
  }

  /// Notes an outcome. `syncedAt` is when all the user's trees were last in step, or nil to leave that.
  /// A single sync leaves the watcher of a running one.
  func save(_ outcome: Outcome, at now: Int64, syncedAt: Int64?, isWatcher: Bool) throws {
    try connection.execute(
      """
      INSERT INTO last_sync (user, peer, tried_at, synced_at, watcher, offline, problem, watched_tree)
      VALUES (?, ?, ?3, ?4, ?5, ?6, ?7, ?9)
      ON CONFLICT DO UPDATE SET tried_at = ?3, synced_at = ifnull(?4, synced_at), watcher = iif(?8, ?5, watcher),
        offline = ?6, problem = ?7, watched_tree = iif(?8, ?9, watched_tree)
      """, user, peer, now, syncedAt, Int64(outcome.watcher), outcome.isOffline, outcome.problem,
      isWatcher, outcome.watchedTree)
  }

  /// Notes that a sync of one tree has found it in step.
  func saveSync(of tree: String, at now: Int64) throws {
    try connection.execute(
      """
      UPDATE tree_peer SET synced_at = ?
      WHERE log IN (SELECT key FROM tree_log WHERE owner = '' AND name = ?) AND user = ? AND name = ?
      """, now, tree, user, peer)
  }

  func refusals() throws -> [ExactText: Refusal] {
    let rows = try connection.all(
      "SELECT tree, reason, detail FROM held_back WHERE user = ? AND peer = ? AND reason <> ''",
      user, peer
    ) { row in
      let reason = TreeRefusal(rawValue: row.string(1)) ?? .failed
      return (ExactText(row.string(0)), Refusal(reason: reason, detail: row.optionalString(2)))
    }
    return Dictionary(rows) { first, _ in first }
  }

  /// Replaces the refusals of all trees, or of one.
  func save(_ refusals: [ExactText: Refusal], only tree: String?) throws {
    try connection.execute(
      "DELETE FROM held_back WHERE user = ? AND peer = ? AND reason <> '' AND tree = ifnull(?, tree)",
      user, peer, tree)
    for (name, refusal) in refusals {
      try connection.execute(
        "INSERT INTO held_back (user, peer, tree, reason, detail) VALUES (?, ?, ?, ?, ?)", user,
        peer, name,
        refusal.reason.rawValue, refusal.detail)
    }
  }

  func listing() throws -> [ListedTree] {
    try connection.all(
      """
      SELECT tree, revision, instance, cursor, role, roles_revision, title, ended FROM listed_tree
      WHERE user = ? AND peer = ?
      """, user, peer
    ) { row in
      var entry = ListedTree(tree: row.string(0), revision: row.int64(1))
      entry.instance = row.optionalString(2)
      entry.cursor = row.optionalString(3)
      entry.role = row.optionalString(4).map(TreeRole.init)
      entry.rolesRevision = row.isNull(5) ? nil : row.int64(5)
      entry.title = row.optionalString(6)
      entry.ended = row.optionalString(7).flatMap(EndingCause.init)
      return entry
    }
  }

  func countUnjoined() throws -> Int {
    Int(
      try connection.integer(
        """
        SELECT count(*) FROM listed_tree WHERE user = ?1 AND peer = ?2 AND ended ISNULL
          AND NOT EXISTS (SELECT 1 FROM tree_log WHERE owner = '' AND name IN (tree, ?1 || '/' || tree) AND is_whole)
        """, user, peer))
  }

  /// Stores entries of the listing, and drops those that are nil.
  func save(listed entries: [(name: String, entry: ListedTree?)]) throws {
    for (name, entry) in entries {
      try connection.execute(
        "DELETE FROM listed_tree WHERE user = ? AND peer = ? AND tree = ?", user, peer, name)
      guard let entry else { continue }
      try connection.execute(
        """
        INSERT INTO listed_tree (user, peer, tree, revision, instance, cursor, role, roles_revision, title, ended)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """, user, peer, name, entry.revision, entry.instance, entry.cursor, entry.role?.rawValue,
        entry.rolesRevision, entry.title, entry.ended?.rawValue)
    }
  }
}

extension SyncScope {
  func notes(in transaction: Transaction) -> SyncNotes {
    SyncNotes(connection: transaction.connection, user: user, peer: peer)
  }
}

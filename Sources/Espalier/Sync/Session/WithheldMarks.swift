import EspalierSQLite

/// Keeps from a hub the marks of the trees that are on another, since their ids tell of the nodes.
struct WithheldMarks {
  let scope: SyncScope
  let connection: Connection

  /// Whether the user has marks in a tree that has no nodes here. They may be those of a tree on a hub.
  static func mayBeNeeded(by user: String, on connection: Connection) throws -> Bool {
    try connection.integer(
      """
      SELECT EXISTS (
        SELECT 1 FROM user CROSS JOIN profile ON profile.user = user.key
        CROSS JOIN node ON node.tree = profile.tree AND node.id = ''
        WHERE user.name = ? AND node.children = 0)
      """, user) == 1
  }

  /// The synced trees that are only on other hubs, and those that only others list and that this store lacks.
  func trees(besides listed: [ExactText: ListedTree]) throws -> Set<ExactText> {
    guard scope.tree == nil else { return [] }
    let synced = try connection.all(
      """
      SELECT name FROM tree_home AS home CROSS JOIN tree_log ON key = log
      WHERE peer <> ?2 AND is_whole AND EXISTS (SELECT 1 FROM tree_member WHERE log = home.log AND user = ?1)
        AND NOT EXISTS (SELECT 1 FROM tree_home WHERE log = home.log AND user = ?1 AND peer = ?2)
      """, scope.user, scope.peer
    ) { ExactText($0.string(0)) }
    let lacking = try connection.all(
      """
      SELECT tree.name FROM listed_tree CROSS JOIN tree ON tree.name = listed_tree.tree
      CROSS JOIN node ON node.tree = tree.key AND node.id = ''
      WHERE user = ?1 AND peer <> ?2 AND children = 0
        AND NOT EXISTS (SELECT 1 FROM tree_log WHERE owner = '' AND tree_log.name = tree.name AND is_whole)
      """, scope.user, scope.peer
    ) { ExactText($0.string(0)) }
    return Set(synced + lacking.filter { listed[$0] == nil })
  }

  /// The trees in the sync's scope whose marks earlier syncs have passed over.
  func stored() throws -> Set<ExactText> {
    Set(
      try connection.all(
        "SELECT tree FROM held_back WHERE user = ? AND peer = ? AND reason = '' AND tree = ifnull(?, tree)",
        scope.user, scope.peer, scope.tree
      ) { ExactText($0.string(0)) })
  }

  /// Stores which trees are passed over from now on. If one no longer is, all marks are exchanged again.
  func save(_ trees: Set<ExactText>) throws {
    let before = try stored()
    for tree in trees.subtracting(before) {
      try connection.execute(
        "INSERT INTO held_back (user, peer, tree, reason) VALUES (?, ?, ?, '')", scope.user,
        scope.peer, tree)
    }
    for tree in before.subtracting(trees) {
      try connection.execute(
        "DELETE FROM held_back WHERE user = ? AND peer = ? AND reason = '' AND tree = ?",
        scope.user, scope.peer, tree)
    }
    guard !before.isSubset(of: trees) else { return }
    try PeerRepository(connection: connection, user: connection.profiles.userKey(named: scope.user))
      .startOver(with: scope.peer)
  }
}

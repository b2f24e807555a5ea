/// A tree, as one user works with it. It has every call that depends on who is asking.
public struct UserTree: Sendable {
  /// The nodes, which are the same for everyone: their queries, loads and feed, and this store's copy of them.
  public let nodes: Tree
  /// The user's name.
  public let user: String

  var database: Database { nodes.database }

  /// The user's flags by id, for an app that keeps the nodes itself.
  public var state: TreeState { TreeState(owner: self) }

  /// The node with this id, if there is one. For any other question, ask ``nodes``.
  ///
  /// - Complexity: O(depth) reads.
  public func node(_ id: NodeID) throws -> Node? {
    try nodes.node(id)
  }

  /// Opens the user's outline of the tree, which gives its visible rows.
  ///
  /// ```swift
  /// let outline = try tree.outline()
  /// ```
  ///
  /// - Parameters:
  ///   - root: A node whose children are shown as level 1, in place of the top nodes.
  ///   - view: The name of one of the user's views to show. See ``defineView(_:as:progress:)``.
  /// - Complexity: O(depth of `root`) reads.
  public func outline(root: NodeID? = nil, view: String? = nil) throws -> Outline {
    try Outline(self, root: root, view: view)
  }

  /// Reads a range of an outline's rows, for a caller that has no further use for the outline.
  package func forEachRow(
    in range: Range<Int>, root: NodeID?, view: String?, _ body: (Row) throws -> Void
  ) throws {
    try database.translatingErrors {
      try Snapshot(scope: scope(root: root, view: view), database: database).forEachRow(
        in: range, body)
    }
  }

  /// The selection as steps to replay in order, for a server that has the whole tree.
  ///
  /// - Complexity: O(marks × depth)
  public func selectionRules() throws -> [SelectionRule] {
    var rules: [SelectionRule] = []
    try forEachSelectionRule { rules.append($0) }
    return rules
  }

  /// Passes the same rules as ``selectionRules()`` to `body`, without holding them.
  ///
  /// - Complexity: As ``selectionRules()``.
  package func forEachSelectionRule(_ body: (SelectionRule) throws -> Void) throws {
    try database.read { transaction in
      guard let profile = try transaction.profiles.find(user: user, treeNamed: nodes.name) else {
        return
      }
      try RuleReader(connection: transaction.connection, profile: profile).forEach(body)
    }
  }

  /// The user's settings for this tree.
  public func settings() throws -> OutlineSettings {
    try database.read {
      try $0.profiles.find(user: user, treeNamed: nodes.name).map($0.profiles.settings(of:))
        ?? OutlineSettings()
    }
  }

  /// Changes and stores the user's settings. Open outlines take them in at their next refresh.
  public func updateSettings(_ update: (inout OutlineSettings) -> Void) throws {
    try writeProfile { _ = try $0.profiles.updateSettings(of: $1, update) }
  }

  /// Which of the user's flags in this tree this store sends and takes in a sync.
  public func syncedFlags() throws -> SyncedFlags {
    try database.read {
      try $0.profiles.find(user: user, treeNamed: nodes.name).map($0.profiles.syncedFlags(of:))
        ?? .all
    }
  }

  /// Chooses which flags sync. When one is let in again, the next sync with each peer is a full
  /// exchange, in which both sides catch up.
  public func setSyncedFlags(_ flags: SyncedFlags) throws {
    try writeProfile { try $0.setSyncedFlags(flags, of: $1) }
  }

  /// The node that the user was last at, if one was stored. It may have gone since.
  public func bookmark() throws -> NodeID? {
    try nodes.query(about: []) {
      try $0.connection.profiles.bookmark(user: user, tree: $0.tree.key)
    } ?? nil
  }

  /// Stores where the user is in the tree. It stays on this device.
  public func setBookmark(_ id: NodeID?) throws {
    try Limits.check("the id", bytes: id?.text.utf8.count ?? 0, limit: Limits.idBytes)
    try writeProfile { try $0.profiles.setBookmark(id, of: $1) }
  }

  /// Runs a write off the caller's thread, and waits out other writers and suspensions however long they take.
  package func whenWritable<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value)
    async throws -> Value
  {
    while true {
      do { return try await database.offloadOnceResumed(patiently: true, work) } catch let
        error
        as EspalierError where error.code == .busy
      {
        try await Task.sleep(for: .milliseconds(50))
      }
    }
  }

  package func waitWhileSuspended() async throws {
    try await database.gate.waitWhileSuspended()
  }

  func checkNames() throws {
    try Limits.checkNames(tree: nodes.name, user: user)
  }

  func scope(root: NodeID?, view: String?) -> OutlineScope {
    OutlineScope(tree: nodes.name, user: user, root: root, view: view)
  }

  /// Runs a write with the user's profile, which is made if need be.
  func writeProfile(_ body: (Transaction, Profile) throws -> Void) throws {
    try database.write { transaction in
      let tree = try transaction.trees.findOrCreate(nodes.name)
      try body(transaction, transaction.profiles.findOrCreate(user: user, tree: tree.key))
    }
  }
}

/// A tree, as one user works with it. It has every call of ``Tree`` that depends on who is asking.
public struct UserTree: Sendable {
  /// The tree itself, for queries, loads and the feed of changes, which are the same for everyone.
  public let nodes: Tree
  /// The user's name.
  public let user: String

  /// A user's handle on a tree. Handles on one ``Tree`` value share its loads.
  ///
  /// - Complexity: O(1)
  public init(_ tree: Tree, user: String) {
    nodes = tree
    self.user = user
  }

  /// The user's flags by id, for an app that keeps the nodes itself.
  ///
  /// - Complexity: O(1)
  public var state: TreeState { TreeState(owner: self) }

  /// The user's visible rows.
  ///
  /// - Parameter root: A node whose children are shown as level 1, in place of the top nodes.
  /// - Complexity: O(depth of `root`) reads.
  public func outline(root: NodeID? = nil) throws -> Outline {
    try nodes.outline(user: user, root: root)
  }

  /// Stores a source's nodes. Its flags become this user's defaults, whoever `options` names.
  ///
  /// - Complexity: As ``Tree/import(_:options:progress:)``.
  @discardableResult
  public func `import`(
    _ source: TreeSource, options: ImportOptions = ImportOptions(),
    progress: (Double) throws -> Void = { _ in }
  ) throws -> ImportSummary {
    var options = options
    options.user = user
    return try nodes.import(source, options: options, progress: progress)
  }

  /// Changes the tree in one durable transaction. See ``Tree/edit(user:_:)``.
  ///
  /// - Complexity: That of the edits.
  @discardableResult
  public func edit<Value>(_ edits: (inout TreeEditor) throws -> Value) throws -> Value {
    try nodes.edit(user: user, edits)
  }

  /// Changes the tree as ``edit(_:)`` does, and also returns the value that undoes that.
  ///
  /// - Complexity: That of the edits, plus the size of the subtrees that they remove.
  public func undoableEdit<Value>(_ edits: (inout TreeEditor) throws -> Value) throws -> (
    value: Value, undo: TreeUndo
  ) {
    try nodes.edit(user: user, recordsUndo: true, edits)
  }

  /// Reverses an edit, with a new one. It is refused whole if later changes have left it no sense.
  ///
  /// - Returns: The value that redoes the edit, through this same call.
  /// - Complexity: That of the edits that it makes.
  @discardableResult
  public func undo(_ undo: TreeUndo) throws -> TreeUndo {
    try undoableEdit { try $0.undo(undo) }.undo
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
  public func forEachSelectionRule(_ body: (SelectionRule) throws -> Void) throws {
    try nodes.database.read { connection in
      guard let profile = try connection.profiles.find(user: user, treeNamed: nodes.name) else {
        return
      }
      try RuleReader(connection: connection, profile: profile).forEach(body)
    }
  }

  /// The user's settings for this tree.
  ///
  /// - Complexity: O(1) reads.
  public func settings() throws -> OutlineSettings {
    try nodes.database.read {
      try $0.profiles.find(user: user, treeNamed: nodes.name).map($0.profiles.settings(of:))
        ?? OutlineSettings()
    }
  }

  /// Changes and stores the user's settings. Open outlines take them in at their next refresh.
  ///
  /// - Complexity: O(1) reads and writes.
  public func updateSettings(_ update: (inout OutlineSettings) -> Void) throws {
    _ = try nodes.writeProfile(of: user) { try $0.updateSettings(of: $1, update) }
  }

  /// Which of the user's flags in this tree this store sends and takes in a sync.
  ///
  /// - Complexity: O(1) reads.
  public func syncedFlags() throws -> SyncedFlags {
    try nodes.database.read {
      try $0.profiles.find(user: user, treeNamed: nodes.name).map($0.profiles.syncedFlags(of:))
        ?? .all
    }
  }

  /// Chooses which flags sync. When one is let in again, the next sync with each peer is a full
  /// exchange, in which both sides catch up.
  ///
  /// - Complexity: O(1) reads and writes.
  public func setSyncedFlags(_ flags: SyncedFlags) throws {
    try nodes.writeProfile(of: user) { try $0.setSyncedFlags(flags, of: $1, in: nodes.database) }
  }

  /// The node that the user was last at, if one was stored. It may have gone since.
  ///
  /// - Complexity: O(1) reads.
  public func bookmark() throws -> NodeID? {
    try nodes.bookmark(user: user)
  }

  /// Stores where the user is in the tree. It stays on this device.
  ///
  /// - Complexity: O(1) reads and writes.
  public func setBookmark(_ id: NodeID?) throws {
    try nodes.setBookmark(id, user: user)
  }

  /// Runs a write off the caller's thread, and waits out other writers and suspensions however long they take.
  package func whenWritable<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value)
    async throws -> Value
  {
    while true {
      do { return try await nodes.database.offloadOnceResumed(patiently: true, work) } catch let
        error
        as EspalierError where error.code == .busy
      {
        try await Task.sleep(for: .milliseconds(50))
      }
    }
  }

  package func waitWhileSuspended() async throws {
    try await nodes.database.gate.waitWhileSuspended()
  }
}

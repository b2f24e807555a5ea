/// One user's visible rows of one tree: the top nodes in order, each open branch followed by its children.
///
/// An outline is a table view's data source. Its rows change only inside one of its actions or
/// ``refresh()``, each of which returns ``RowChanges``, so a commit elsewhere never changes
/// ``count`` under a table. An action is stored before it returns.
///
/// Like the table that it feeds, an outline belongs to one thread or actor at a time. In the
/// complexities, *d* is the depth of the nodes concerned and *s* the length of their sibling lists.
public final class Outline {
  /// A hook that is called with a branch that is about to open because it was expanded, toggled or tapped, or
  /// because a node under it is being revealed. Actions on the whole outline don't call it.
  public var willExpand: ((NodeID) -> Void)?

  /// A hook that is called with a branch that is about to close because it was collapsed, toggled or tapped, or
  /// because an accordion is opening another. Actions on the whole outline don't call it.
  public var willCollapse: ((NodeID) -> Void)?

  /// The tree that it shows, for its own user.
  public let tree: UserTree

  /// The node whose children are its level 1, or nil if those are the top nodes.
  public let root: NodeID?

  /// The name of the view that it shows, or nil if it shows the whole tree in its stored order.
  public let view: String?

  let session: OutlineSession
  /// How many times it has returned row changes.
  private(set) var changeCount: Int = 0
  private var callsInProgress: Int = 0

  init(_ tree: UserTree, root: NodeID?, view: String?) throws {
    try tree.checkNames()
    self.tree = tree
    self.root = root
    self.view = view
    let database = tree.database
    session = try database.translatingErrors {
      try OutlineSession(
        scope: tree.scope(root: root, view: view), database: database, loader: tree.nodes.loader)
    }
    database.watcher.watch(session)
  }

  /// The number of visible rows.
  ///
  /// - Complexity: O(1)
  public var count: Int { session.lock.withLock { session.count } }

  /// The user's settings for this tree.
  public var settings: OutlineSettings {
    session.lock.withLock { session.version.settings }
  }

  /// The row at an index.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if there is no such row.
  /// - Complexity: O(*d* log *s*)
  public func row(at index: Int) throws -> Row {
    guard let row = try rows(in: index...index).first else { throw EspalierError.noRow(index) }
    return row
  }

  /// The rows in a range. The part of it that is outside the outline is left out.
  ///
  /// ```swift
  /// let names = try outline.rows(in: 0..<50).map(\.name)
  /// ```
  ///
  /// Reading the row after which an open lazy node's next children belong starts their load.
  ///
  /// - Complexity: O(*d* log *s*) to find the first row, then O(1) reads for each.
  public func rows(in range: some RangeExpression<Int>) throws -> [Row] {
    var rows: [Row] = []
    try forEachRow(in: range) { rows.append($0) }
    return rows
  }

  /// Passes the rows in a range to `body` one by one, in constant memory.
  ///
  /// `body` may read the outline, but not change or refresh it.
  ///
  /// - Complexity: As ``rows(in:)``.
  public func forEachRow(in range: some RangeExpression<Int>, _ body: (Row) throws -> Void) throws {
    try reading { try session.forEachRow(in: range, of: $0, body) }
  }

  /// A node's row number, or nil if it is hidden by a closed branch or by the max level.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the node is not in this outline at all.
  /// - Complexity: O(*d* log *s*)
  public func index(of id: NodeID) throws -> Int? {
    try reading { snapshot in
      let open = snapshot.keptReader(.open)
      let key = try snapshot.state(of: id, in: open).node.key
      return try snapshot.locator(open)?.index(of: key)
    }
  }

  /// Takes in edits, loaded children, and what other outlines and processes have committed.
  ///
  /// ```swift
  /// try tree.edit { try $0.add("Medlar", id: "medlar", at: .under("pome")) }
  /// let more = try outline.refresh()  // inserted: [4..<5]
  /// ```
  ///
  /// - Complexity: O(*d* log *s*) for each change. Past about 1,000 of them it replaces every row
  ///   instead, in O(1).
  @discardableResult
  public func refresh() throws -> RowChanges {
    try changing { try $0.refresh() }
  }

  /// A stream that gives a value whenever ``refresh()`` has something to take in, and ends with
  /// the outline. Signals that come before the last was taken are merged.
  ///
  /// Commits through the same ``Store`` are signalled at once, and others within about 50 ms.
  public func refreshSignals() -> AsyncStream<Void> {
    defer { session.database.watcher.poke() }
    return session.signals.stream()
  }

  /// Changes and stores the user's settings for this tree.
  ///
  /// - Complexity: O(1). With a max level, each opening or closing also costs O(open branches that reach past it).
  @discardableResult
  public func updateSettings(_ update: (inout OutlineSettings) -> Void) throws -> RowChanges {
    try changing { try $0.updateSettings(update) }
  }

  func reading<Value>(_ body: (Snapshot) throws -> Value) throws -> Value {
    callsInProgress += 1
    defer { callsInProgress -= 1 }
    return try withSession { try body($0.current()) }
  }

  func perform(
    _ flag: Flag, thenLocating locate: OutlineSession.Locate = { _, _ in },
    plan: OutlineSession.Plan
  ) throws -> RowChanges { try changing { try $0.perform(flag, thenLocating: locate, plan: plan) } }

  func withSession<Value>(_ body: (OutlineSession) throws -> Value) throws -> Value {
    try session.database.gate.requireOpen()
    return try session.lock.withLock {
      try session.database.translatingErrors { try body(session) }
    }
  }

  func changing(_ body: (OutlineSession) throws -> RowChanges) throws -> RowChanges {
    guard callsInProgress == 0 else {
      throw EspalierError(.notAllowed, "an outline cannot change while it is being read or changed")
    }
    callsInProgress += 1
    defer { callsInProgress -= 1 }
    let changes = try withSession(body)
    changeCount += 1
    return changes
  }
}

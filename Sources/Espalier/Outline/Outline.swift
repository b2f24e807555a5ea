/// One user's view of one tree: the top nodes in order, each open branch followed by its children.
///
/// An outline is a table view's data source. Its rows change only inside one of its actions or
/// ``refresh()``, each of which returns ``RowChanges``, so a commit elsewhere never changes
/// ``count`` under a table. An action is stored before it returns.
///
/// In the complexities, *d* is the depth of the nodes concerned and *s* the length of their
/// sibling lists.
public final class Outline: @unchecked Sendable {
  private let database: Database
  private let lock: RecursiveLock = RecursiveLock()
  private let session: OutlineSession
  private var streamsInProgress: Int = 0

  init(scope: OutlineScope, database: Database) throws {
    try Limits.checkIdentifier("the tree's name", bytes: scope.tree.utf8.count)
    try Limits.checkIdentifier("the user's name", bytes: scope.user.utf8.count)
    self.database = database
    session = try database.translatingErrors {
      try OutlineSession(scope: scope, database: database)
    }
  }

  /// The number of visible rows.
  ///
  /// - Complexity: O(1)
  public var count: Int { lock.withLock { session.count } }

  /// The rows in a range. The part of it that is outside the outline is left out.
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
  public func forEachRow(
    in range: some RangeExpression<Int>, _ body: (Row) throws -> Void
  ) throws {
    try reading { snapshot in
      guard let locator: RowLocator = try snapshot.locator() else { return }
      streamsInProgress += 1
      defer { streamsInProgress -= 1 }
      var reader: RowReader = RowReader(locator: locator, selection: snapshot.reader(.selected))
      try reader.read(range.clamped(toCount: locator.count), body: body)
    }
  }

  /// A node's row number, or nil if it is under a closed branch.
  ///
  /// - Throws: ``EspalierError/Code/nodeNotFound`` if the node is not in this outline at all.
  /// - Complexity: O(*d* log *s*)
  public func index(of id: NodeID) throws -> Int? {
    try reading { snapshot in
      let open: FlagReader = snapshot.reader(.open)
      let key: Int64 = try snapshot.state(of: id, in: open).node.key
      return try RowLocator(open: open, root: snapshot.requireRoot()).index(of: key)
    }
  }

  /// Takes in what other outlines, connections and processes have committed.
  ///
  /// - Complexity: O(*d* log *s*) for each change, and never more than for 1,000 of them.
  @discardableResult
  public func refresh() throws -> RowChanges {
    try changing { try $0.refresh() }
  }

  func reading<Value>(_ body: (Snapshot) throws -> Value) throws -> Value {
    try lock.withLock { try database.translatingErrors { try body(session.snapshot) } }
  }

  func changing<Value>(_ body: (OutlineSession) throws -> Value) throws -> Value {
    try lock.withLock {
      guard streamsInProgress == 0 else {
        throw EspalierError(.notAllowed, "an outline cannot change inside its own forEachRow")
      }
      return try database.translatingErrors { try body(session) }
    }
  }
}

extension RangeExpression<Int> {
  /// `relative(to:)` would trap on `10...` in a shorter list, and overflow on `...Int.max`.
  func clamped(toCount count: Int) -> Range<Int> {
    let all: Range<Int> = 0..<count
    guard contains(.max) else { return relative(to: Int.min..<Int.max).clamped(to: all) }
    var low: Int = 0
    var high: Int = count
    while low < high {
      let middle: Int = (low + high) / 2
      if contains(middle) { high = middle } else { low = middle + 1 }
    }
    return low..<count
  }
}

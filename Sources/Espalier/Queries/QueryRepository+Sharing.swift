import EspalierSQLite

extension QueryRepository {
  /// Reading that a second thread may do. Its second argument tells when the result is no longer wanted.
  typealias Errand<Value> = (QueryRepository, _ isUnwanted: @escaping () -> Bool) throws -> Value

  /// Whether so many rows are worth a second thread.
  func isWorthSharing(rows: Int) -> Bool {
    lender.map { rows >= $0.options.tuning.sharedRows } ?? false
  }

  /// Runs an errand on a second connection while `own` runs here. Returns its result, or nil if `own` has
  /// returned false.
  ///
  /// The two connections can't share a snapshot. So the second works only if it finds the tree at the same
  /// revision, and otherwise the errand is run here, afterwards.
  func run<Value>(_ errand: @escaping Errand<Value>, while own: () throws -> Bool) throws -> Value?
  {
    let revision = try connection.journal.revision(tree: tree.key)
    let isUnwanted = Locked(false)
    var result: Value?
    let goesOn = try inBackground { [lender, tree, treeName] in
      // After a failure the errand is run here too, which reports whatever lasts.
      result = try? lender?.read { transaction -> Value? in
        guard
          let twin = try QueryRepository(connection: transaction.connection, treeName: treeName),
          twin.tree == tree, try transaction.journal.revision(tree: tree.key) == revision
        else { return nil }
        return try errand(twin) { isUnwanted.withLock { $0 } }
      }
    } while: {
      var goesOn = false
      defer { isUnwanted.withLock { $0 = !goesOn } }
      goesOn = try own()
      return goesOn
    }
    guard goesOn else { return nil }
    return try result ?? errand(self) { Task.isCancelled }
  }

  /// The columns of text that a scan can test, by their places in `columns`.
  enum TextColumn: Int32 {
    case id = 2
    case name = 3
  }

  /// Scans the nodes whose id or name passes a test, as they are stored. Of a large table, a second thread scans the
  /// later half.
  ///
  /// - Parameters:
  ///   - makeTest: Makes a test for one thread.
  ///   - keep: Takes what is needed of a node of the later half.
  ///   - body: Is given the nodes of the earlier half, for as long as it returns true.
  /// - Returns: What was kept, or nothing if `body` has ended the scan.
  func scanInHalves<Kept>(
    testing column: TextColumn, with makeTest: @escaping () -> (Bytes) -> Bool,
    keeping keep: @escaping (Visit) -> Kept, while body: (Visit) throws -> Bool
  ) throws -> [Kept] {
    func scanHere(_ keys: ClosedRange<Int64>) throws -> Bool {
      var goesOn = true
      let isCancelled = { Task.isCancelled }
      try scan(keys, testing: column, with: makeTest(), until: isCancelled) {
        goesOn = try !Task.isCancelled && body($0)
        return goesOn
      }
      return goesOn && !Task.isCancelled
    }
    let last = try nodes.lastKey()
    var later: [Kept]?
    if isWorthSharing(rows: Int(clamping: last)) {
      later = try run { queries, isUnwanted in
        var kept: [Kept] = []
        try queries.scan(
          last / 2 + 1 ... .max, testing: column, with: makeTest(), until: isUnwanted
        ) {
          try kept.requireRoomToAppend()
          kept.append(keep($0))
          return kept.count & 0xFFF != 0 || !isUnwanted()
        }
        return kept
      } while: {
        try scanHere(.min...last / 2)
      }
    } else {
      _ = try scanHere(.min ... .max)
    }
    try Task.checkCancellation()
    return later ?? []
  }

  private func scan(
    _ keys: ClosedRange<Int64>, testing column: TextColumn, with test: @escaping (Bytes) -> Bool,
    until isUnwanted: @escaping () -> Bool, while body: (Visit) throws -> Bool
  ) throws {
    let name: SQL = column == .id ? "id" : "name"
    try connection.scan(
      """
      SELECT \(Self.columns) FROM node
      WHERE key BETWEEN ? AND ? AND satisfies(?, \(name)) AND +tree = ? AND +parent NOTNULL
      """, keys.lowerBound, keys.upperBound, TextPredicate(until: isUnwanted, test),
      tree.key
    ) { row in
      // A row that fails the test has come only because the scan is no longer wanted.
      try test(row.bytes(column.rawValue)) && body(Visit(statement: row, depth: 0))
    }
  }
}

import EspalierSQLite

extension QueryRepository {
  /// Wraps a test so that texts pass once its task is cancelled, which gets a scan back to its caller.
  static func cancellable(_ test: @escaping (Bytes) -> Bool) -> TextPredicate {
    TextPredicate(until: { Task.isCancelled }, test)
  }

  /// Visits the nodes with any of some names. Those with one name come as they are stored.
  func forEachRow(named names: Set<ExactText>, _ body: (Row) throws -> Void) throws {
    guard !connection.nameIndex.exists else {
      for name in names {
        try connection.each(
          "SELECT \(Self.columns) FROM node WHERE name = ? AND +tree = ? AND +parent NOTNULL ORDER BY key",
          name, tree.key
        ) { try body(Row($0)) }
      }
      return
    }
    var isLength = [Bool](repeating: false, count: 256)
    for name in names { isLength[name.text.utf8.count % 256] = true }
    try forEachRow(body) { [isLength] in
      isLength[$0.count % 256] && names.contains(ExactText($0.text))
    }
  }

  /// Visits the nodes with any of some names, in whatever Unicode form. It is always a scan.
  func forEachRow(namedInAnyForm names: Set<String>, _ body: (Row) throws -> Void) throws {
    let hasASCIIName = names.contains { $0.withBytes(\.isASCII) }
    try forEachRow(body) { (hasASCIIName || !$0.isASCII) && names.contains($0.text) }
  }

  /// Visits the key and the data of each node that has an alias which passes a test, in no order.
  func forEachNode(withAlias test: @escaping (Bytes) -> Bool, _ body: (Int64, Bytes) throws -> Void)
    throws
  {
    try connection.each(
      "SELECT key, data FROM node WHERE tree = ? AND \(Aliases.condition) AND satisfies(?, data)",
      tree.key, Self.cancellable { Aliases.contains(in: $0, where: test) }
    ) { row in
      try Task.checkCancellation()
      try body(row.int64(0), row.bytes(1))
    }
  }

  /// Visits the nodes whose name or an alias matches, as they are stored, for as long as `body` returns true.
  /// It throws soon after its task is cancelled.
  func scan(matching matcher: NameMatcher, inData: Bool = false, while body: (Row) throws -> Bool)
    throws
  {
    if inData {
      return try scan(
        where: "(satisfies(?2, name) OR satisfies(?3, data))", Self.cancellable(matcher.matches),
        TextPredicate(matcher.matchesValue), while: body)
    }
    // The nodes that match by an alias, the next one last.
    var others: [Int64] = []
    try forEachNode(withAlias: matcher.matches) { key, _ in others.append(key) }
    others.sort(by: >)
    var goesOn = true
    func visitOthers(before end: Int64) throws {
      while goesOn, let key = others.last, key <= end {
        others.removeLast()
        if key < end { goesOn = try body(row(key: key)) }
      }
    }
    try scan(namesMatching: matcher) { row in
      try visitOthers(before: row.key)
      goesOn = try goesOn && body(row)
      return goesOn
    }
    try visitOthers(before: .max)
  }

  /// Visits the nodes that meet a condition, whose parameters count from 2, while `body` returns true.
  func scan(
    where condition: SQL, _ first: TextPredicate, _ second: TextPredicate? = nil,
    while body: (Row) throws -> Bool
  ) throws {
    // The plus keeps SQLite from visiting the whole table in the order of an index. The last column gives the
    // second predicate a parameter, even where the condition has no use for it.
    try connection.scan(
      "SELECT \(Self.columns), ?3 ISNULL FROM node WHERE \(condition) AND tree = ?1 AND +parent NOTNULL",
      tree.key, first, second
    ) { row in
      try Task.checkCancellation()
      return try body(Row(row))
    }
  }

  private func forEachRow(_ body: (Row) throws -> Void, whereName test: @escaping (Bytes) -> Bool)
    throws
  {
    let makeTest = { test }
    try scan(namesPassing: makeTest) { row in
      try body(row)
      return true
    }
  }

  /// Visits the nodes whose names pass a test, of which `makeTest` makes one for each thread.
  private func scan(
    namesPassing makeTest: @escaping () -> (Bytes) -> Bool, while body: (Row) throws -> Bool
  ) throws {
    var later = try scanInHalves(testing: .name, with: makeTest, keeping: \.key) {
      try body($0.row())
    }[...]
    while !later.isEmpty {
      try Task.checkCancellation()
      let rows = try firstRows(of: later.prefix(BatchStatement.size))
      guard try rows.allSatisfy(body) else { return }
      later = later.dropFirst(rows.count)
    }
  }

  private func scan(namesMatching matcher: NameMatcher, while body: (Row) throws -> Bool) throws {
    guard let trigrams = try connection.nameIndex.query(for: matcher, tree: tree.key) else {
      return try scan(namesPassing: { matcher.makeTest() }, while: body)
    }
    try connection.scan(
      """
      SELECT \(Self.columns) FROM (
        SELECT rowid AS key FROM name_trigram WHERE name_trigram MATCH ?3
        UNION SELECT key FROM stale_name ORDER BY 1 LIMIT -1) AS candidate
      CROSS JOIN node USING (key) WHERE satisfies(?2, name) AND +tree = ?1
      """, tree.key, Self.cancellable(matcher.matches), trigrams
    ) { row in
      try Task.checkCancellation()
      return try body(Row(row))
    }
  }
}

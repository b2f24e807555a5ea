import EspalierSQLite

extension QueryRepository {
  static func hasData(_ data: Bytes) -> Bool { !data.isEmpty }

  /// Refuses a key that no node's data has, and names the keys that there are.
  static func requireKey(_ key: String, in queries: QueryRepository?) throws {
    guard try queries?.hasNode(key: key, where: { _ in true }) != true else { return }
    var keys: [ExactText] = []
    var rows = 0
    try queries?.scan(data: hasData) { row in
      for member in row.data?.withBytes({ CompactJSON($0).members }) ?? []
      where !keys.contains(member.key) && keys.count < 20 {
        keys.append(member.key)
      }
      rows += 1
      return rows < 10_000
    }
    let others = keys.filter { $0 != ExactText(key) }.map { quoted($0) }.joined(separator: ", ")
    throw EspalierError(
      .invalidInput,
      "no node has a value for the key \(quoted(key)) in its data; "
        + (others.isEmpty ? "the tree has no other data" : "the keys include \(others)"))
  }

  /// Refuses a number such as `5.500`, unless another value of the key shows that its points are decimal.
  func requireDecimalPoints(inValuesOf key: String, doubting text: String) throws {
    guard try !hasNode(key: key, where: { DecimalText($0, mark: nil)?.point == .decimal }) else {
      return
    }
    throw EspalierError.pointMayPartThousands(text, among: "the values of \(quoted(key))")
  }

  /// Whether any node has a value for the key that passes a test.
  func hasNode(key: String, where test: @escaping (CompactJSON.Value) -> Bool) throws -> Bool {
    var isFound = false
    func passes(_ data: Bytes) -> Bool {
      key.withBytes { CompactJSON(data).withMember(of: $0, test) } ?? false
    }
    try scan(data: passes) { _ in
      isFound = true
      return false
    }
    return isFound
  }

  /// Visits the tree's nodes whose data passes a test, for as long as `body` returns true.
  func scan(data test: @escaping (Bytes) -> Bool, while body: (Row) throws -> Bool) throws {
    try scan(where: "satisfies(?2, data)", Self.cancellable(test), while: body)
  }

  /// Visits the tree's nodes whose data passes a test, with only what it takes to place them.
  func forEachPlace(
    data test: @escaping (Bytes) -> Bool,
    _ body: (Place, _ isLeaf: Bool, _ data: Bytes) throws -> Void
  ) throws {
    try connection.each(
      "SELECT key, parent, position, NOT (children OR lazy), data FROM node WHERE tree = ? AND satisfies(?, data)",
      tree.key, Self.cancellable(test)
    ) { row in
      try Task.checkCancellation()
      try body(Place(row), row.bool(3), row.bytes(4))
    }
  }

  func count(data test: @escaping (Bytes) -> Bool, leavesOnly: Bool) throws -> Int {
    Int(
      try connection.integer(
        "SELECT count(*) FROM node WHERE tree = ? AND iif(? AND (children OR lazy), 0, satisfies(?, data))",
        tree.key, leavesOnly, TextPredicate(test)))
  }
}

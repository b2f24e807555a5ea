/// What a view of a tree shows: which nodes, in which order, and with which sums.
///
/// ```swift
/// var unread = ViewDefinition(where: [DataCondition("unread", .greater, "0")], sums: ["unread"])
/// unread.sort = .name
/// ```
///
/// A view may name keys that no node has yet, and no value in the data makes it fail. Unlike a query, it takes
/// `1,200` as text and `5.500` as five and a half, unless it has a ``decimalMark``.
public struct ViewDefinition: Hashable, Sendable {
  /// What each list of siblings is sorted by. Those that compare equal keep their stored order.
  public struct Sort: Hashable, Sendable, CustomStringConvertible {
    enum Field: Hashable {
      case name
      case data(ExactText)
      case sum(ExactText)
    }

    let field: Field

    /// The nodes' names, as ``SortKey/name`` orders them.
    public static let name: Sort = Sort(field: .name)

    /// The values of a member of the nodes' data. Numbers come before other text, and nodes without the member
    /// come last in either direction.
    public static func data(_ key: String) -> Sort { Sort(field: .data(ExactText(key))) }

    /// The nodes' sums of a key, which the view then has whether ``ViewDefinition/sums`` lists it or not.
    public static func sum(_ key: String) -> Sort { Sort(field: .sum(ExactText(key))) }

    /// The sort as `name`, `data.KEY` or `sum.KEY`.
    public var description: String {
      switch field {
      case .name: "name"
      case .data(let key): "data.\(key.text)"
      case .sum(let key): "sum.\(key.text)"
      }
    }
  }

  /// Tests that a node must all pass. The view keeps such nodes, and their ancestors. With no tests, it keeps all.
  public var conditions: [DataCondition]
  /// Tests of which any one leaves a node out, with its subtree. They come before ``conditions``.
  public var hiding: [DataCondition]
  /// The keys of the data to add up, over the nodes in the view. What is no number counts as none. See ``Row/sums``.
  public var sums: [String]
  /// The order of siblings, or nil for the stored one.
  public var sort: Sort?
  /// Whether the ``sort`` puts the greatest first.
  public var isDescending: Bool
  /// How the numbers in the data are written, or nil if they are plain. A test may have a mark of its own.
  public var decimalMark: DecimalMark?

  /// A definition with these parts.
  public init(
    where conditions: [DataCondition] = [], hiding: [DataCondition] = [], sums: [String] = [],
    sort: Sort? = nil, descending: Bool = false, decimalMark: DecimalMark? = nil
  ) {
    self.conditions = conditions
    self.hiding = hiding
    self.sums = sums
    self.sort = sort
    isDescending = descending
    self.decimalMark = decimalMark
  }

  /// The keys that its rows have sums for, each once.
  var summedKeys: [String] {
    var keys = sums
    if case .sum(let key) = sort?.field { keys.append(key.text) }
    var seen: Set<ExactText> = []
    return keys.filter { seen.insert(ExactText($0)).inserted }
  }

  /// Every key of the data that it reads.
  package var keys: [String] {
    var keys = (conditions + hiding).map(\.key) + summedKeys
    if case .data(let key) = sort?.field { keys.append(key.text) }
    return keys
  }

  /// Whether the other is the same, byte for byte.
  func isExactly(_ other: ViewDefinition) -> Bool {
    self == other && texts.elementsEqual(other.texts) { $0.isExactly($1) }
  }

  /// Refuses what is malformed, or past a limit.
  func check() throws {
    let tests = conditions + hiding
    for (count, limit, what) in [
      (tests.count, Limits.viewTests, "tests"), (summedKeys.count, Limits.viewSums, "sums"),
    ] where count > limit {
      throw EspalierError(.limitExceeded, "the view has \(count) \(what); the limit is \(limit)")
    }
    for key in keys { try Limits.checkIdentifier("a key of the view", bytes: key.utf8.count) }
    for condition in tests {
      try Limits.check(
        "the value of a test", bytes: condition.value.utf8.count, limit: Limits.nameBytes)
      try test(condition).refuseIfMalformed()
    }
  }

  /// Prepares one of its conditions.
  func test(_ condition: DataCondition) -> DataTest {
    var condition = condition
    condition.decimalMark = condition.decimalMark ?? decimalMark
    return DataTest(condition)
  }

  private var texts: [String] { (conditions + hiding).flatMap { [$0.key, $0.value] } + sums }
}

extension ViewDefinition.Sort {
  /// Reads a sort from its ``description``. Nil for any other text.
  public init?(parsing text: String) {
    let parts = text.utf8.split(
      separator: UInt8(ascii: "."), maxSplits: 1, omittingEmptySubsequences: false
    )
    .map { String(decoding: $0, as: UTF8.self) }
    switch (parts[0], parts.dropFirst().first) {
    case ("name", nil): self = .name
    case ("data", let key?) where !key.isEmpty: self = .data(key)
    case ("sum", let key?) where !key.isEmpty: self = .sum(key)
    default: return nil
    }
  }
}

/// What ``UserTree/defineView(_:as:progress:)`` has found.
public struct ViewSummary: Hashable, Sendable {
  /// The number of nodes in the view.
  public let nodeCount: Int
  /// By key, a value that was to be summed or compared as a number, and is none. It is empty if the view was
  /// there already.
  public let nonNumbers: [String: String]
}

extension EspalierError {
  static func leftOut(_ id: NodeID, byView name: String) -> EspalierError {
    EspalierError(.nodeNotFound, "the view \(quoted(name)) leaves out \(quoted(id))")
  }

  static func noView(_ name: String, tree: String) -> EspalierError {
    EspalierError(
      .nameNotFound, "this user has no view \(quoted(name)) of the tree \(quoted(tree))")
  }
}

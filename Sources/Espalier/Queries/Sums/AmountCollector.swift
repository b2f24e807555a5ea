/// Takes numbers for nodes, for ``Tree/forEachSum(under:maxDepth:branchNumbers:adding:missing:_:)`` to add up.
public struct AmountCollector: ~Copyable {
  private struct Entry {
    let amount: Amount
    let mayBeName: Bool
    /// Its line in a file, or 0.
    var line: UInt32 = 0
  }

  /// How many references are resolved together. Names cost a scan for each batch.
  private static let batchSize: Int = 150_000

  /// Whether the numbers only count how often each node was named, and so can't be subtotals.
  package var holdsOnlyTallies: Bool = false
  private var amounts: AmountList = AmountList()
  private let resolver: NodeResolver
  private let missing: (EspalierError) throws -> Void
  private var references: [NodeID] = []
  private var entries: [Entry] = []

  init(resolver: NodeResolver, missing: @escaping (EspalierError) throws -> Void) {
    self.resolver = resolver
    self.missing = missing
  }

  /// Adds to the number of the node with an id. An id that no node has is never taken for a name.
  ///
  /// - Complexity: A read, which may be put off.
  public mutating func add(_ amount: Amount, to id: NodeID) throws {
    try add(Entry(amount: amount, mayBeName: false), for: id)
  }

  /// Adds to the number of a node that a person has referred to.
  ///
  /// - Parameters:
  ///   - amount: The number.
  ///   - reference: An id, a name or a path, as for ``Tree/resolve(_:under:)``. A string literal counts as one.
  /// - Complexity: A read, which may be put off.
  public mutating func add(_ amount: Amount, to reference: String) throws {
    try add(amount, to: reference, line: 0)
  }

  /// Adds to the number of a node that a line of a file refers to. A miss then names the line.
  package mutating func add(_ amount: Amount, to reference: String, line: Int) throws {
    try add(
      Entry(amount: amount, mayBeName: true, line: UInt32(clamping: line)), for: NodeID(reference))
  }

  consuming func finish() throws -> AmountList {
    try flush()
    return amounts
  }

  private mutating func add(_ entry: Entry, for reference: NodeID) throws {
    references.append(reference)
    entries.append(entry)
    if references.count >= Self.batchSize { try flush() }
  }

  private mutating func flush() throws {
    let results = try resolver.keys(of: references) { [entries] in entries[$0].mayBeName }
    for (result, entry) in zip(results, entries) {
      switch result {
      case .success(let node): try amounts.add(entry.amount, at: Place(key: node.key))
      case .failure(let miss):
        try missing(
          entry.line == 0 ? miss : miss.reworded("line \(entry.line): \(miss)"))
      }
    }
    references = []
    entries = []
  }
}

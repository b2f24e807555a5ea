/// Takes numbers for nodes, for ``Tree/forEachSum(columns:under:maxDepth:largest:branchNumbers:adding:missing:_:)``
/// to add up.
public struct AmountCollector: ~Copyable {
  /// Is told of a reference that fits no node or several, with the first line of a file that has it, or 0.
  package typealias Miss = (_ reference: String, _ line: Int, EspalierError) throws -> Void

  /// How many references are resolved together. Names cost a scan for each batch.
  private static let batchSize: Int = 150_000
  /// How many rows a scan passes in the time that it takes to look one up.
  private static let lookupCost: Int = 20

  /// Whether the numbers only count how often each node was named, and so can't be subtotals.
  package var holdsOnlyTallies: Bool = false
  package var miss: Miss
  private var amounts: NodeAmounts
  private var ids: ReferenceList = ReferenceList()
  /// The references that may be names, paths or aliases too.
  private var references: ReferenceList = ReferenceList()

  init(columns: Int, missing: @escaping (EspalierError) throws -> Void) {
    amounts = NodeAmounts(rows: AmountRows(width: columns))
    miss = { try missing($2) }
  }

  /// Adds to the number of the node with an id. An id that no node has is never taken for a name.
  ///
  /// - Complexity: O(1). The node is looked up at the end.
  public mutating func add(_ amount: Amount, to id: NodeID, column: Int = 0) throws {
    try check(column)
    let row = try id.text.withBytes { try ids.row(for: $0, line: 0, in: &amounts.rows) }
    try amounts.rows.add(amount, row: row, column: column)
  }

  /// Adds to the number of a node that a person has referred to.
  ///
  /// - Parameters:
  ///   - amount: The number.
  ///   - reference: An id, a name, a path or an alias, as for ``Tree/resolve(_:under:)``. A string literal counts as one.
  ///   - column: Which of the sums it belongs to, from 0.
  /// - Complexity: O(1). The node is looked up at the end.
  public mutating func add(_ amount: Amount, to reference: String, column: Int = 0) throws {
    try check(column)
    try reference.withBytes { try add(amount, to: $0, column: column, line: 0) }
  }

  /// Adds to the number of a node that a line of a file refers to.
  package mutating func add(_ amount: Amount, to reference: Bytes, column: Int, line: Int) throws {
    let row = try references.row(for: reference, line: line, in: &amounts.rows)
    try amounts.rows.add(amount, row: row, column: column)
  }

  /// Finds the nodes, and tells of those that it can't.
  consuming func finish(with resolver: NodeResolver) throws -> NodeAmounts {
    for number in try place(ids, with: resolver) {
      let id = ids.reference(number)
      try miss(id, 0, .noNode(NodeID(id), tree: resolver.treeName))
    }
    var others = try place(references, with: resolver)[...]
    while !others.isEmpty {
      let numbers = others.prefix(Self.batchSize)
      let names = numbers.map(references.reference)
      for (number, result) in zip(numbers, try resolver.keys(ofNames: names)) {
        let entry = references.entries[number]
        switch result {
        case .success(let key): try add(key, row: entry.row, with: resolver)
        case .failure(let error): try miss(references.reference(number), Int(entry.line), error)
        }
      }
      others = others.dropFirst(Self.batchSize)
    }
    ids = ReferenceList()
    references = ReferenceList()
    try amounts.mergeRepeats()
    return amounts
  }

  /// Finds the nodes whose ids are in a list, and returns the numbers of its other entries.
  private mutating func place(_ list: ReferenceList, with resolver: NodeResolver) throws -> [Int] {
    guard let queries = resolver.queries, !list.entries.isEmpty else {
      return Array(list.entries.indices)
    }
    var isFound = [Bool](repeating: false, count: list.entries.count)
    // With room for the ancestors, which spares a copy.
    let room = amounts.links.count + list.entries.count * 5 / 4
    try LargeMemory.require(room * MemoryLayout<NodeAmounts.Link>.stride)
    amounts.links.reserveCapacity(room)
    if try list.entries.count * Self.lookupCost > queries.nodes.lastKey() {
      // Each link holds the number of its entry at first. Their rows are read together, so that cache misses overlap.
      let start = amounts.links.count
      func link(_ visit: QueryRepository.Visit) -> NodeAmounts.Link {
        NodeAmounts.Link(place: visit.place, value: list.number(of: visit.id).map(Int32.init))
      }
      func makeTest() -> (Bytes) -> Bool { { list.number(of: $0) != nil } }
      let later = try queries.scanInHalves(
        testing: .id, with: makeTest, keeping: link
      ) { visit in
        amounts.links.append(link(visit))
        return true
      }
      amounts.links += later
      for index in amounts.links.indices[start...] {
        guard let number = amounts.links[index].value.map(Int.init) else { continue }
        isFound[number] = true
        amounts.links[index].value = list.entries[number].row
      }
    } else {
      let keys = try resolver.keys(ofIDs: list.entries.indices.map { NodeID(list.reference($0)) })
      for case (let number, let key?) in keys.enumerated() {
        isFound[number] = true
        try add(key, row: list.entries[number].row, with: resolver)
      }
    }
    return isFound.indices.filter { !isFound[$0] }
  }

  private mutating func add(_ key: Int64, row: Int32, with resolver: NodeResolver) throws {
    if let place = try resolver.queries?.place(of: key) { try amounts.add(place, row: row) }
  }

  private func check(_ column: Int) throws {
    guard !(0..<amounts.rows.width).contains(column) else { return }
    throw EspalierError(
      .invalidInput,
      "there is no column \(column) among \(counted(amounts.rows.width, "column")), counted from 0")
  }
}

extension ReferenceList {
  /// The row of a reference, which is added if it is new.
  fileprivate mutating func row(for reference: Bytes, line: Int, in rows: inout AmountRows) throws
    -> Int32
  {
    if let known = number(of: reference) { return entries[known].row }
    let row = try rows.addRow()
    try add(reference, row: row, line: line)
    return row
  }
}

/// Reads the numbers that the nodes' data has for some keys.
struct KeyReader {
  let keys: [String]
  let mark: DecimalMark?
  let queries: QueryRepository

  /// The numbers at and under a node, and perhaps others. It refuses what can't be added there.
  func amounts(within top: NodeRecord) throws -> NodeAmounts {
    var isInside: [Int64: Bool] = [:]
    var doubtful = [String?](repeating: nil, count: keys.count)
    func isSummed(_ place: Place) throws -> Bool {
      try place.key == top.key
        || isNode(place.parent, within: top.key, knowing: &isInside, reading: queries.nodes.record)
    }
    let amounts = try collect(within: top) { place, column, value in
      if let amount = Amount(digits: value.text) { return amount }
      if let number = DecimalText(value, mark: mark), let amount = Amount(number) {
        if number.point == .doubtful, doubtful[column] == nil, try isSummed(place) {
          doubtful[column] = value.text.text
        }
        return amount
      }
      guard !value.text.withoutOuterSpaces.isEmpty, try isSummed(place) else { return nil }
      let id = try queries.nodes.id(of: place.key)
      throw EspalierError.notAnAmount(
        value, mark: mark, place: "the \(quoted(keys[column])) of the node \(quoted(id))")
    }
    for case (let key, let text?) in zip(keys, doubtful) {
      try queries.requireDecimalPoints(inValuesOf: key, doubting: text)
    }
    return amounts
  }

  /// The numbers of the whole tree. Other values are passed over.
  func allAmounts() throws -> NodeAmounts {
    try collect(within: queries.nodes.record(key: queries.tree.anchor)) { _, _, value in
      DecimalText(value, mark: mark).flatMap { Amount($0) }
    }
  }

  /// Reads the keys' values at and under `top`, and those outside it too where a scan is cheaper than a walk.
  private func collect(
    within top: NodeRecord,
    reading amount: (Place, _ column: Int, CompactJSON.Value) throws -> Amount?
  ) throws -> NodeAmounts {
    var amounts = NodeAmounts(rows: AmountRows(width: keys.count))
    func read(_ place: Place, data: Bytes) throws {
      var row: Int32?
      for (column, key) in keys.enumerated() {
        let found = try key.withBytes { key in
          try CompactJSON(data).withMember(of: key) { try amount(place, column, $0) }
        }
        guard case let number?? = found else { continue }
        let target = try row ?? amounts.rows.addRow()
        row = target
        try amounts.rows.add(number, row: target, column: column)
      }
      if let row { try amounts.add(place, row: row) }
    }
    guard try queries.isCheaperToWalk(top) else {
      try queries.forEachPlace(data: QueryRepository.hasData) { try read($0, data: $2) }
      return amounts
    }
    try queries.visit(top.key, depth: 0) { try read($0.place, data: $0.data) }
    try queries.walk(under: top.key) { visit in
      try read(visit.place, data: visit.data)
      return true
    }
    return amounts
  }
}

/// Reads the numbers that the nodes' data has for one key.
struct KeyReader {
  let key: String
  let mark: DecimalMark?
  let queries: QueryRepository

  /// The numbers at and under a node, and perhaps others. It refuses what can't be added there.
  func amounts(within top: NodeRecord) throws -> AmountList {
    var amounts = AmountList()
    var isInside: [Int64: Bool] = [:]
    var doubtful: String?
    func isSummed(_ place: Place) throws -> Bool {
      try place.key == top.key
        || isNode(place.parent, within: top.key, knowing: &isInside, reading: queries.nodes.record)
    }
    try forEachValue(within: top) { place, value in
      if let number = DecimalText(value, mark: mark), let amount = Amount(number) {
        try amounts.add(amount, at: place)
        if number.point == .doubtful, doubtful == nil, try isSummed(place) {
          doubtful = value.text.text
        }
      } else if !value.text.withoutOuterSpaces.isEmpty, try isSummed(place) {
        let id = try queries.nodes.id(of: place.key)
        throw EspalierError.notAnAmount(
          value, mark: mark, place: "the \(quoted(key)) of the node \(quoted(id))")
      }
    }
    if let doubtful { try queries.requireDecimalPoints(inValuesOf: key, doubting: doubtful) }
    return amounts
  }

  /// The numbers of the whole tree. Other values are passed over.
  func allAmounts() throws -> AmountList {
    var amounts = AmountList()
    try forEachValue(within: queries.nodes.record(key: queries.tree.anchor)) { place, value in
      guard let amount = DecimalText(value, mark: mark).flatMap({ Amount($0) }) else { return }
      try amounts.add(amount, at: place)
    }
    return amounts
  }

  /// Visits the key's values at and under `top`, and those outside it too where a scan is cheaper than a walk.
  private func forEachValue(
    within top: NodeRecord, _ body: (Place, CompactJSON.Value) throws -> Void
  ) throws {
    try key.withBytes { key in
      func read(_ place: Place, data: Bytes) throws {
        try CompactJSON(data).withMember(of: key) { try body(place, $0) }
      }
      guard try queries.isCheaperToWalk(top) else {
        return try queries.forEachPlace(data: QueryRepository.hasData) { try read($0, data: $2) }
      }
      try queries.visit(top.key, depth: 0) { try read($0.place, data: $0.data) }
      try queries.walk(under: top.key) { visit in
        try read(visit.place, data: visit.data)
        return true
      }
    }
  }
}

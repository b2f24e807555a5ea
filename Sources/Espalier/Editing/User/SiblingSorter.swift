/// Works out the order of lists of siblings by a `SortKey`.
final class SiblingSorter {
  private let key: SortKey
  private let collation: Collation
  private let queries: QueryRepository?
  /// Whether some value in the tree has shown that the key's points are decimal.
  private var hasDecimalPoints: Bool = false

  init(key: SortKey, isDescending: Bool, queries: QueryRepository?) {
    self.key = key
    collation = Collation(descending: isDescending)
    self.queries = queries
  }

  /// The indexes of the siblings in their new order.
  func order(of siblings: [NodeText]) throws -> [Int] {
    guard let dataKey = key.dataKey else {
      return try order(of: siblings) { sibling, bytes in
        sibling.name.withBytes { collation.spell($0, into: &bytes) }
      }
    }
    let plainOrder = try order(of: siblings, by: dataKey, mark: key.decimalMark)
    if key.decimalMark == nil {
      try refuseIfAMarkWouldChange(plainOrder, of: siblings, by: dataKey)
    }
    return plainOrder
  }

  private func order(of siblings: [NodeText], by dataKey: String, mark: DecimalMark?) throws
    -> [Int]
  {
    try dataKey.withBytes { key in
      try order(of: siblings) { sibling, bytes in
        (sibling.data ?? "").withBytes {
          collation.spell(valueOf: key, in: $0, mark: mark, into: &bytes)
        }
      }
    }
  }

  private func order(of siblings: [NodeText], spelling spell: (NodeText, inout [UInt8]) -> Void)
    throws
    -> [Int]
  {
    var spellings = ByteStack()
    for sibling in siblings {
      spell(sibling, &spellings.bytes)
      try spellings.endRun()
    }
    return spellings.sortedIndexes(from: 0)
  }

  private func refuseIfAMarkWouldChange(
    _ plainOrder: [Int], of siblings: [NodeText], by dataKey: String
  ) throws {
    var grouped: (text: String, id: NodeID)?
    var doubtful: String?
    // Beside 10.0.0.1, a text such as 192.168.100.200 is no number either.
    var hasCodes = false
    for sibling in siblings {
      Self.withValue(of: dataKey, in: sibling) { value in
        if let number = DecimalText(value, mark: nil) {
          if number.point == .doubtful, !hasDecimalPoints { doubtful = doubtful ?? value.text.text }
        } else if !DecimalText.readings(of: value).isEmpty {
          grouped = grouped ?? (value.text.text, sibling.id)
        } else if value.text.first?.isDigit == true {
          hasCodes = true
        }
      }
    }
    guard grouped != nil || doubtful != nil, !hasCodes,
      try DecimalMark.allCases.contains(where: {
        try order(of: siblings, by: dataKey, mark: $0) != plainOrder
      })
    else { return }
    if let grouped {
      throw EspalierError.needsDecimalMark(
        grouped.text, place: "the \(quoted(dataKey)) of the node \(quoted(grouped.id))", given: nil)
    }
    if let doubtful { try queries?.requireDecimalPoints(inValuesOf: dataKey, doubting: doubtful) }
    hasDecimalPoints = true
  }

  @discardableResult
  private static func withValue<Result>(
    of key: String, in node: NodeText, _ body: (CompactJSON.Value) -> Result
  ) -> Result? {
    node.data?.withBytes { data in key.withBytes { CompactJSON(data).withMember(of: $0, body) } }
  }
}

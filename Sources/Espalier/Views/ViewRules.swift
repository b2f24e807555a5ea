/// A view's definition, ready to be put to many nodes. Nothing in a node's data makes it fail.
final class ViewRules {
  /// By key, a value that was to be a number, and is none.
  private(set) var nonNumbers: [String: String] = [:]

  private let conditions: [DataTest]
  private let hiding: [DataTest]
  private let summed: [String]
  private let sort: ViewDefinition.Sort.Field?
  /// The place among `summed` of the key whose sums it sorts by.
  private let sortedSum: Int?
  private let mark: DecimalMark?
  private let collation: Collation

  init(_ definition: ViewDefinition) {
    conditions = definition.conditions.map(definition.test)
    hiding = definition.hiding.map(definition.test)
    summed = definition.summedKeys
    sort = definition.sort?.field
    sortedSum = summed.firstIndex { definition.sort == .sum($0) }
    mark = definition.decimalMark
    collation = Collation(descending: definition.isDescending)
  }

  var hasHidingTests: Bool { !hiding.isEmpty }
  var sumCount: Int { summed.count }
  var isSorted: Bool { sort != nil }
  var sortsBySum: Bool { sortedSum != nil }
  var sortsByText: Bool { isSorted && !sortsBySum }

  /// Whether a node is left out, with its subtree.
  func hides(_ data: Bytes) -> Bool {
    hiding.contains { passes($0, data) }
  }

  /// Whether a node that is not hidden stays, even if none of its children does.
  func keeps(_ data: Bytes) -> Bool {
    conditions.allSatisfy { passes($0, data) }
  }

  /// A node's own number for each summed key.
  func numbers(in data: Bytes) -> [Total] {
    summed.map { key in
      key.withBytes { CompactJSON(data).withMember(of: $0) { number(in: $0, of: key) } } ?? .zero
    }
  }

  /// Spells what a node is sorted by, if that is its name or a value.
  func spellText(name: Bytes, data: Bytes, into bytes: inout [UInt8]) {
    switch sort {
    case .name: collation.spell(name, into: &bytes)
    case .data(let key):
      key.text.withBytes { collation.spell(valueOf: $0, in: data, mark: mark, into: &bytes) }
    case .sum, nil: break
    }
  }

  /// Spells what a node is sorted by, if that is a sum.
  func spellSum(_ sums: ViewSums, into bytes: inout [UInt8]) {
    if let sortedSum { collation.spell(sums.totals[sortedSum], into: &bytes) }
  }

  private func passes(_ test: DataTest, _ data: Bytes) -> Bool {
    let verdict = test.verdict(on: data)
    if verdict.concern != nil, verdict.concern != .doubtfulPoint,
      nonNumbers[test.condition.key] == nil
    {
      nonNumbers[test.condition.key] =
        test.number == nil ? test.condition.value : test.withValue(in: data, \.text.text)
    }
    return verdict.passes
  }

  private func number(in value: CompactJSON.Value, of key: String) -> Total {
    if let number = DecimalText(value, mark: mark).flatMap(Total.init) { return number }
    if nonNumbers[key] == nil, !value.text.withoutOuterSpaces.isEmpty {
      nonNumbers[key] = value.text.text
    }
    return .zero
  }
}

/// Tests nodes' data against some conditions.
final class DataFilter {
  private struct Test {
    let condition: DataCondition
    let key: [UInt8]
    let text: [UInt8]
    let number: DecimalText?
    /// Whether its text is no number, but may be meant as one, as `1,000` is.
    let mayMeanNumber: Bool
  }

  private(set) var nonNumbers: [String: String] = [:]
  private let tests: [Test]

  /// Refuses a key that no node has, which would give an empty answer for a slip of the hand.
  init(_ conditions: [DataCondition], queries: QueryRepository?) throws {
    for condition in conditions { try QueryRepository.requireKey(condition.key, in: queries) }
    tests = conditions.map {
      Test(
        condition: $0, key: Array($0.key.utf8), text: Array($0.value.utf8),
        number: $0.value.withBytes(DecimalText.init),
        mayMeanNumber: $0.value.withBytes(DecimalText.init) == nil
          && $0.value.contains(where: \.isNumber))
    }
  }

  var isEmpty: Bool { tests.isEmpty }

  func admits(_ data: Bytes) -> Bool {
    tests.allSatisfy { test in
      test.key.withUnsafeBufferPointer {
        CompactJSON(data).withValue(of: $0) { holds(test, for: $0) }
      } ?? false
    }
  }

  func admits(_ data: String?) -> Bool {
    isEmpty || data?.withBytes(admits) == true
  }

  /// Whether it would be admitted, or add to the `nonNumbers`, if it is among the nodes asked about.
  func mayMatter(_ data: Bytes) -> Bool {
    let known = nonNumbers
    defer { nonNumbers = known }
    return admits(data) || nonNumbers.count > known.count
  }

  private func holds(_ test: Test, for value: Bytes) -> Bool {
    let relation = test.condition.relation
    let numbers = test.number.flatMap { given in DecimalText(value).map { ($0, given) } }
    let isEqual = numbers.map(==) ?? test.text.withUnsafeBufferPointer(value.equals)
    if test.mayMeanNumber, DecimalText(value) != nil {
      nonNumbers[test.condition.key] = test.condition.value
    }
    guard relation != .equal, relation != .unequal else { return isEqual == (relation == .equal) }
    guard !value.isEmpty || test.number == nil else { return false }

    if test.number != nil, numbers == nil, nonNumbers[test.condition.key] == nil {
      nonNumbers[test.condition.key] = value.text
    }
    guard !isEqual else { return relation == .atMost || relation == .atLeast }
    return (numbers.map(<) ?? value.lexicographicallyPrecedes(test.text))
      == (relation == .less || relation == .atMost)
  }
}

/// One `DataCondition`, ready to be put to many nodes.
final class DataTest {
  /// Why a verdict may not be what was meant.
  enum Concern {
    /// One side is a number and the other is text, so they have no order.
    case textAgainstNumber
    /// One side is a number only with a decimal mark, or with the other one.
    case needsMark
    /// The verdict rests on a point that could part thousands.
    case doubtfulPoint
  }

  struct Verdict {
    let passes: Bool
    var concern: Concern?
  }

  let condition: DataCondition
  /// The condition's value, if that is a number.
  let number: DecimalText?
  /// The numbers that its value is with either decimal mark. A code such as `007` has none.
  let readings: [DecimalText]
  private let key: [UInt8]
  private let text: [UInt8]
  private let isASCII: Bool
  private let isCode: Bool
  private let isOrdering: Bool
  private let passesIfLess: Bool
  private let passesIfEqual: Bool
  private let passesIfGreater: Bool

  init(_ condition: DataCondition) {
    self.condition = condition
    key = Array(condition.key.utf8)
    text = Array(condition.value.utf8)
    isASCII = text.withUnsafeBufferPointer(\.isASCII)
    let given = text.withUnsafeBufferPointer { DecimalText($0, mark: condition.decimalMark) }
    isCode = given?.isPadded == true
    number = isCode ? nil : given
    readings = text.withUnsafeBufferPointer { Self.readings(of: CompactJSON.Value($0)) }
    passesIfLess = [.less, .atMost, .unequal].contains(condition.relation)
    passesIfEqual = [.equal, .atMost, .atLeast].contains(condition.relation)
    passesIfGreater = [.greater, .atLeast, .unequal].contains(condition.relation)
    isOrdering = passesIfLess != passesIfGreater
  }

  /// Refuses an order against nothing, or against what is a number only with a mark that was not given.
  func refuseIfMalformed() throws {
    guard isOrdering else { return }
    let place = "the value to compare with \(quoted(condition.key))"
    guard !text.isEmpty else { throw EspalierError(.invalidInput, "\(place) is missing") }
    guard number == nil, !readings.isEmpty else { return }
    throw EspalierError.needsDecimalMark(
      condition.value, place: place, given: condition.decimalMark)
  }

  func verdict(on data: Bytes) -> Verdict {
    withValue(in: data, verdict(for:)) ?? Verdict(passes: false)
  }

  func withValue<Result>(in data: Bytes, _ body: (CompactJSON.Value) -> Result) -> Result? {
    key.withUnsafeBufferPointer { CompactJSON(data).withMember(of: $0, body) }
  }

  /// A node's value, if that is a number.
  private func number(in value: CompactJSON.Value) -> DecimalText? {
    DecimalText(value, mark: condition.decimalMark).flatMap { $0.isPadded ? nil : $0 }
  }

  private static func readings(of value: CompactJSON.Value) -> [DecimalText] {
    DecimalText.readings(of: value).filter { !$0.isPadded }
  }

  private func verdict(for value: CompactJSON.Value) -> Verdict {
    guard isOrdering || !readings.isEmpty else { return compareAsText(value.text) }
    let own = number(in: value)
    if let own, let number { return compare(own, with: number, value: value) }

    // Codes of one length, such as 02134 and 10001, are in the same order as text and as numbers.
    let isLikeCode = isCode && value.isString && value.text.count == text.count
    let hasNumber = (own != nil || number != nil) && !isLikeCode
    if !readings.isEmpty, hasNumber || condition.decimalMark == nil, needsMark(value) {
      return Verdict(passes: false, concern: .needsMark)
    }
    guard isOrdering, hasNumber else { return compareAsText(value.text) }
    return Verdict(passes: false, concern: value.text.isEmpty ? nil : .textAgainstNumber)
  }

  private func compare(_ own: DecimalText, with number: DecimalText, value: CompactJSON.Value)
    -> Verdict
  {
    let isEqual = own == number
    var verdict = Verdict(passes: passes(isEqual: isEqual, isLess: own < number))
    guard own.point == .doubtful || number.point == .doubtful else { return verdict }
    let withComma = text.withUnsafeBufferPointer { DecimalText($0, mark: .comma) }
    if isOrdering || isEqual != (DecimalText(value, mark: .comma) == withComma) {
      verdict.concern = .doubtfulPoint
    }
    return verdict
  }

  /// Whether reading both sides as numbers could give another verdict than reading them as text.
  private func needsMark(_ value: CompactJSON.Value) -> Bool {
    let own = Self.readings(of: value)
    return isOrdering ? !own.isEmpty : own.contains(where: readings.contains) && !isSame(value.text)
  }

  private func compareAsText(_ value: Bytes) -> Verdict {
    Verdict(
      passes: passes(
        isEqual: isSame(value), isLess: isOrdering && value.lexicographicallyPrecedes(text)))
  }

  /// Whether a value is the condition's text, with each accent as a part of its letter or after it.
  private func isSame(_ value: Bytes) -> Bool {
    text.withUnsafeBufferPointer(value.equals)
      || !isASCII && !value.isASCII && value.text == condition.value
  }

  private func passes(isEqual: Bool, isLess: Bool) -> Bool {
    isEqual ? passesIfEqual : isLess ? passesIfLess : passesIfGreater
  }
}

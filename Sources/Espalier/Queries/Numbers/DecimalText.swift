/// A number as people and programs write it, such as `-12.50`, `.5` or `1e-7`, of any length.
package struct DecimalText: Comparable {
  /// What can be told of a number's point from its text alone.
  package enum Point {
    case absent
    /// The point can't part thousands, as in `2.5`, `0.125` or `1234.567`.
    case decimal
    /// The point could part thousands, as in `5.500`.
    case doubtful
  }

  let isNegative: Bool
  /// Its digits without zeros at either end, and so none for 0.
  private(set) var digits: [UInt8] = []
  /// The power of ten that the last digit stands for.
  private(set) var exponent: Int = 0
  /// How many decimals it was written with.
  private(set) var places: Int = 0
  package private(set) var point: Point = .absent
  /// Whether it has a zero in front that a number doesn't need, as the code `007` has.
  let isPadded: Bool

  /// Reads a plain number. It allocates nothing for other text.
  init?(_ text: Bytes) {
    var rest = text.withoutOuterSpaces
    let sign = rest.first
    if sign == UInt8(ascii: "-") || sign == UInt8(ascii: "+") { rest.removeFirst() }
    let whole = rest.prefix(while: \.isDigit)
    rest = rest[whole.endIndex...]
    let hasPoint = rest.first == UInt8(ascii: ".")
    let fraction = rest.dropFirst(hasPoint ? 1 : 0).prefix(while: \.isDigit)
    rest = rest[fraction.endIndex...]
    guard !whole.isEmpty || !fraction.isEmpty else { return nil }

    let startsWithZero = whole.first == UInt8(ascii: "0")
    isPadded = startsWithZero && whole.count > 1
    if !fraction.isEmpty {
      let isGrouped = (1...3).contains(whole.count) && fraction.count == 3
      point = isGrouped && !startsWithZero && rest.isEmpty ? .doubtful : .decimal
    }
    exponent = -fraction.count
    if let letter = rest.popFirst() {
      guard letter.asciiLowercased == UInt8(ascii: "e"),
        let power = Int32(Bytes(rebasing: rest).text)
      else { return nil }
      exponent += Int(power)
    }
    places = max(-exponent, 0)
    digits.reserveCapacity(whole.count + fraction.count)
    for byte in text[whole.startIndex..<fraction.endIndex]
    where byte > UInt8(ascii: "0") || byte == UInt8(ascii: "0") && !digits.isEmpty {
      digits.append(byte - UInt8(ascii: "0"))
    }
    while digits.last == 0 {
      digits.removeLast()
      exponent += 1
    }
    if digits.isEmpty { exponent = 0 }
    isNegative = sign == UInt8(ascii: "-") && !digits.isEmpty
  }

  /// Reads a number that is written with a decimal mark, or for nil a plain one.
  package init?(_ text: Bytes, mark: DecimalMark?) {
    guard let mark else {
      self.init(text)
      return
    }
    guard let number = mark.plainSpelling(of: text)?.withUnsafeBufferPointer({ DecimalText($0) })
    else { return nil }
    self = number
    if point == .doubtful { point = .decimal }
  }

  /// Reads a value of a node's data. The mark applies only to one in quotes.
  package init?(_ value: CompactJSON.Value, mark: DecimalMark?) {
    self.init(value.text, mark: value.isString ? mark : nil)
    if point == .doubtful, !value.isString { point = .decimal }
  }

  /// The numbers that a value is with either decimal mark.
  static func readings(of value: CompactJSON.Value) -> [DecimalText] {
    DecimalMark.allCases.compactMap { DecimalText(value, mark: $0) }
  }

  package static func == (left: DecimalText, right: DecimalText) -> Bool {
    (left.isNegative, left.exponent) == (right.isNegative, right.exponent)
      && left.digits == right.digits
  }

  package static func < (left: DecimalText, right: DecimalText) -> Bool {
    guard left.isNegative == right.isNegative else { return left.isNegative }
    let (near, far) = left.isNegative ? (right, left) : (left, right)
    return near.order == far.order
      ? near.digits.lexicographicallyPrecedes(far.digits) : near.order < far.order
  }

  private var order: Int { digits.isEmpty ? .min : digits.count + exponent }
}

/// A number as people and programs write it, such as `-12.50`, `.5` or `1e-7`, of any length.
struct DecimalText: Comparable {
  let isNegative: Bool
  /// Without zeros at either end, and so empty for 0.
  private(set) var digits: [UInt8] = []
  /// The power of ten that the last digit stands for.
  private(set) var exponent: Int = 0
  /// How many decimals it was written with.
  private(set) var places: Int = 0

  init?(_ text: Bytes) {
    var rest = text.drop { $0 == 0x20 }
    while rest.last == 0x20 { rest.removeLast() }
    let sign = rest.first
    if sign == UInt8(ascii: "-") || sign == UInt8(ascii: "+") { rest.removeFirst() }
    var (hasDigits, hasPoint) = (false, false)
    while let byte = rest.first, byte &- 0x30 < 10 || byte == UInt8(ascii: ".") && !hasPoint {
      rest.removeFirst()
      guard byte != UInt8(ascii: ".") else {
        hasPoint = true
        continue
      }
      hasDigits = true
      if hasPoint { exponent -= 1 }
      if byte != 0x30 || !digits.isEmpty { digits.append(byte - 0x30) }
    }
    guard hasDigits else { return nil }
    if let letter = rest.popFirst() {
      guard letter.asciiLowercased == UInt8(ascii: "e"),
        let power = Int32(Bytes(rebasing: rest).text)
      else { return nil }
      exponent += Int(power)
    }
    places = max(-exponent, 0)
    while digits.last == 0 {
      digits.removeLast()
      exponent += 1
    }
    if digits.isEmpty { exponent = 0 }
    isNegative = sign == UInt8(ascii: "-") && !digits.isEmpty
  }

  static func == (left: DecimalText, right: DecimalText) -> Bool {
    (left.isNegative, left.exponent) == (right.isNegative, right.exponent)
      && left.digits == right.digits
  }

  static func < (left: DecimalText, right: DecimalText) -> Bool {
    guard left.isNegative == right.isNegative else { return left.isNegative }
    let (near, far) = left.isNegative ? (right, left) : (left, right)
    return near.order == far.order
      ? near.digits.lexicographicallyPrecedes(far.digits) : near.order < far.order
  }

  private var order: Int { digits.isEmpty ? .min : digits.count + exponent }
}

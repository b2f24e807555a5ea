/// A decimal number that adds up exactly, as money must. It has up to 37 digits.
public struct Amount: Hashable, Sendable, LosslessStringConvertible, ExpressibleByIntegerLiteral {
  static let digitLimit: Int = 37

  /// An integer of 128 bits, which stands for so many units of the last decimal.
  private var high: Int64 = 0
  private var low: UInt64 = 0
  private var scale: Int8 = 0

  /// A whole number.
  public init(integerLiteral value: Int64) {
    high = value >> 63
    low = UInt64(bitPattern: value)
  }

  /// The number that a text such as `-12.50` or `1e3` spells. Nil if it has a separator between its
  /// thousands, a unit or too many digits.
  public init?(_ text: String) {
    self.init(text, decimalMark: nil)
  }

  /// The number that a text spells with a decimal mark, such as `1.234,50` with a comma.
  public init?(_ text: String, decimalMark: DecimalMark?) {
    guard let number = text.withBytes({ DecimalText($0, mark: decimalMark) }) else { return nil }
    self.init(number)
  }

  package init?(_ number: DecimalText) {
    // Zeros at the end are kept where there is room, so that money is shown with its cents.
    let whole = max(number.digits.count + number.exponent, 0)
    let places = max(-number.exponent, min(number.places, 6))
    guard whole + places <= Self.digitLimit else { return nil }
    for digit in number.digits { _ = shift(adding: digit) }
    for _ in 0..<places + number.exponent { _ = shift(adding: 0) }
    scale = Int8(places)
    if number.isNegative { self = negated }
  }

  /// The number that up to 18 digits spell, as most counts are written. It is nil for any other text.
  package init?(digits: Bytes) {
    guard (1...18).contains(digits.count), digits.allSatisfy(\.isDigit) else { return nil }
    self.init(integerLiteral: digits.reduce(0) { $0 * 10 + Int64($1 - UInt8(ascii: "0")) })
  }

  /// The number whose digits come in groups, the highest first, cut to `digitLimit` of them.
  ///
  /// - Parameter exponent: The power of ten that the last digit stands for.
  init(digits groups: some Sequence<UInt64>, inGroupsOf width: Int, exponent: Int, isNegative: Bool)
  {
    var digits: [UInt8] = []
    for group in groups {
      let text = String(group).utf8
      if !digits.isEmpty { digits += repeatElement(0, count: max(width - text.count, 0)) }
      digits += text.lazy.map { $0 - UInt8(ascii: "0") }
    }
    digits += repeatElement(0, count: max(exponent, 0))
    var places = max(-exponent, 0)
    while digits.count > Self.digitLimit || places > 0 && digits.last == 0 {
      digits.removeLast()
      places -= 1
    }
    for digit in digits { _ = shift(adding: digit) }
    scale = Int8(places)
    if isNegative { self = negated }
  }

  /// The number with no more decimals than it needs, as JSON spells it.
  public var description: String { text(decimals: 0) }

  /// The number in floating point, which may be rounded.
  public var approximation: Double {
    let size = high < 0 ? negated : self
    let units = Double(size.high) * 0x1p64 + Double(size.low)
    let power = (0..<scale.magnitude).reduce(1.0) { power, _ in power * 10 }
    return (high < 0 ? -1 : 1) * (scale < 0 ? units * power : units / power)
  }

  /// The number with at least so many decimals. It is never rounded.
  public func text(decimals: Int) -> String {
    if high == 0, scale == 0, decimals <= 0 { return String(low) }
    let size = high < 0 ? negated : self
    let (upper, lower) = UInt64(10_000_000_000_000_000_000).dividingFullWidth(
      (UInt64(size.high), size.low))
    var digits = Array(String(lower).utf8)
    if upper > 0 {
      digits =
        Array((String(upper) + String(repeating: "0", count: 19 - digits.count)).utf8) + digits
    }
    digits.insert(
      contentsOf: repeatElement(0x30, count: max(Int(scale) + 1 - digits.count, 0)), at: 0)
    digits += repeatElement(0x30, count: max(-Int(scale), 0))
    var places = max(Int(scale), 0)
    while places > max(decimals, 0), digits.last == 0x30 {
      digits.removeLast()
      places -= 1
    }
    digits += repeatElement(0x30, count: max(decimals - places, 0))
    places = max(places, decimals)
    if places > 0 { digits.insert(UInt8(ascii: "."), at: digits.count - places) }
    return (high < 0 ? "-" : "") + String(decoding: digits, as: UTF8.self)
  }

  /// Whether two are the same number, however many zeros they end with.
  public static func == (left: Amount, right: Amount) -> Bool {
    left.description == right.description
  }

  /// Hashes the number.
  public func hash(into hasher: inout Hasher) { hasher.combine(description) }

  /// How many decimals the most exact of its terms was written with.
  var decimals: Int { max(Int(scale), 0) }

  var isNegative: Bool { high < 0 }
  var isZero: Bool { high == 0 && low == 0 }

  /// The length of its text before the point.
  var wholeWidth: Int { description.utf8.prefix { $0 != UInt8(ascii: ".") }.count }

  mutating func add(_ other: Amount) throws {
    var left = self
    var right = other
    var fits = true
    while fits, left.scale != right.scale {
      fits = left.scale < right.scale ? left.addDecimal() : right.addDecimal()
    }
    let (sum, carry) = left.low.addingReportingOverflow(right.low)
    high = left.high &+ right.high &+ (carry ? 1 : 0)
    low = sum
    scale = left.scale
    guard fits, isInRange else {
      throw EspalierError(
        .limitExceeded,
        "a sum would need over \(Self.digitLimit) digits to be exact; round the numbers to fewer decimals"
      )
    }
  }

  func isLess(than other: Amount) -> Bool {
    guard scale != other.scale else { return (high, low) < (other.high, other.low) }
    // A difference that has too many digits is far too large for rounding to matter.
    return (try? subtracting(other).isNegative) ?? (approximation < other.approximation)
  }

  func subtracting(_ other: Amount) throws -> Amount {
    var difference = self
    try difference.add(other.negated)
    return difference
  }

  private var negated: Amount {
    var result = self
    result.high = ~high &+ (low == 0 ? 1 : 0)
    result.low = 0 &- low
    return result
  }

  /// Whether the number leaves room for one more addition or digit.
  private var isInRange: Bool { high.magnitude < 1 << 59 }

  private mutating func addDecimal() -> Bool {
    scale += 1
    return shift(adding: 0)
  }

  private mutating func shift(adding digit: UInt8) -> Bool {
    let product = low.multipliedFullWidth(by: 10)
    let (sum, carry) = product.low.addingReportingOverflow(UInt64(digit))
    high = high &* 10 &+ Int64(product.high) &+ (carry ? 1 : 0)
    low = sum
    return isInRange
  }
}

extension EspalierError {
  package static func notAnAmount(_ value: CompactJSON.Value, mark: DecimalMark?, place: String)
    -> EspalierError
  {
    let text = value.text.text
    let isNumber = DecimalText(value, mark: mark) != nil
    guard isNumber || DecimalText.readings(of: value).isEmpty else {
      return needsDecimalMark(text, place: place, given: mark)
    }
    let isRoundedSize = text.last.map("KMGT".contains) == true && Double(text.dropLast()) != nil
    let problem =
      isNumber
      ? "has over \(Amount.digitLimit) digits, and can't be added exactly"
      : "is not a number; write one as -1234\(mark ?? .point)50, with no unit"
        + (isRoundedSize ? ", such as a size in bytes" : "")
    return EspalierError(.invalidInput, "\(place), \(quoted(text)), \(problem)")
  }
}

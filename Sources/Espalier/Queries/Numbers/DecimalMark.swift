/// What stands before the decimals in numbers that people have written.
///
/// Without one, only plain numbers such as `-1234.50` are read. With one, the thousands may be parted by
/// the other sign, a space or an apostrophe, and `(5.00)` is negative. It applies to text: a number that
/// JSON holds without quotes has a decimal point in any case.
public enum DecimalMark: String, CaseIterable, Sendable, CustomStringConvertible {
  /// A decimal point, as in `1,234.50`.
  case point = "."
  /// A decimal comma, as in `1.234,50`.
  case comma = ","

  private static let minusSigns: [[UInt8]] = ["-", "\u{2212}"].map { Array($0.utf8) }
  private static let separators: [[UInt8]] = [
    ",", ".", "'", "\u{2019}", " ", "\u{A0}", "\u{2009}", "\u{202F}",
  ].map { Array($0.utf8) }

  /// The sign itself.
  public var description: String { rawValue }

  /// Respells a number with a decimal point and no separators. Nil if its thousands are parted wrongly.
  func plainSpelling(of text: Bytes) -> [UInt8]? {
    var rest = text.withoutOuterSpaces
    var isNegative = true
    if rest.first == UInt8(ascii: "("), rest.last == UInt8(ascii: ")") {
      rest = rest.dropFirst().dropLast()
    } else if let sign = Self.minusSigns.first(where: { rest.starts(with: $0) }) {
      rest.removeFirst(sign.count)
    } else {
      isNegative = false
      if rest.first == UInt8(ascii: "+") { rest.removeFirst() }
    }
    guard let first = rest.first, first.isDigit || first == byte else { return nil }
    let end = rest.firstIndex { $0 == byte || $0.asciiLowercased == UInt8(ascii: "e") }
    let whole = rest[..<(end ?? rest.endIndex)]
    guard Self.isGroupedRightly(whole) else { return nil }
    var plain: [UInt8] = isNegative ? [UInt8(ascii: "-")] : []
    plain += whole.lazy.filter(\.isDigit)
    plain += rest[whole.endIndex...].lazy.map { $0 == byte ? UInt8(ascii: ".") : $0 }
    return plain
  }

  private var byte: UInt8 { self == .point ? UInt8(ascii: ".") : UInt8(ascii: ",") }

  /// Whether it is digits alone, or in threes. In India the groups before the last are twos.
  private static func isGroupedRightly(_ whole: Slice<Bytes>) -> Bool {
    let head = whole.prefix(while: \.isDigit)
    var rest = whole[head.endIndex...]
    guard !rest.isEmpty else { return true }
    guard (1...3).contains(head.count), head.first != UInt8(ascii: "0"),
      let separator = separators.first(where: { rest.starts(with: $0) })
    else { return false }
    var middleWidth: Int?
    while rest.starts(with: separator) {
      let group = rest.dropFirst(separator.count).prefix(while: \.isDigit)
      rest = rest[group.endIndex...]
      if rest.isEmpty { return group.count == 3 }
      guard group.count == middleWidth ?? group.count,
        (max(head.count, 2)...3).contains(group.count)
      else { return false }
      middleWidth = group.count
    }
    return false
  }
}

extension EspalierError {
  private static let marks: [Remedy] = [.useDecimalPoint, .useDecimalComma]

  /// The error for text that is a number only with a decimal mark, or with another than `mark`.
  static func needsDecimalMark(_ text: String, place: String, given mark: DecimalMark?)
    -> EspalierError
  {
    let problem =
      mark.map { "is not a number with the decimal mark \(quoted($0))" }
      ?? "is not a number until its decimal mark is known"
    return EspalierError(.invalidInput, "\(place), \(quoted(text)), \(problem)", remedies: marks)
  }

  /// The error for numbers in which no point is sure to be a decimal point. `text` is one of them.
  package static func pointMayPartThousands(_ text: String, among numbers: String) -> EspalierError
  {
    EspalierError(
      .invalidInput,
      "the point in \(quoted(text)) could part thousands, and nothing in \(numbers) shows that it doesn't",
      remedies: marks
    )
  }
}

/// Keeps text from commanding a terminal, or reordering the line that it is on.
public enum TerminalText {
  /// Whether a terminal would act on the character instead of showing it.
  @inlinable
  public static func isUnsafe(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar.value {
    case ..<0x20, 0x7F...0x9F, 0x061C, 0x200E, 0x200F, 0x2028...0x202E, 0x2066...0x2069: true
    default: false
    }
  }

  /// The character in printable ASCII, as Swift spells it: `\n` or `\u{1B}`.
  public static func spelling(of scalar: Unicode.Scalar) -> String {
    switch scalar {
    case "\t": #"\t"#
    case "\n": #"\n"#
    case "\r": #"\r"#
    case " "..."~": String(scalar)
    default: scalar.spelledOut
    }
  }

  /// The first unsafe character of UTF-8 text that starts at or after `start`, with its bytes' range.
  @inlinable
  package static func firstUnsafe(in text: Bytes, from start: Int)
    -> (scalar: Unicode.Scalar, range: Range<Int>)?
  {
    var index = start
    while index < text.count {
      if index + 8 <= text.count, isPrintableASCII(eightBytesAt: index, of: text) {
        index += 8
        continue
      }
      let (scalar, end) = text.scalar(at: index)
      if isUnsafe(scalar) { return (scalar, index..<end) }
      index = end
    }
    return nil
  }

  /// Tests eight bytes at once, since all that a command prints passes through here.
  @inlinable
  static func isPrintableASCII(eightBytesAt index: Int, of text: Bytes) -> Bool {
    let ones: UInt64 = 0x0101_0101_0101_0101
    let word = text.word(at: index)
    let belowSpace = word &- 0x20 * ones
    let pastTilde = word &+ ones
    return (word | belowSpace | pastTilde) & (0x80 * ones) == 0
  }
}

extension Unicode.Scalar {
  /// Its number, as Swift spells it: `\u{1B}`.
  package var spelledOut: String { "\\u{\(String(value, radix: 16, uppercase: true))}" }
}

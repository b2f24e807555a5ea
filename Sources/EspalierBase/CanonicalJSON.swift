/// Gives equal data equal text, so that a re-import can compare it byte for byte.
@usableFromInline
package enum CanonicalJSON {
  private static let backslash: UInt8 = UInt8(ascii: "\\")
  private static let quote: UInt8 = UInt8(ascii: "\"")

  /// How a string spells a byte that it can't hold as it is.
  @usableFromInline
  package static func escape(_ byte: UInt8) -> String? {
    switch Unicode.Scalar(byte) {
    case "\"": #"\""#
    case "\\": #"\\"#
    case "\n": #"\n"#
    case "\r": #"\r"#
    case "\t": #"\t"#
    case " "...: nil
    default: (byte < 0x10 ? #"\u000"# : #"\u00"#) + String(byte, radix: 16)
    }
  }

  /// Rewrites valid, compact JSON with no escape that it doesn't need. Nil if it is too deep, or holds half
  /// of a character.
  package static func respell(_ json: Bytes) -> [UInt8]? {
    var text: [UInt8] = []
    var index = 0
    var depth = 0
    var isInString = false
    while index < json.count {
      guard json[index] != backslash else {
        guard let (scalar, length) = unescape(json, at: index) else { return nil }
        text += ((scalar.isASCII ? escape(UInt8(ascii: scalar)) : nil) ?? String(scalar)).utf8
        index += length
        continue
      }
      if json[index] == quote { isInString.toggle() }
      if !isInString {
        depth += "{[".utf8.contains(json[index]) ? 1 : "}]".utf8.contains(json[index]) ? -1 : 0
      }
      guard depth <= Limits.dataDepth else { return nil }
      text.append(json[index])
      index += 1
    }
    return text
  }

  /// The character that the escape at an offset stands for, and the escape's length.
  package static func unescape(_ json: Bytes, at start: Int) -> (Unicode.Scalar, Int)? {
    func unit(at offset: Int) -> UInt32? {
      guard offset + 6 <= json.count, json[offset] == backslash,
        json[offset + 1] == UInt8(ascii: "u"), json[offset + 2] >= UInt8(ascii: "0")
      else { return nil }
      return UInt32(String(decoding: json[offset + 2..<offset + 6], as: UTF8.self), radix: 16)
    }
    guard let first = unit(at: start) else {
      let letters = zip(#""\/bfnrt"#.utf8, "\"\\/\u{8}\u{C}\n\r\t".unicodeScalars)
      return letters.first { start + 1 < json.count && $0.0 == json[start + 1] }.map { ($0.1, 2) }
    }
    if let scalar = Unicode.Scalar(first) { return (scalar, 6) }
    guard first < 0xDC00, let low = unit(at: start + 6), (0xDC00..<0xE000).contains(low)
    else { return nil }
    return Unicode.Scalar(0x10000 + (first - 0xD800) << 10 + (low - 0xDC00)).map { ($0, 12) }
  }
}

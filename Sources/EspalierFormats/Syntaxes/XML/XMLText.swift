import Espalier

extension ByteBuffer {
  private static let entities: [(name: StaticString, character: Unicode.Scalar)] = [
    ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"),
    ("&nbsp;", "\u{A0}"),
  ]

  /// Appends the character that a reference such as `&amp;` or `&#38;` stands for, and returns its
  /// end. Nil if none starts there.
  mutating func append(referenceIn text: Bytes, at start: Int) -> Int? {
    guard text[start] == UInt8(ascii: "&") else { return nil }
    for (name, character) in Self.entities where text.has(name, at: start) {
      append(scalar: character)
      return start + name.utf8CodeUnitCount
    }
    guard text.has("&#", at: start) else { return nil }
    let isHex = text.has("x", at: start + 2) || text.has("X", at: start + 2)
    let first = start + (isHex ? 3 : 2)
    let end = text.skipping(from: first) { $0.isDigit || $0.isLetter }
    guard text.has(";", at: end),
      let value = UInt32(text.part(first..<end).text, radix: isHex ? 16 : 10),
      let character = Unicode.Scalar(value)
    else { return nil }
    append(scalar: character)
    return end + 1
  }

  /// Appends text with its references replaced. A line break becomes a line feed, or in an attribute a space.
  mutating func append(decodingXML text: Bytes, isAttribute: Bool) {
    var index = 0
    while index < text.count {
      let end = text.skipping(from: index) { $0 != UInt8(ascii: "&") && $0 >= 0x20 }
      append(text.part(index..<end))
      guard end < text.count else { return }
      if let after = append(referenceIn: text, at: end) {
        index = after
        continue
      }
      index = end + (text.has("\r\n", at: end) ? 2 : 1)
      append(isAttribute && text[end].isSpace ? 0x20 : text[end].isLineEnd ? 0x0A : text[end])
    }
  }

  /// Appends an attribute's value. A character that XML can't hold at all becomes U+FFFD.
  mutating func append(encodingXML text: Bytes) {
    text.forEachScalar { scalar, bytes, _ in
      switch scalar {
      case "&": append("&amp;")
      case "<": append("&lt;")
      case ">": append("&gt;")
      case "\"": append("&quot;")
      case _ where !scalar.fitsInXML: append("\u{FFFD}")
      case _ where scalar.isControl: append("&#\(scalar.value);")
      default: append(bytes)
      }
    }
  }
}

extension Unicode.Scalar {
  var fitsInXML: Bool { value < 0x20 ? UInt8(value).isSpace : value != 0xFFFE && value != 0xFFFF }
}

import Espalier

extension Bytes {
  /// Passes on each character of UTF-8 text with its bytes, and whether it is the first or the last.
  func forEachScalar(_ body: (Unicode.Scalar, Bytes, _ isAtEdge: Bool) -> Void) {
    var start = 0
    while start < count {
      let (scalar, end) = self.scalar(at: start)
      body(scalar, part(start..<end), start == 0 || end == count)
      start = end
    }
  }
}

extension Unicode.Scalar {
  var isControl: Bool { value < 0x20 || (0x7F...0x9F).contains(value) }

  /// Whether readers drop it from the ends of a name.
  var isTrimmed: Bool { self == " " || self == "\u{A0}" || self == "\u{FEFF}" }
}

extension ByteBuffer {
  mutating func append(scalar: Unicode.Scalar) {
    UTF8.encode(scalar) { append($0) }
  }
}

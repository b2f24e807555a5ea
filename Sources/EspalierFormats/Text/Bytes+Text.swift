import Espalier

extension Bytes {
  func part(from start: Int) -> Bytes {
    part(start..<count)
  }

  /// Whether some text stands at an offset.
  @inline(__always)
  func has(_ text: StaticString, at offset: Int = 0) -> Bool {
    // Inlined, this loop over a literal is a few comparisons, where `memcmp` is a call.
    offset >= 0 && offset + text.utf8CodeUnitCount <= count
      && text.bytes.indices.allSatisfy { self[offset &+ $0] == text.utf8Start[$0] }
  }

  func has(_ other: Bytes, at offset: Int) -> Bool {
    offset >= 0 && offset + other.count <= count
      && part(offset..<offset + other.count).equals(other)
  }

  @inline(__always)
  func equals(_ text: StaticString) -> Bool {
    count == text.utf8CodeUnitCount && has(text)
  }

  func offset(of text: StaticString, from start: Int = 0) -> Int? {
    offset(of: text.bytes, from: start)
  }

  func offset(of other: Bytes, from start: Int = 0) -> Int? {
    guard let first = other.first else { return nil }
    var index = start
    while index < count {
      if self[index] == first, has(other, at: index) { return index }
      index += 1
    }
    return nil
  }

  /// The number of lines that end in a range, whether with LF, CRLF or CR.
  func lineBreaks(in range: Range<Int>) -> Int {
    var breaks = 0
    for index in range where self[index] &- 0x0A <= 3 {
      if self[index] == 0x0A || (self[index] == 0x0D && !has("\n", at: index + 1)) { breaks &+= 1 }
    }
    return breaks
  }

  /// How many bytes ``trimmed`` takes from the start.
  var leadingSpace: Int {
    var start = 0
    while start < count {
      let length =
        self[start].isSpace
        ? 1
        : self[start] < 0xC2 ? 0 : has("\u{A0}", at: start) ? 2 : has("\u{FEFF}", at: start) ? 3 : 0
      if length == 0 { break }
      start += length
    }
    return start
  }

  /// The bytes without the white space at their ends. That includes the no-break space, which comes with text
  /// from web pages, and at the start the byte order mark of a file that was joined on.
  @inline(__always)
  var trimmed: Bytes {
    count > 0 && self[0] &- 0x21 < 0x60 && self[count - 1] &- 0x21 < 0x60 ? self : trimmedInFull
  }

  private var trimmedInFull: Bytes {
    let start = leadingSpace
    var end = count
    while start < end {
      let length = self[end - 1].isSpace ? 1 : has("\u{A0}", at: end - 2) ? 2 : 0
      if length == 0 { break }
      end -= length
    }
    return part(start..<end)
  }
}

extension StaticString { var bytes: Bytes { Bytes(start: utf8Start, count: utf8CodeUnitCount) } }

extension UInt8 {
  var isSpace: Bool { self == 0x20 || self == 0x09 || isLineEnd }
  var isLineEnd: Bool { self == 0x0A || self == 0x0D }
  var isLowercaseLetter: Bool { self &- UInt8(ascii: "a") < 26 }
  var isLetter: Bool { asciiLowercased.isLowercaseLetter }
  var isPunctuation: Bool { (0x21...0x7E).contains(self) && !isLetter && !isDigit }

  func isOne(of characters: StaticString) -> Bool {
    characters.bytes.contains(self)
  }
}

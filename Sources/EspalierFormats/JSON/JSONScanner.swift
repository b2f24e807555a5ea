import Espalier

/// Reads strict JSON a token at a time, to any depth.
struct JSONScanner: ~Copyable {
  enum Token: Equatable {
    case openObject, openArray, close
    case key(String)
    case string(String)
    /// As it is written, so that no digit is lost.
    case number(String)
    case bool(Bool)
    case null
  }

  private enum Expecting {
    case value, firstItem, nextItem, end
  }

  /// Valid UTF-8.
  private let text: Bytes
  private var position: Int = 0
  /// The bracket that closes each open container.
  private var closers: [UInt8] = []
  private var expecting: Expecting = .value

  init(_ text: Bytes) {
    self.text = text
  }

  var depth: Int { closers.count }

  /// Nil after the one value that the text holds.
  mutating func next() throws -> Token? {
    skipSpace()
    switch expecting {
    case .end:
      guard position == text.count else { throw malformed("there is more after the JSON value") }
      return nil
    case .value:
      return try value()
    case .firstItem, .nextItem:
      if let closer: UInt8 = closers.last, take(closer) {
        closers.removeLast()
        return finished(.close)
      }
      if expecting == .nextItem { try require(",") }
      guard closers.last == UInt8(ascii: "}") else { return try value() }
      try require("\"")
      let key: String = try restOfString()
      try require(":")
      expecting = .value
      return .key(key)
    }
  }

  private mutating func value() throws -> Token {
    skipSpace()
    for (opener, closer, token) in [("{", "}", Token.openObject), ("[", "]", .openArray)]
      as [(Unicode.Scalar, Unicode.Scalar, Token)]
    where take(UInt8(ascii: opener)) {
      closers.append(UInt8(ascii: closer))
      expecting = .firstItem
      return token
    }
    if take(UInt8(ascii: "\"")) { return finished(.string(try restOfString())) }
    for (word, token) in [("true", Token.bool(true)), ("false", .bool(false)), ("null", .null)]
    where text[position...].starts(with: word.utf8) {
      position += word.utf8.count
      return finished(token)
    }
    return finished(.number(try number()))
  }

  private mutating func finished(_ token: Token) -> Token {
    expecting = closers.isEmpty ? .end : .nextItem
    return token
  }

  private mutating func number() throws -> String {
    let start: Int = position
    _ = take(UInt8(ascii: "-"))
    if !take(UInt8(ascii: "0")) { try digits() }
    if take(UInt8(ascii: ".")) { try digits() }
    if take(UInt8(ascii: "e")) || take(UInt8(ascii: "E")) {
      _ = take(UInt8(ascii: "+")) || take(UInt8(ascii: "-"))
      try digits()
    }
    return text.part(start..<position).text
  }

  private mutating func digits() throws {
    let start: Int = position
    while position < text.count, text[position] &- UInt8(ascii: "0") < 10 { position += 1 }
    guard position > start else { throw malformed("a JSON value was expected") }
  }

  private mutating func restOfString() throws -> String {
    var string: String = ""
    while true {
      let start: Int = position
      while position < text.count, text[position] >= 0x20, text[position] != 0x22,
        text[position] != 0x5C
      { position += 1 }
      string += text.part(start..<position).text
      if take(UInt8(ascii: "\"")) { return string }
      guard take(UInt8(ascii: "\\")) else { throw malformed("a string holds a control character") }
      string.unicodeScalars.append(try escaped())
    }
  }

  private mutating func escaped() throws -> Unicode.Scalar {
    for (letter, meaning) in zip(#""\/bfnrt"#.utf8, "\"\\/\u{8}\u{C}\n\r\t".unicodeScalars)
    where take(letter) { return meaning }
    var value: UInt32 = try codeUnit()
    if (0xD800..<0xDC00).contains(value), take(UInt8(ascii: "\\")) {
      let low: UInt32 = try codeUnit()
      if (0xDC00..<0xE000).contains(low) {
        value = 0x10000 + (value - 0xD800) << 10 + (low - 0xDC00)
      }
    }
    guard let scalar: Unicode.Scalar = Unicode.Scalar(value) else {
      throw malformed("a string holds half of a character")
    }
    return scalar
  }

  private mutating func codeUnit() throws -> UInt32 {
    guard take(UInt8(ascii: "u")), position + 4 <= text.count, text[position] >= UInt8(ascii: "0"),
      let unit: UInt32 = UInt32(text.part(position..<position + 4).text, radix: 16)
    else { throw malformed("a string holds an unknown escape") }
    position += 4
    return unit
  }

  private mutating func require(_ character: Unicode.Scalar) throws {
    skipSpace()
    guard take(UInt8(ascii: character)) else { throw malformed("\(character) was expected") }
  }

  private mutating func take(_ byte: UInt8) -> Bool {
    guard position < text.count, text[position] == byte else { return false }
    position += 1
    return true
  }

  private mutating func skipSpace() {
    while take(0x20) || take(0x09) || take(0x0A) || take(0x0D) {}
  }

  private func malformed(_ problem: String) -> EspalierError {
    EspalierError(
      .invalidInput,
      position == text.count ? "the JSON is cut off" : "this is not valid JSON: \(problem)")
  }
}

import Espalier

/// Reads JSON a token at a time, to any depth.
struct JSONScanner: ~Copyable {
  enum Token { case openObject, openArray, close, key, string, number, bool, null }

  private enum Expecting { case value, firstItem, nextItem, end }

  private(set) var line: Int = 1
  /// Valid UTF-8.
  private let source: Bytes
  /// Whether comments, a comma before a closing bracket, and several values in a row are allowed.
  private let isLenient: Bool
  private var position: Int = 0
  /// The bracket that closes each open container.
  private var closers: [UInt8] = []
  private var expecting: Expecting = .value
  private var unescaped: ByteBuffer = ByteBuffer()

  /// The last key's or scalar's text, until the next token. A number keeps every digit.
  private(set) var text: Bytes = .empty

  init(_ source: Bytes, isLenient: Bool = false) {
    self.source = source
    self.isLenient = isLenient
  }

  var depth: Int { closers.count }
  var fractionDone: Double { Double(position) / Double(max(source.count, 1)) }

  static func isValid(_ source: Bytes) -> Bool {
    var scanner = JSONScanner(source, isLenient: true)
    do {
      while try scanner.next() != nil {}
      return true
    } catch {
      return false
    }
  }

  /// Nil at the end of the text.
  mutating func next() throws -> Token? {
    try skipSpace()
    switch expecting {
    case .end:
      guard position < source.count else { return nil }
      guard isLenient else { throw malformed("there is more after the JSON value") }
      return try value()
    case .value:
      return try value()
    case .firstItem, .nextItem:
      if takeCloser() { return finished(.close) }
      if expecting == .nextItem {
        try require(",")
        try skipSpace()
        if isLenient, takeCloser() { return finished(.close) }
      }
      guard closers.last == UInt8(ascii: "}") else { return try value() }
      guard take("\"") else { throw malformed("a key in double quotes was expected") }
      try restOfString()
      try require(":")
      expecting = .value
      return .key
    }
  }

  /// Moves past the container that was just opened, and returns its whole text.
  mutating func skipContainer() throws -> Bytes {
    let start = position - 1
    let level = depth
    while depth >= level, try next() != nil {}
    return source.part(start..<position)
  }

  private mutating func takeCloser() -> Bool {
    guard position < source.count, source[position] == closers.last else { return false }
    position += 1
    closers.removeLast()
    return true
  }

  private mutating func value() throws -> Token {
    if take("\"") {
      try restOfString()
      return finished(.string)
    }
    if take("{") { return opened(.openObject, closer: "}") }
    if take("[") { return opened(.openArray, closer: "]") }
    if take(word: "true") || take(word: "false") { return finished(.bool) }
    // Data frames write a missing value as NaN.
    if take(word: "null") || (isLenient && take(word: "NaN")) { return finished(.null) }
    let start = position
    let number = source.jsonNumber(at: start)
    position = number.end
    guard number.isComplete else { throw malformed("a value was expected") }
    text = source.part(start..<position)
    return finished(.number)
  }

  private mutating func opened(_ token: Token, closer: Unicode.Scalar) -> Token {
    closers.append(UInt8(ascii: closer))
    expecting = .firstItem
    return token
  }

  private mutating func finished(_ token: Token) -> Token {
    expecting = closers.isEmpty ? .end : .nextItem
    return token
  }

  private mutating func restOfString() throws {
    unescaped.removeAll()
    while true {
      let start = position
      position = source.endOfPlainJSONText(from: start)
      text = source.part(start..<position)
      if unescaped.count == 0, take("\"") { return }
      try unescaped.makeRoom(for: text.count + 4)
      unescaped.append(text)
      if take("\"") { break }
      guard source.has("\\", at: position) else {
        throw malformed("a string holds a control character")
      }
      guard let (scalar, length) = CanonicalJSON.unescape(source, at: position) else {
        throw malformed("a string holds an unknown escape, or half of a character,")
      }
      unescaped.append(scalar: scalar)
      position += length
    }
    text = unescaped.bytes
  }

  private mutating func require(_ character: Unicode.Scalar) throws {
    try skipSpace()
    guard take(character) else { throw malformed("\(quoted(character)) was expected") }
  }

  private mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard position < source.count, source[position] == character.value else { return false }
    position += 1
    return true
  }

  private mutating func take(word: StaticString) -> Bool {
    guard source.has(word, at: position) else { return false }
    text = word.bytes
    position += text.count
    return true
  }

  @inline(__always)
  private mutating func skipSpace() throws {
    guard position < source.count,
      source[position] <= 0x20 || source[position] == 0x2F || source[position] == 0xEF
    else { return }
    try skipSpaceAndComments()
  }

  private mutating func skipSpaceAndComments() throws {
    while position < source.count {
      var end = source.skipping(from: position) { $0 == 0x20 }
      if end == position, source[end].isSpace { end += 1 }
      if end == position {
        guard isLenient, source[position] == 0x2F || source[position] == 0xEF,
          let aside = try endOfAside()
        else { return }
        end = aside
      }
      if source[position] != 0x20 { line += source.lineBreaks(in: position..<end) }
      position = end
    }
  }

  /// The end of a comment, or of the byte order mark of a file that was joined on.
  private func endOfAside() throws -> Int? {
    if source.has("\u{FEFF}", at: position) { return position + 3 }
    if source.has("//", at: position) { return source.skipping(from: position) { !$0.isLineEnd } }
    guard source.has("/*", at: position) else { return nil }
    guard let end = source.offset(of: "*/", from: position + 2) else { throw Self.cutOff }
    return end + 2
  }

  private static var cutOff: EspalierError { EspalierError(.invalidInput, "the JSON is cut off") }

  private func malformed(_ problem: String) -> EspalierError {
    guard position < source.count else { return Self.cutOff }
    let near = source.part(position..<min(position + 24, source.count)).trimmed.text
    return EspalierError(.invalidInput, "this is not valid JSON: \(problem) at \(quoted(near))")
  }
}

import Espalier

/// Reads JSON a token at a time, to any depth.
struct JSONScanner: ~Copyable {
  enum Token { case openObject, openArray, close, key, string, number, bool, null }

  private enum Expecting { case value, firstItem, nextItem, end }

  private(set) var line: Int = 1
  /// The text to scan, which must be valid UTF-8.
  private let input: Bytes
  /// Whether comments, a comma before a closing bracket, and several values in a row are allowed.
  private let isLenient: Bool
  private var position: Int = 0
  /// The bracket that closes each open container.
  private var closers: [UInt8] = []
  private var expecting: Expecting = .value
  private var unescaped: ByteBuffer = ByteBuffer()

  /// The last key's or scalar's text, until the next token. A number keeps every digit.
  private(set) var text: Bytes = .empty

  init(_ input: Bytes, isLenient: Bool = false) {
    self.input = input
    self.isLenient = isLenient
  }

  var depth: Int { closers.count }
  var fractionDone: Double { Double(position) / Double(max(input.count, 1)) }

  static func isValid(_ input: Bytes) -> Bool {
    var scanner = JSONScanner(input, isLenient: true)
    do {
      while try scanner.next() != nil {}
      return true
    } catch {
      return false
    }
  }

  /// Reads the next token, or returns nil at the end of the text.
  mutating func next() throws -> Token? {
    try skipSpace()
    switch expecting {
    case .end:
      guard position < input.count else { return nil }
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
    return input.part(start..<position)
  }

  private mutating func takeCloser() -> Bool {
    guard position < input.count, input[position] == closers.last else { return false }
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
    let number = input.jsonNumber(at: start)
    position = number.end
    guard number.isComplete else { throw malformed("a value was expected") }
    text = input.part(start..<position)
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
      position = input.endOfPlainJSONText(from: start)
      text = input.part(start..<position)
      if unescaped.count == 0, take("\"") { return }
      try unescaped.makeRoom(for: text.count + 4)
      unescaped.append(text)
      if take("\"") { break }
      guard input.has("\\", at: position) else {
        throw malformed("a string holds a control character")
      }
      guard let (scalar, length) = CanonicalJSON.unescape(input, at: position) else {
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
    guard position < input.count, input[position] == character.value else { return false }
    position += 1
    return true
  }

  private mutating func take(word: StaticString) -> Bool {
    guard input.has(word, at: position) else { return false }
    text = word.bytes
    position += text.count
    return true
  }

  @inline(__always)
  private mutating func skipSpace() throws {
    guard position < input.count,
      input[position] <= 0x20 || input[position] == 0x2F || input[position] == 0xEF
    else { return }
    try skipSpaceAndComments()
  }

  private mutating func skipSpaceAndComments() throws {
    while position < input.count {
      var end = input.skipping(from: position) { $0 == 0x20 }
      if end == position, input[end].isSpace { end += 1 }
      if end == position {
        guard isLenient, input[position] == 0x2F || input[position] == 0xEF,
          let aside = try endOfAside()
        else { return }
        end = aside
      }
      if input[position] != 0x20 { line += input.lineBreaks(in: position..<end) }
      position = end
    }
  }

  /// The end of a comment, or of the byte order mark of a file that was joined on.
  private func endOfAside() throws -> Int? {
    if input.has("\u{FEFF}", at: position) { return position + 3 }
    if input.has("//", at: position) { return input.skipping(from: position) { !$0.isLineEnd } }
    guard input.has("/*", at: position) else { return nil }
    guard let end = input.offset(of: "*/", from: position + 2) else { throw Self.cutOff }
    return end + 2
  }

  private static var cutOff: EspalierError { EspalierError(.invalidInput, "the JSON is cut off") }

  private func malformed(_ problem: String) -> EspalierError {
    guard position < input.count else { return Self.cutOff }
    let near = input.part(position..<min(position + 24, input.count)).trimmed.text
    return EspalierError(.invalidInput, "this is not valid JSON: \(problem) at \(quoted(near))")
  }
}

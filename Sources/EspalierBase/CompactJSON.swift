/// JSON without white space, as a node's data is. It is checked and cut up here without SQLite,
/// which a hub may not have.
package struct CompactJSON {
  /// A member's value, whose text someone else owns.
  package struct Value {
    /// A string without its quotes and escapes, and anything else as it is written.
    package let text: Bytes
    package let isString: Bool

    package init(_ text: Bytes, isString: Bool = true) {
      self.text = text
      self.isString = isString
    }
  }

  private let text: Bytes

  package init(_ text: Bytes) {
    self.text = text
  }

  /// Whether it could be a node's data.
  package var isObject: Bool {
    self[0] == "{" && text.count > 2 && endOfValue(at: 0, depth: Limits.dataDepth) == text.count
  }

  /// Whether it could be the value of a key in a node's data.
  package var isValue: Bool { endOfValue(at: 0, depth: Limits.dataDepth - 1) == text.count }

  /// An object's keys, with the text of their values. Of a key that repeats, the first counts.
  package var members: [(key: ExactText, value: String)] {
    var keys: Set<ExactText> = []
    return writtenMembers.filter { keys.insert($0.key).inserted }
  }

  /// The first key that an object has twice.
  package var repeatedKey: ExactText? {
    var keys: Set<ExactText> = []
    return writtenMembers.first { !keys.insert($0.key).inserted }?.key
  }

  private var writtenMembers: [(key: ExactText, value: String)] {
    var members: [(ExactText, String)] = []
    _ = allMembersSatisfy { key, value in
      members.append((ExactText(key.text), value.text))
      return true
    }
    return members
  }

  /// Whether each of an object's members passes a test, which is given its key and its value as JSON.
  package func allMembersSatisfy(_ test: (_ key: Bytes, _ value: Bytes) -> Bool) -> Bool {
    var start = 1
    while let colon = endOfString(at: start),
      let end = endOfValue(at: colon + 1, depth: Limits.dataDepth)
    {
      guard withText(start..<colon, { test($0, text.part(colon + 1..<end)) }) else { return false }
      start = end + 1
    }
    return true
  }

  /// Lends a string without its quotes and escapes, or any other value as it is written.
  package func withText<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
    try withText(0..<text.count, body)
  }

  /// Lends the text of the value of an object's member. Nil if the member is missing or null.
  package func withValue<Result>(of key: Bytes, _ body: (Bytes) throws -> Result) rethrows
    -> Result?
  {
    try withMember(of: key) { try body($0.text) }
  }

  /// Lends a member's value as `withValue` does, together with whether it is a string.
  package func withMember<Result>(of key: Bytes, _ body: (Value) throws -> Result) rethrows
    -> Result?
  {
    var start = 1
    while let colon = endOfString(at: start),
      let end = endOfValue(at: colon + 1, depth: Limits.dataDepth)
    {
      if withText(start..<colon, key.equals) {
        let first = self[colon + 1]
        guard first != "n" else { return nil }
        return try withText(colon + 1..<end) { try body(Value($0, isString: first == "\"")) }
      }
      start = end + 1
    }
    return nil
  }

  /// Whether any string, number or boolean in it passes a test, at any depth. Keys are not tested.
  package func containsValue(where test: (Bytes) -> Bool) -> Bool {
    var index = 0
    while index < text.count {
      guard !"{}[],:".unicodeScalars.contains(self[index]),
        let end = endOfString(at: index) ?? endOfNumber(at: index) ?? endOfWord(at: index)
      else {
        index += 1
        continue
      }
      if self[end] != ":", self[index] != "n", withText(index..<end, test) { return true }
      index = end
    }
    return false
  }

  /// The object with these members, or nil if there are none.
  package static func object(of members: [(key: ExactText, value: String)]) -> String? {
    var json: [UInt8] = []
    for (key, value) in members {
      json += (json.isEmpty ? #"{""# : #",""#).utf8
      key.text.withBytes { $0.escapeForJSON { json += $0 } }
      json += #"":"#.utf8
      json += value.utf8
    }
    return json.isEmpty ? nil : String(decoding: json + "}".utf8, as: UTF8.self)
  }

  /// The byte at an offset as a character, or NUL past the end.
  private subscript(index: Int) -> Unicode.Scalar {
    Unicode.Scalar(index < text.count ? text[index] : 0)
  }

  private func withText<Result>(_ token: Range<Int>, _ body: (Bytes) throws -> Result) rethrows
    -> Result
  {
    guard self[token.lowerBound] == "\"" else { return try body(text.part(token)) }
    let inside = token.lowerBound + 1..<token.upperBound - 1
    let bytes = text.part(inside)
    return try bytes.contains(UInt8(ascii: "\\")) ? unescaped(inside).withBytes(body) : body(bytes)
  }

  private func endOfValue(at start: Int, depth: Int) -> Int? {
    if let end = endOfString(at: start) { return end }
    var index: Int = start
    var closers: [Unicode.Scalar] = []
    while true {
      if closers.last == "}" {
        guard let colon = endOfString(at: index), self[colon] == ":" else { return nil }
        index = colon + 1
      }
      if self[index] == "{" || self[index] == "[" {
        guard closers.count < depth else { return nil }
        closers.append(self[index] == "{" ? "}" : "]")
        index += 1
        if self[index] != closers.last { continue }
      } else {
        guard let end = endOfString(at: index) ?? endOfNumber(at: index) ?? endOfWord(at: index)
        else { return nil }
        index = end
      }
      while self[index] == closers.last {
        closers.removeLast()
        index += 1
      }
      if closers.isEmpty { return index }
      guard self[index] == "," else { return nil }
      index += 1
    }
  }

  private func endOfString(at start: Int) -> Int? {
    guard self[start] == "\"" else { return nil }
    var index = text.endOfPlainJSONText(from: start + 1)
    while self[index] == "\\", let (_, length) = CanonicalJSON.unescape(text, at: index) {
      index = text.endOfPlainJSONText(from: index + length)
    }
    return self[index] == "\"" ? index + 1 : nil
  }

  private func endOfNumber(at start: Int) -> Int? {
    let number = text.jsonNumber(at: start)
    return number.isComplete ? number.end : nil
  }

  private func endOfWord(at start: Int) -> Int? {
    ["true", "false", "null"].first { text.dropFirst(start).starts(with: $0.utf8) }
      .map { start + $0.utf8.count }
  }

  private func unescaped(_ range: Range<Int>) -> String {
    var bytes: [UInt8] = []
    var index: Int = range.lowerBound
    while index < range.upperBound {
      let escape = self[index] == "\\" ? CanonicalJSON.unescape(text, at: index) : nil
      if let escape { bytes += escape.0.utf8 } else { bytes.append(text[index]) }
      index += escape?.1 ?? 1
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}

import Espalier

/// Reads the tags of HTML, and pairs none of them up.
struct HTMLScanner {
  struct Tag {
    /// The tag's name in lower case, after a slash if it is an end tag.
    let name: String
    /// The attributes, whose values still have their references, as does the text.
    let attributes: [(name: String, value: Bytes)]
    /// The text from this tag to the next one.
    let text: Bytes
    let line: Int
  }

  private let input: Bytes
  private var position: Int = 0
  private var counted: (offset: Int, line: Int) = (0, 1)

  init(_ input: Bytes) {
    self.input = input
  }

  var fractionDone: Double { Double(position) / Double(max(input.count, 1)) }

  mutating func next() throws -> Tag? {
    position = startOfTag(from: position)
    while input.has("<!--", at: position) {
      position = startOfTag(from: input.offset(of: "-->", from: position) ?? input.count)
    }
    guard position < input.count else { return nil }
    counted = (position, counted.line + input.lineBreaks(in: counted.offset..<position))
    position += 1
    let name = word()
    var attributes: [(name: String, value: Bytes)] = []
    while true {
      position = input.skipping(from: position) { $0.isSpace || $0 == UInt8(ascii: "/") }
      guard position < input.count else {
        throw EspalierError.malformed(line: counted.line, "the HTML is cut off")
      }
      if input.has(">", at: position) { break }
      attributes.append((word(), value()))
      try EspalierError.locating("line \(counted.line)") {
        try InputLimit.tag.check(position - counted.offset)
      }
    }
    let start = position + 1
    position = startOfTag(from: start)
    return Tag(
      name: name, attributes: attributes, text: input.part(start..<position), line: counted.line)
  }

  /// The offset of the next tag. A `<` that no name follows is text.
  private func startOfTag(from start: Int) -> Int {
    var index = input.skipping(from: start) { $0 != UInt8(ascii: "<") }
    while index + 1 < input.count, !input[index + 1].isLetter, !input[index + 1].isOne(of: "/!") {
      index = input.skipping(from: index + 1) { $0 != UInt8(ascii: "<") }
    }
    return index
  }

  private mutating func word() -> String {
    let start = position
    position = input.skipping(from: min(start + 1, input.count)) {
      !$0.isSpace && !$0.isOne(of: "=>/")
    }
    return input.part(start..<min(position, start + 100)).text.lowercased()
  }

  private mutating func value() -> Bytes {
    guard input.has("=", at: position) else { return .empty }
    let quote =
      position + 1 < input.count && input[position + 1].isOne(of: "\"'")
      ? input[position + 1] : nil
    let start = position + (quote == nil ? 1 : 2)
    let end = input.skipping(from: start) { byte in
      quote.map { byte != $0 } ?? (!byte.isSpace && byte != UInt8(ascii: ">"))
    }
    position = min(end + (quote == nil ? 0 : 1), input.count)
    return input.part(start..<end)
  }
}

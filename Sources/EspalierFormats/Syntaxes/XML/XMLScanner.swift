import Espalier

/// Reads XML a token at a time, to any depth. It follows no reference to anything outside the text,
/// and forgives the bare `&`, `<` and quotes that exported feeds have in their attributes.
struct XMLScanner: ~Copyable {
  enum Token {
    /// The start of an element, its end, or text. An empty element gives both a start and an end.
    case start, end, text
  }

  /// The line on which the token starts.
  private(set) var line: Int = 1
  /// The name of the element that starts or ends.
  private(set) var name: Bytes = .empty
  /// The attributes of an element that starts. The values are ranges of `text`.
  private(set) var attributes: [(name: Bytes, value: Range<Int>)] = []

  private let input: Bytes

  private var position: Int = 0
  private var countedUpTo: Int = 0
  private var open: [Bytes] = []
  private var isEmptyElement: Bool = false
  private var hasRoot: Bool = false
  private var decoded: ByteBuffer = ByteBuffer()

  init(_ input: Bytes) {
    self.input = input
  }

  /// The token's text with its references replaced, until the next token.
  var text: Bytes { decoded.bytes }
  var depth: Int { open.count }
  var fractionDone: Double { Double(position) / Double(max(input.count, 1)) }

  /// The element's name without its namespace's prefix.
  var localName: Bytes { Self.local(name) }

  static func local(_ name: Bytes) -> Bytes {
    name.part(from: name.lastIndex(of: UInt8(ascii: ":")).map { $0 + 1 } ?? 0)
  }

  /// The value of the attribute with this local name, until the next token.
  func attribute(_ wanted: StaticString) -> Bytes? {
    attributes.first { Self.local($0.name).equals(wanted) }.map { text.part($0.value) }
  }

  /// The local name of the outermost element, in lower case.
  static func rootName(of input: Bytes) throws -> String {
    var scanner = XMLScanner(input)
    _ = try scanner.next()
    return scanner.localName.text.lowercased()
  }

  /// Reads the next token, or returns nil after the outermost element.
  mutating func next() throws -> Token? {
    decoded.removeAll()
    if isEmptyElement {
      isEmptyElement = false
      open.removeLast()
      return .end
    }
    while position < input.count {
      line += input.lineBreaks(in: countedUpTo..<position)
      countedUpTo = position
      if let token = try scan() { return token }
    }
    guard hasRoot, open.isEmpty else { throw cutOff }
    return nil
  }

  /// Takes white space and then a whole element, if that is only a name around one line of text without
  /// references. Most of a property list is such.
  mutating func takePlainElement() -> (name: Bytes, text: Bytes)? {
    let start = input.skipping(from: position, while: \.isSpace)
    guard !isEmptyElement, !open.isEmpty, input.has("<", at: start) else { return nil }
    let name = input.part(start + 1..<input.skipping(from: start + 1, while: \.isLetter))
    let first = start + name.count + 2
    guard !name.isEmpty, input.has(">", at: first - 1) else { return nil }
    let end = input.skipping(from: first) { $0 != 0x3C && $0 != 0x26 && $0 >= 0x20 }
    guard input.has("</", at: end), input.has(">", at: end + 2 + name.count),
      input.has(name, at: end + 2)
    else { return nil }
    line += input.lineBreaks(in: countedUpTo..<start)
    position = end + 3 + name.count
    countedUpTo = position
    return (name, input.part(first..<end))
  }

  func malformed(_ problem: String) -> EspalierError {
    EspalierError.malformed(line: line, problem)
  }

  private var cutOff: EspalierError { malformed("the XML is cut off") }

  /// Reads one piece of markup or text, and returns nil if it is one that is skipped.
  private mutating func scan() throws -> Token? {
    guard input[position] == UInt8(ascii: "<") else {
      let start = position
      position = input.skipping(from: start) { $0 != UInt8(ascii: "<") }
      let text = input.part(start..<position)

      guard open.isEmpty else {
        if text.count > 1_024 { try LargeMemory.require(4 * text.count) }
        decoded.append(decodingXML: text, isAttribute: false)
        return .text
      }
      guard text.trimmed.isEmpty else {
        throw malformed("there is text outside the outermost element")
      }
      return nil
    }
    if input.has("</", at: position) { return try endTag() }
    if input.has("<!--", at: position) {
      _ = try take(from: 4, through: "-->")
    } else if input.has("<?", at: position) {
      _ = try take(from: 2, through: "?>")
    } else if input.has("<![CDATA[", at: position), !open.isEmpty {
      let text = try take(from: 9, through: "]]>")
      try LargeMemory.require(4 * text.count)
      decoded.append(text)
      return .text
    } else if input.has("<!", at: position) {
      let start = position
      if try take(from: 2, through: ">").offset(of: "[") != nil {
        position = start
        guard input.offset(of: "<!ENTITY", from: start) == nil else {
          throw malformed(
            "the DOCTYPE declares entities, which are not read; remove it, and write their text out"
          )
        }
        _ = try take(from: 2, through: "]")
        _ = try take(from: 0, through: ">")
      }
    } else {
      return try startTag()
    }
    return nil
  }

  private mutating func take(from offset: Int, through closer: StaticString) throws -> Bytes {
    let start = position + offset
    guard let end = input.offset(of: closer, from: start) else { throw cutOff }
    position = end + closer.utf8CodeUnitCount
    return input.part(start..<end)
  }

  private mutating func endTag() throws -> Token {
    if let expected = open.last, input.has(">", at: position + 2 + expected.count),
      input.has(expected, at: position + 2)
    {
      name = open.removeLast()
      position += 3 + expected.count
      return .end
    }
    name = try take(from: 2, through: ">").trimmed

    guard let expected = open.popLast(), expected.equals(name) else {
      throw malformed("\(quoted("</\(name.text)>")) does not close the element that is open here")
    }
    return .end
  }

  private mutating func startTag() throws -> Token {
    guard !hasRoot || !open.isEmpty else {
      throw malformed("there is more after the outermost element")
    }
    position += 1
    name = try takeName()
    if !attributes.isEmpty { attributes.removeAll(keepingCapacity: true) }
    while true {
      position = input.skipping(from: position, while: \.isSpace)
      isEmptyElement = input.has("/>", at: position)
      if isEmptyElement || input.has(">", at: position) { break }
      let attribute = try takeName()
      guard let opening = openingQuote(afterName: position),
        let closing = closingQuote(for: opening)
      else {
        guard input.offset(of: ">", from: position) != nil else { throw cutOff }
        throw malformed("the value of \(quoted(attribute.text)) is not in a pair of quotes")
      }
      try checkTag(through: closing, in: attribute)
      let start = decoded.count
      decoded.append(decodingXML: input.part(opening + 1..<closing), isAttribute: true)
      attributes.append((attribute, start..<decoded.count))
      position = closing + 1
    }
    position += isEmptyElement ? 2 : 1
    try open.requireRoomToAppend()
    open.append(name)
    hasRoot = true
    return .start
  }

  /// Refuses a tag that is too long. Only memory bounds the data of an exported node, as it does in a store.
  private func checkTag(through end: Int, in attribute: Bytes) throws {
    let size = end - countedUpTo
    guard size > InputLimit.tag.bytes else { return }
    try EspalierError.locating("line \(line)") {
      try name.equals("outline") && attribute.equals("data")
        ? LargeMemory.require(8 * size) : InputLimit.tag.check(size)
    }
  }

  private mutating func takeName() throws -> Bytes {
    let start = position
    position = endOfName(from: start)
    guard position + 1 < input.count || input.has(">", at: position) else { throw cutOff }
    guard position > start else { throw malformed("a tag is malformed; write a < in text as &lt;") }
    return input.part(start..<position)
  }

  private func endOfName(from start: Int) -> Int {
    input.skipping(from: start) {
      $0.isLetter || $0.isDigit || $0 >= 0x80 || $0 != 0x3E && $0.isOne(of: "_-.:")
    }
  }

  private func openingQuote(afterName end: Int) -> Int? {
    let equals = input.skipping(from: end, while: \.isSpace)
    guard input.has("=", at: equals) else { return nil }
    let quote = input.skipping(from: equals + 1, while: \.isSpace)
    return quote < input.count && input[quote].isOne(of: "\"'") ? quote : nil
  }

  /// The first quote that the tag's end or another attribute follows, outside any HTML tag in the
  /// value. It never lies past another element like this one.
  private func closingQuote(for opening: Int) -> Int? {
    var isInHTML = false
    var isInHTMLValue = false
    for index in opening + 1..<input.count {
      let byte = input[index]
      if byte == input[opening] {
        if isInHTMLValue || (isInHTML && input[index - 1] == UInt8(ascii: "=")) {
          isInHTMLValue.toggle()
        } else if endsValue(at: index) {
          return index
        }
      } else if byte == UInt8(ascii: "<") {
        if input.has(name, at: index + 1)
          || (input.has("/", at: index + 1) && input.has(name, at: index + 2))
        {
          return nil
        }
        isInHTML = index + 1 < input.count && input[index + 1].isLetter
      } else if byte == UInt8(ascii: ">"), !isInHTMLValue {
        isInHTML = false
      }
    }
    return nil
  }

  private func endsValue(at quote: Int) -> Bool {
    let next = input.skipping(from: quote + 1, while: \.isSpace)
    if input.has(">", at: next) || input.has("/>", at: next) { return true }
    let end = endOfName(from: next)
    return end > next && openingQuote(afterName: end) != nil
  }
}

import Espalier

/// An item's text as a name: with links as their text, and escapes undone. Other markup stays.
struct MarkdownText: ~Copyable {
  static let expanded: StaticString = "<!-- expanded -->"

  private var plain: ByteBuffer = ByteBuffer()
  /// The target of the first link.
  private(set) var link: Bytes?
  private(set) var traits: SourceTraits = []

  var name: Bytes { plain.bytes }

  /// Reads an item's text. The results last until the next call, and for as long as `input` does.
  mutating func read(_ input: Bytes) {
    plain.removeAll()
    link = nil
    traits = []
    var text = input
    if text.count >= 3, text.has("["), text[1].isOne(of: " xX"), text.has("]", at: 2),
      text.count == 3 || text[3].isSpace
    {
      traits = text[1] == 0x20 ? .unselected : .selected
      text = text.part(from: 3).trimmed
    }
    // An outliner's handles for folding.
    if text.has("[+] ") || text.has("[-] ") { text = text.part(from: 3).trimmed }
    if text.has(Self.expanded, at: text.count - Self.expanded.utf8CodeUnitCount) {
      traits.insert(.expanded)
    }
    append(text)
  }

  private mutating func append(_ text: Bytes) {
    // Where each `[` that is still open went.
    var brackets: [Int] = []
    var linkBrackets: [Int] = []
    var index = 0
    var hasClosingTick = true
    var hasCommentEnd = true
    var hasClosingParenthesis = true
    while index < text.count {
      var next = index + 1
      if text[index] == UInt8(ascii: "\\"), next < text.count, text[next].isPunctuation {
        plain.append(text[next])
        next += 1
      } else if hasCommentEnd, text.has("<!--", at: index) || text.has(" <!--", at: index) {
        let closing = text.offset(of: "-->", from: index)
        hasCommentEnd = closing != nil
        next = closing.map { $0 + 3 } ?? index
      } else if let end = plain.append(referenceIn: text, at: index) {
        next = end
      } else if text[index] == UInt8(ascii: "`"), hasClosingTick {
        let closing = text.offset(of: "`", from: next)
        hasClosingTick = closing != nil
        next = closing.map { $0 + 1 } ?? next
        plain.append(text.part(index..<next))
      } else if text[index] == UInt8(ascii: "]"), let opening = brackets.popLast(),
        hasClosingParenthesis, text.has("(", at: next)
      {
        let end = Self.endOfTarget(in: text, from: next + 1)
        hasClosingParenthesis = end != nil
        if let end {
          link = link ?? Self.target(text.part(next + 1..<end))
          linkBrackets.append(opening)
          if opening > 0, plain.bytes[opening - 1] == UInt8(ascii: "!") {
            linkBrackets.append(opening - 1)
          }
          next = end + 1
        } else {
          plain.append(text[index])
        }
      } else {
        if text[index] == UInt8(ascii: "[") { brackets.append(plain.count) }
        plain.append(text[index])
      }
      index = next
    }
    guard !linkBrackets.isEmpty else { return }
    let dropped = Set(linkBrackets)
    let kept = plain.bytes.indices.filter { !dropped.contains($0) }.map { plain.bytes[$0] }
    plain.removeAll()
    kept.withUnsafeBufferPointer { plain.append($0.trimmed) }
  }

  private static func endOfTarget(in text: Bytes, from start: Int) -> Int? {
    var depth = 1
    return (start..<text.count).first { index in
      depth += text[index] == UInt8(ascii: "(") ? 1 : text[index] == UInt8(ascii: ")") ? -1 : 0
      return depth == 0
    }
  }

  /// A link's target, without its title and the angle brackets that may be around it.
  private static func target(_ text: Bytes) -> Bytes {
    let target = text.part(0..<(text.offset(of: " \"") ?? text.count)).trimmed
    return target.has("<") && target.has(">", at: target.count - 1)
      ? target.part(1..<target.count - 1) : target
  }
}

import Espalier

/// All the elements of some XML, in a flat list in which each comes before what it holds.
final class XMLElements {
  struct Element {
    /// The tag's number in `names`.
    let tag: Int
    let line: Int
    let attributes: Range<Int>
    /// Its first piece of text, and for one that holds no elements, all of it.
    var text: Range<Int> = 0..<0
    /// The first element that is not inside it.
    var end: Int = 0
  }

  private static let inlineTags: [StaticString] = [
    "b", "i", "u", "a", "em", "strong", "br", "span", "code", "sub", "sup",
  ]

  let names: Interner = Interner()
  private(set) var elements: [Element] = []
  private var attributes: [(name: Int, value: Range<Int>)] = []
  private var content: ByteBuffer = ByteBuffer()

  init(_ input: Bytes, progress: ReadingProgress) throws {
    var scanner = XMLScanner(input)
    var open: [Int] = []
    while let token = try scanner.next() {
      switch token {
      case .start where open.last == elements.count - 1 && isMarkup(scanner.localName):
        open.append(elements.count - 1)
      case .start:
        let first = attributes.count
        for (name, value) in scanner.attributes where !name.has("xmlns") && !name.has("xsi:") {
          try attributes.requireRoomToAppend()
          attributes.append(
            (try names.add(XMLScanner.local(name)).number, try store(scanner.text.part(value))))
        }
        try elements.requireRoomToAppend()
        open.append(elements.count)
        elements.append(
          Element(
            tag: try names.add(scanner.localName).number, line: scanner.line,
            attributes: first..<attributes.count))
      case .text:
        guard let index = open.last else { continue }
        let known = elements[index].text
        if !known.isEmpty, known.upperBound == content.count, index == elements.count - 1 {
          elements[index].text = try known.lowerBound..<store(scanner.text).upperBound
        } else if known.isEmpty, !scanner.text.trimmed.isEmpty {
          elements[index].text = try store(scanner.text)
        }
      case .end:
        if let index = open.popLast() { elements[index].end = elements.count }
      }
      try progress.step(scanner.fractionDone / 3)
    }
  }

  func tag(of index: Int) -> Bytes { names[elements[index].tag] }
  func text(of index: Int) -> Bytes { content.bytes.part(elements[index].text).trimmed }
  func holdsElements(_ index: Int) -> Bool { elements[index].end > index + 1 }

  func attributes(of index: Int) -> [(name: Int, value: Bytes)] {
    attributes[elements[index].attributes].map { ($0.name, content.bytes.part($0.value)) }
  }

  func attribute(_ name: StaticString, of index: Int) -> Bytes? {
    attributes[elements[index].attributes].first { names[$0.name].equals(name) }.map {
      content.bytes.part($0.value)
    }
  }

  func children(of index: Int) -> [Int] {
    var children: [Int] = []
    var next: Int = index + 1
    while next < elements[index].end {
      children.append(next)
      next = elements[next].end
    }
    return children
  }

  /// Whether a tag only styles text, as `<b>` does in the midst of a field.
  private func isMarkup(_ tag: Bytes) -> Bool {
    elements.last.map { !$0.text.isEmpty && $0.attributes.isEmpty } == true
      && Self.inlineTags.contains { tag.equals($0) }
  }

  private func store(_ text: Bytes) throws -> Range<Int> {
    try content.makeRoom(for: text.count)
    content.append(text)
    return content.count - text.count..<content.count
  }
}

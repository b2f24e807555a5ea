import Espalier

/// Finds the list items and headings of Markdown, where CommonMark puts them. It takes the bullets and
/// no-break spaces of pasted text too.
struct MarkdownBlocks: ~Copyable {
  enum Block {
    /// A list item, whose text is its first paragraph. An outermost list's items have the depth 1.
    case item(depth: Int)
    case heading(level: Int)
    /// A line that continues an item's text.
    case joined(isIndented: Bool)
    /// A line of any other paragraph, or of indented code.
    case prose(isInItem: Bool, isIndented: Bool)
    /// A line of fenced code, HTML or front matter, or a rule.
    case other
  }

  typealias Take = (Block, _ text: Bytes, _ line: Int) throws -> Void

  private struct Container {
    /// The indent of an item's content. Nil for a quote.
    let width: Int?
    /// The number of items around it, with itself.
    let depth: Int
    let isInQuote: Bool
  }

  private enum Leaf {
    case none
    case paragraph(line: Int)
    case fence(Bytes, line: Int)
    /// A block of HTML. A blank line ends one that has no closer.
    case html(closer: Bytes?, line: Int)
  }

  /// A place in a line, whose tab stops are at every fourth column.
  private struct Cursor {
    /// The line from the next character that is not a space.
    private(set) var rest: Bytes
    private var restColumn: Int = 0
    var column: Int = 0

    init(_ line: Bytes) {
      rest = line
      skip(0)
    }

    var indent: Int { restColumn - column }

    mutating func skip(_ length: Int) {
      restColumn += rest.prefix(length).count { $0 & 0xC0 != 0x80 }
      column = restColumn
      rest = rest.part(from: length)
      let spaces = rest.leadingSpace
      for byte in rest.prefix(spaces) where byte < 0x80 || byte == 0xA0 {
        restColumn += byte == 0x09 ? 4 - restColumn % 4 : 1
      }
      rest = rest.part(from: spaces)
    }

    mutating func takeQuote() -> Bool {
      guard indent < 4, rest.has(">") else { return false }
      skip(1)
      column += min(indent, 1)
      return true
    }
  }

  private var containers: [Container] = []
  private var leaf: Leaf = .none
  private var paragraph: ByteBuffer = ByteBuffer()
  /// The line of the innermost item, until its text is known.
  private var unnamedItem: Int?

  /// Passes each block of a text to `take`. `isWhole` is false for a first part, which may end anywhere.
  static func read(
    _ text: Bytes, isWhole: Bool = true, progress: ReadingProgress? = nil, take: Take
  ) throws {
    var blocks = MarkdownBlocks()
    let frontMatter = Self.frontMatterLines(of: text)
    for line in Lines(text) {
      if line.number <= frontMatter {
        try take(.other, .empty, line.number)
      } else {
        try blocks.read(line, take)
      }
      try progress?.step(line.fractionDone)
    }
    switch blocks.leaf {
    case .fence(_, let line), .html(_?, let line):
      guard isWhole, blocks.containers.isEmpty else { break }
      throw EspalierError.malformed(
        line: line, "this block of code or comment never ends; the file may be cut off")
    default: break
    }
    try blocks.close(keeping: 0, take)
  }

  /// The number of lines of front matter. That starts with a key, where a rule would be followed by anything.
  private static func frontMatterLines(of text: Bytes) -> Int {
    var lines = Lines(text)
    guard lines.next()?.bytes.trimmed.equals("---") == true,
      lines.next()?.bytes.first?.isLetter == true
    else { return 0 }
    return lines.first { $0.bytes.trimmed.has("---") }?.number ?? 0
  }

  private mutating func read(_ line: Lines.Line, _ take: Take) throws {
    var cursor = Cursor(line.bytes)
    var kept = continuedContainers(&cursor)
    if kept == containers.count, try continueVerbatim(cursor, line: line.number, take) { return }
    var isInParagraph = if case .paragraph = leaf { true } else { false }
    while !cursor.rest.isEmpty, cursor.indent < 4 {
      let rest = cursor.rest.trimmed
      let interrupts = isInParagraph && kept == containers.count
      if interrupts, rest[0].isOne(of: "=-"), rest.allSatisfy({ $0 == rest[0] }) {
        if case .paragraph(let start) = leaf, containers.isEmpty {
          try take(.heading(level: rest.has("=") ? 1 : 2), paragraph.bytes, start)
        }
        return try close(keeping: kept, take)
      }
      let start = MarkdownLine(rest)
      var width: Int?
      if start.kind == .item {
        // Within a paragraph, a number or a lone dash may just be where the line broke.
        let isFirst = !rest[0].isDigit || Int(rest.part(0..<start.markerLength - 1).text) == 1
        guard !interrupts || (isFirst && !start.text.isEmpty) else { break }
        let outer = cursor.column
        cursor.skip(start.markerLength)
        let gap = cursor.rest.isEmpty || cursor.indent > 4 ? 1 : cursor.indent
        cursor.column += gap
        width = cursor.column - outer
      } else if !cursor.takeQuote() {
        guard
          try startLeaf(
            start, rest, keeping: kept, isInParagraph: isInParagraph, line: line.number, take)
        else { break }
        return
      }
      try close(keeping: kept, take)
      let depth = (containers.last?.depth ?? 0) + (width == nil ? 0 : 1)
      try EspalierError.locating("line \(line.number)") {
        try Limits.checkDepth(containers.count + 1)
      }
      containers.append(
        Container(
          width: width, depth: depth, isInQuote: width == nil || containers.last?.isInQuote == true)
      )
      kept += 1
      isInParagraph = false
      unnamedItem = width == nil ? nil : line.number
    }
    let isNaming = unnamedItem != nil && kept == containers.count
    guard !cursor.rest.isEmpty else {
      if unnamedItem != line.number { try close(keeping: kept, take) }
      return
    }
    if !isInParagraph {
      if !isNaming { try close(keeping: kept, take) }
      if cursor.indent < 4 || isNaming { leaf = .paragraph(line: line.number) }
      paragraph.removeAll()
    }
    if unnamedItem == nil {
      try take(
        .prose(isInItem: containers.last?.depth ?? 0 > 0, isIndented: cursor.indent > 1),
        cursor.rest, line.number)
    } else if isInParagraph {
      try take(.joined(isIndented: line.bytes.leadingSpace > 0), cursor.rest, line.number)
    }
    try paragraph.makeRoom(for: cursor.rest.count + 1)
    if paragraph.count > 0 { paragraph.append(" ") }
    paragraph.append(cursor.rest.trimmed)
  }

  /// How many of the open containers the line goes on with.
  private func continuedContainers(_ cursor: inout Cursor) -> Int {
    // An item that began with a blank line ends at a second.
    var isEmptyItem: Bool { if case .none = leaf { unnamedItem != nil } else { false } }
    if cursor.rest.isEmpty, containers.last?.isInQuote != true {
      return containers.count - (isEmptyItem ? 1 : 0)
    }
    for (index, container) in containers.enumerated() {
      if let width = container.width {
        guard cursor.rest.isEmpty || cursor.indent >= width else { return index }
        cursor.column += width
      } else if !cursor.takeQuote() {
        return index
      }
    }
    return containers.count
  }

  /// Takes a line that belongs to open fenced code or HTML, and returns whether it did.
  private mutating func continueVerbatim(_ cursor: Cursor, line: Int, _ take: Take) throws -> Bool {
    let rest = cursor.rest.trimmed
    switch leaf {
    case .fence(let fence, _):
      if cursor.indent < 4, rest.has(fence, at: 0), rest.allSatisfy({ $0 == fence[0] }) {
        leaf = .none
      }
    case .html(let closer, _):
      if closer.map({ rest.offset(of: $0) != nil }) ?? rest.isEmpty { leaf = .none }
    default:
      return false
    }
    if !rest.isEmpty { try take(.other, rest, line) }
    return true
  }

  /// Starts a heading, fence, rule or HTML block, or returns false if the line is a paragraph's. So is a
  /// heading or HTML that an item starts with.
  private mutating func startLeaf(
    _ start: MarkdownLine, _ rest: Bytes, keeping kept: Int, isInParagraph: Bool, line: Int,
    _ take: Take
  ) throws -> Bool {
    let html = HTMLBlock(startingWith: rest, interrupting: isInParagraph)
    let isName = unnamedItem == line && (start.kind == .prose || start.isHeading)
    guard start.kind != .prose || html != nil, !isName else { return false }
    try close(keeping: kept, take)
    if case .heading(let level) = start.kind, containers.isEmpty {
      let hashes = start.text.reversed().prefix { $0 == UInt8(ascii: "#") }.count
      let title = start.text.part(0..<start.text.count - hashes)
      try take(
        .heading(level: level), title.last?.isSpace ?? true ? title.trimmed : start.text, line)
      return true
    }
    if start.kind == .fence {
      leaf = .fence(rest.part(0..<rest.skipping(from: 0) { $0 == rest[0] }), line: line)
    } else if let html, html.closer.map({ rest.offset(of: $0) == nil }) ?? true {
      leaf = .html(closer: html.closer, line: line)
    }
    try take(.other, rest, line)
    return true
  }

  /// Ends the open leaf, and all but the outer containers.
  private mutating func close(keeping count: Int, _ take: Take) throws {
    if let line = unnamedItem, let depth = containers.last?.depth {
      let hasText = if case .paragraph = leaf { true } else { false }
      try take(.item(depth: depth), hasText ? paragraph.bytes : .empty, line)
    }
    leaf = .none
    unnamedItem = nil
    containers.removeLast(containers.count - count)
  }
}

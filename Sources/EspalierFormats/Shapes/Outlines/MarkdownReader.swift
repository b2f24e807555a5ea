import Espalier

/// Makes a node of each item of a document's lists, and if asked, of each heading.
struct MarkdownReader: ~Copyable {
  private let intake: Intake
  private let usesHeadings: Bool
  private var sections: [(level: Int, node: Int)] = []
  private var items: [(indent: Int, node: Int)] = []
  /// The last item, which the next line may continue.
  private var pending: (indent: Int, line: Int)?
  private var pendingText: ByteBuffer = ByteBuffer()
  private var inline: MarkdownText = MarkdownText()
  private var object: DataObject = DataObject()
  private var skippedHeadings: Int = 0
  private var skippedLines: Int = 0
  private var joinedLines: Int = 0

  init(usesHeadings: Bool, intake: Intake) {
    self.usesHeadings = usesHeadings
    self.intake = intake
  }

  mutating func read(_ text: Bytes) throws {
    intake.note(usesHeadings ? "Markdown headings and lists" : "Markdown lists")
    // What ends the block of code, the comment or the front matter that is being passed over.
    var closer: (text: Bytes, line: Int)?
    for line in Lines(text) {
      let parsed = MarkdownLine(line.bytes)
      if let end = closer?.text {
        if end.equals("-->")
          ? line.bytes.offset(of: end) != nil : line.bytes.trimmed.has(end, at: 0)
        {
          closer = nil
        }
        continue
      }
      closer = Self.closer(of: parsed, in: line, text: text).map { ($0, line.number) }
      if closer != nil || line.isBlank || line.bytes.trimmed.has("<!--") {
        try addPendingItem()
      } else {
        try take(parsed, line: line.number)
      }
      try intake.progress.step(line.fractionDone)
    }
    if let line = closer?.line {
      throw EspalierError.malformed(
        line: line, "this block of code or comment never ends; the file may be cut off")
    }
    try addPendingItem()
    intake.note(skippedHeadings, "heading", "skipped, which `usesHeadings` would make nodes")
    intake.note(joinedLines, "line", "joined to the item above")
    intake.note(skippedLines, "line", "outside the lists skipped")
  }

  private static func closer(of parsed: MarkdownLine, in line: Lines.Line, text: Bytes) -> Bytes? {
    let whole = line.bytes.trimmed
    if parsed.kind == .fence { return whole.part(0..<whole.skipping(from: 0) { $0 == whole[0] }) }
    if whole.has("<!--"), whole.offset(of: "-->") == nil { return ("-->" as StaticString).bytes }
    guard line.number == 1, whole.equals("---") else { return nil }
    // Front matter starts with a key, where a rule would be followed by anything.
    let second = Lines(text).dropFirst().first { _ in true }?.bytes
    return second?.first?.isLetter == true && text.offset(of: "\n---") != nil ? whole : nil
  }

  private mutating func take(_ parsed: MarkdownLine, line: Int) throws {
    if parsed.kind == .prose, let item = pending?.indent, parsed.indent > item {
      joinedLines += 1
      pendingText.append(" ")
      return pendingText.append(parsed.text)
    }
    try addPendingItem()
    switch parsed.kind {
    case .item:
      pending = (parsed.indent, line)
      pendingText.removeAll()
      pendingText.append(parsed.text)
    case .heading(let level) where usesHeadings:
      while let last = sections.last?.level, last >= level { sections.removeLast() }
      items = []
      sections.append((level, try add(parsed.text, line: line)))
    default:
      if parsed.isHeading {
        skippedHeadings += 1
      } else if parsed.kind == .prose {
        skippedLines += 1
      }
      if parsed.indent == 0 { items = [] }
    }
  }

  private mutating func addPendingItem() throws {
    guard let (indent, line) = pending else { return }
    pending = nil
    // One more space is a stray one.
    while let last = items.last?.indent, indent < last + 2 { items.removeLast() }
    items.append((indent, try add(pendingText.bytes, line: line)))
  }

  private mutating func add(_ text: Bytes, line: Int) throws -> Int {
    inline.read(text)
    object.removeAll()
    if let link = inline.link, !link.isEmpty { object.add("url", text: link) }
    return try intake.draft.add(
      Draft.Content(name: inline.name, data: object.finish(), traits: inline.traits, line: line),
      under: items.last?.node ?? sections.last?.node ?? Draft.top)
  }
}

import Espalier

/// Makes a node of each item of a document's lists. Headings are nodes if asked, or if there is no item.
struct MarkdownReader {
  let options: SourceReader
  let collector: NodeCollector

  func read(_ text: Bytes) throws {
    let usesHeadings =
      try options.usesHeadings || !options.ignoresHeadings && Self.hasOnlyHeadings(text)
    collector.note(usesHeadings ? "Markdown headings and lists" : "Markdown lists")
    var sections: [(level: Int, node: Int)] = []
    var items: [Int] = []
    var inline = MarkdownText()
    var object = DataObject()
    var headings = 0
    var joined = 0
    var skipped = 0
    func add(_ text: Bytes, line: Int) throws -> Int {
      inline.read(text)
      object.removeAll()
      if let link = inline.link, !link.isEmpty { object.add("url", text: link) }
      return try collector.draft.add(
        Draft.Content(name: inline.name, data: object.finish(), traits: inline.traits, line: line),
        under: items.last ?? sections.last?.node ?? Draft.top)
    }
    try MarkdownBlocks.read(text, progress: collector.progress) { block, content, line in
      switch block {
      case .item(let depth):
        items.removeLast(max(items.count - depth + 1, 0))
        let node = try add(content, line: line)
        items.append(node)
      case .heading(let level) where usesHeadings:
        while let last = sections.last?.level, last >= level { sections.removeLast() }
        items = []
        let node = try add(content, line: line)
        sections.append((level, node))
      case .heading: headings += 1
      case .joined: joined += 1
      case .prose: skipped += 1
      case .other: break
      }
    }
    collector.note(headings, "heading", "skipped")
    if headings > 0 { collector.remedies.append(.set(.usesHeadings)) }
    collector.note(joined, "line", "joined to the item above")
    collector.note(skipped, "line", "outside the items skipped")
  }

  /// Whether there are headings and no items. It asks what is to become of several headings among items.
  private static func hasOnlyHeadings(_ text: Bytes) throws -> Bool {
    var headings = 0
    var lists = 0
    var isInList = false
    try MarkdownBlocks.read(text) { block, _, _ in
      switch block {
      case .heading:
        headings += 1
        isInList = false
      case .item where !isInList:
        lists += 1
        isInList = true
      default: return
      }
      guard lists < 2, lists == 0 || headings < 3 else {
        throw EspalierError.question(
          "cannot tell whether its headings are nodes",
          [.set(.ignoresHeadings), .set(.usesHeadings)])
      }
    }
    return lists == 0
  }
}

import Espalier

/// Makes a node of each heading of an Org file.
enum OrgReader {
  struct Heading {
    let level: Int
    let name: Bytes
    /// The tags, such as `:work:urgent:`, or empty.
    let tags: Bytes

    init?(_ line: Bytes) {
      level = line.skipping(from: 0) { $0 == UInt8(ascii: "*") }
      guard level > 0, line.has(" ", at: level) else { return nil }
      let text = line.part(from: level).trimmed
      let last = text.part(from: text.lastIndex(where: \.isSpace).map { $0 + 1 } ?? 0)
      let areTags =
        last.count > 2 && last.has(":") && last.last == UInt8(ascii: ":")
        && last.allSatisfy { !$0.isPunctuation || $0.isOne(of: ":_@#%") }
      name = areTags ? text.part(0..<text.count - last.count).trimmed : text
      tags = areTags ? last : .empty
    }
  }

  static func read(_ text: Bytes, into collector: NodeCollector) throws {
    collector.note("Org headings")
    var path: [(level: Int, node: Int)] = []
    var skipped = 0
    var object = DataObject()
    for line in Lines(text) where !line.isBlank {
      guard let heading = Heading(line.bytes) else {
        skipped += 1
        continue
      }
      while let last = path.last?.level, last >= heading.level { path.removeLast() }
      object.removeAll()
      if !heading.tags.isEmpty { object.add("tags", text: heading.tags) }
      let content = Draft.Content(name: heading.name, data: object.finish(), line: line.number)
      path.append(
        (heading.level, try collector.draft.add(content, under: path.last?.node ?? Draft.top)))
      try collector.progress.step(line.fractionDone)
    }
    collector.note(skipped, "line", "under the headings skipped")
  }
}

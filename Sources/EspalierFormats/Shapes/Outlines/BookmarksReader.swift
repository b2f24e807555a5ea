import Espalier

/// Reads the HTML that browsers export: an `H3` is a folder, whose `DL` follows it, and an `A` a leaf.
enum BookmarksReader {
  static func read(_ text: Bytes, into collector: NodeCollector) throws {
    collector.note("bookmarks")
    var scanner = HTMLScanner(text)
    var path: [Int] = []
    var folder: Int?
    var name = ByteBuffer()
    var value = ByteBuffer()
    var object = DataObject()
    var line = 1
    while let tag = try scanner.next() {
      line = tag.line
      switch tag.name {
      case "dl":
        path.append(folder ?? path.last ?? Draft.top)
        folder = nil
      case "/dl":
        _ = path.popLast()
        folder = nil
      case "h3", "a":
        try Limits.check(
          "line \(line): the name", bytes: tag.text.trimmed.count / 6, limit: Limits.nameBytes)
        name.removeAll()
        name.append(decodingHTML: tag.text.trimmed)
        object.removeAll()
        var seen: Set<String> = ["icon"]
        for (key, text) in tag.attributes where seen.insert(key).inserted {
          value.removeAll()
          value.append(decodingXML: text, isAttribute: true)
          (key == "href" ? "url" : key).withBytes { object.add($0, text: value.bytes) }
        }
        let node = try collector.draft.add(
          Draft.Content(name: name.bytes, data: object.finish(), line: line),
          under: path.last ?? Draft.top)
        folder = tag.name == "h3" ? node : nil
      default: break
      }
      try collector.progress.step(scanner.fractionDone)
    }
    guard path.isEmpty else {
      throw EspalierError.malformed(
        line: line, "a list of bookmarks is never closed; the file is cut off")
    }
  }
}

import Espalier

/// Makes a node of each `node` element of a FreeMind or Freeplane map.
enum MindMapReader {
  static func isMap(_ text: Bytes) -> Bool {
    (try? XMLScanner.rootName(of: text)) == "map"
      && (text.offset(of: " TEXT=") != nil || text.offset(of: "<richcontent") != nil
        || text.offset(of: " ID=") != nil)
  }

  static func read(_ text: Bytes, options: SourceReader, into collector: NodeCollector) throws {
    collector.note("a mind map")
    guard !options.namesColumns else {
      throw EspalierError(
        .invalidInput, "it is a mind map, which has no columns to name; leave those options out")
    }
    var scanner = XMLScanner(text)
    var path = [Draft.top]
    var object = DataObject()
    // A node is added once its name is known, which may be in the HTML that it holds.
    var waiting: (name: String, id: String, line: Int)?
    var richDepth: Int?
    var isInStyle = false
    while let token = try scanner.next() {
      if let depth = richDepth {
        if token != .text { isInStyle = token == .start && scanner.name.equals("style") }
        waiting?.name +=
          token == .text
          ? (isInStyle ? "" : scanner.text.text)
          : ["p", "br", "li"].contains(scanner.name.text) ? " " : ""
        guard scanner.depth < depth else { continue }
        let words = waiting?.name.split(whereSeparator: \.isWhitespace) ?? []
        waiting?.name = words.joined(separator: " ")
        richDepth = nil
      } else if token == .start, scanner.name.equals("richcontent"),
        scanner.attribute("TYPE")?.equals("NODE") == true, waiting?.name == ""
      {
        richDepth = scanner.depth
      } else if token != .text, scanner.name.equals("node") {
        if let (name, id, line) = waiting {
          let data = object.finish()
          try name.withBytes { name in
            try id.withBytes {
              path.append(
                try collector.draft.add(
                  Draft.Content(name: name, id: $0, data: data, line: line),
                  under: path[path.count - 1]))
            }
          }
        }
        waiting = nil
        guard token == .start else {
          path.removeLast()
          continue
        }
        let name = scanner.attribute("TEXT") ?? scanner.attribute("LOCALIZED_TEXT")
        waiting = (
          name?.text ?? "", options.ignoresIDs ? "" : scanner.attribute("ID")?.text ?? "",
          scanner.line
        )
        object.removeAll()
        for (key, value) in scanner.attributes
        where !key.equals("TEXT") && (!key.equals("ID") || options.ignoresIDs) {
          object.add(key, text: scanner.text.part(value))
        }
        try collector.progress.step(scanner.fractionDone)
      }
    }
  }
}

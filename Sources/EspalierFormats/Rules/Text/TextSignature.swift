import Espalier

/// Recognises the text that says what it is, in its first lines or by its brackets.
enum TextSignature {
  /// The starts of files that are not read, each with a mark that the first lines must have too, since an
  /// outline may start with the same word.
  private static let otherThings: [(starts: [StaticString], mark: StaticString, what: String)] = [
    (
      ["format-version:", "[Term]"], ":",
      "an OBO ontology, in which a term may have several parents, and not a tree"
    ),
    (
      ["!HDR", "!ACCNT", "!CUST", "!INVITEM", "!CLASS", "!TRNS", "!VEND"], "!",
      "a QuickBooks list (IIF), and not a tree; export the list as CSV or .xlsx, and import that"
    ),
    (["@prefix ", "@base ", "PREFIX "], "<", "an RDF graph, and not a tree"),
    (
      ["digraph ", "digraph{", "strict digraph", "graph {"], "{", "a Graphviz graph, and not a tree"
    ),
    (["graph [", "graph\n[", "Creator \""], "[", "a GML graph, and not a tree"),
    (["#NEXUS", "#nexus"], ";", "a NEXUS file; save its tree as Newick, and import that"),
    (
      ["0 HEAD\n", "0 HEAD\r"], "1 ",
      "a GEDCOM file, in which a person has two parents, and not a tree"
    ),
  ]
  private static let otherXML: [String: String] = [
    "rdf": "an RDF graph", "ontology": "an OWL ontology, which is a graph",
    "graphml": "a GraphML graph", "gexf": "a GEXF graph",
    "svg": "a drawing", "rss": "a feed", "feed": "a feed",
  ]

  static func format(of text: Bytes, fileExtension: String) throws -> SourceFormat? {
    let start = text.trimmed
    let head = start.part(0..<min(start.count, 1 << 16))
    for thing in otherThings
    where thing.starts.contains(where: { start.has($0) }) && head.offset(of: thing.mark) != nil {
      throw EspalierError(.invalidInput, "it is \(thing.what)")
    }
    if start.has("```"), start.offset(of: "```", from: 3) == start.count - 3 {
      throw EspalierError(
        .invalidInput, "all of it is inside a Markdown code fence; remove its first and last lines")
    }
    // A list in JSON could pass for a comment before a tree.
    if NewickScanner.startsTree(start) && !startsJSON(start)
      || start.has("(") && start.contains(UInt8(ascii: ",")) && !start.contains(where: \.isLineEnd)
    {
      return .newick
    }
    // Trees that are one label each, as the export of a flat list is.
    if head.count == start.count, Lines(start).allSatisfy({ isLoneClade($0.bytes) }) {
      return .newick
    }
    if start.has("%YAML") { return .yaml }
    if startsJSON(start) {
      return ["yaml", "yml"].contains(fileExtension) && !JSONScanner.isValid(start) ? .yaml : .json
    }
    return try markup(text)
  }

  /// Whether the first bytes of a text, in any encoding, could be those of JSON, XML, Newick or YAML that
  /// says what it is. Those may be all on one line.
  static func mayStartDocument(_ start: Bytes) -> Bool {
    let visible = start.lazy.filter { (0x21...0x7E).contains($0) }
    guard visible.first != nil else { return start.allSatisfy { $0.isSpace || $0 == 0 } }
    return ["{", "[", "<", "(", "//", "/*", "%YAML"].contains { visible.starts(with: $0.utf8) }
  }

  private static func isLoneClade(_ line: Bytes) -> Bool {
    let label = line.dropLast()
    return line.last == UInt8(ascii: ";") && !label.isEmpty
      && (line.has("'") && label.last == UInt8(ascii: "'")
        || label.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: ".-") })
  }

  private static func markup(_ text: Bytes) throws -> SourceFormat? {
    let start = text.trimmed
    guard start.has("<") else { return nil }
    let head = start.prefix(1 << 16).map(\.asciiLowercased)
    func has(_ words: StaticString...) -> Bool {
      head.withUnsafeBufferPointer { head in words.contains { head.offset(of: $0) != nil } }
    }
    let root = Result { try XMLScanner.rootName(of: text) }
    let name = (try? root.get()) ?? ""
    if name == "opml" { return .opml }
    if ["plist", "dict", "array"].contains(name) { return .propertyList }
    if has("<!doctype netscape-bookmark")
      || has("<dt><h3", "<dt><a ") && ["html", "meta", "dl", "title", "h1", ""].contains(name)
    {
      return .bookmarks
    }
    let isDeclared = start.has("<?") || start.has("<!D") || start.has("<!d")
    // Markdown may start with a comment or with HTML, and a line of an outline with a bracket.
    let lines = isDeclared ? [] : Lines.sample(of: text).map { MarkdownLine($0.bytes) }
    let isClosed =
      "</\(name)>".withBytes { end in
        start.suffix(end.count).map(\.asciiLowercased).elementsEqual(end)
      } && !["div", "p", "details"].contains(name)
    let isAllTags =
      lines.allSatisfy { $0.text.has("<") }
      && (start.offset(of: "</") ?? start.offset(of: "=")) != nil
    guard
      isDeclared || isClosed || isAllTags
        || start.last == UInt8(ascii: ">") && !lines.contains(where: { $0.kind != .prose })
    else { return nil }
    if let what = name == "html" || has("<!doctype html")
      ? "an HTML page without bookmarks" : otherXML[try root.get()]
    {
      throw EspalierError(.invalidInput, "it is \(what), and not a tree")
    }
    return .xml
  }

  /// Whether text starts as JSON does, and not as a line of an outline that starts with a bracket.
  private static func startsJSON(_ text: Bytes) -> Bool {
    var start = text
    while let end = start.has("//")
      ? start.firstIndex(where: \.isLineEnd)
      : start.has("/*") ? start.offset(of: "*/").map({ $0 + 2 }) : nil
    {
      start = start.part(from: end).trimmed
    }
    guard start.has("{") || start.has("[") else { return false }
    let rest = start.part(from: 1).trimmed
    guard let next = rest.first, !next.isOne(of: "{[\"'"), !start[1].isLineEnd,
      !rest.has("//"), !rest.has("/*")
    else { return true }
    let word = rest.skipping(from: 0) { $0.isLetter || $0.isDigit || $0.isOne(of: "_$.-") }
    if start.has("{") { return next == UInt8(ascii: "}") || rest.has(":", at: word) }
    return rest.equals("]") || (rest.has(",", at: word) && (next.isDigit || rest.has("null")))
  }
}

import Espalier

/// Tells a text's format from its contents.
struct FormatDetector {
  private let text: Bytes
  private let options: ShapeOptions
  private let lines: [Lines.Line]

  /// JSON and XML show in their first characters.
  static func markup(in text: Bytes) throws -> SourceFormat? {
    let start = text.trimmed
    if startsJSON(start) { return .json }
    guard
      start.has("<?") || start.has("<!") || (start.has("<") && start.has(">", at: start.count - 1))
    else { return nil }
    let root = Result { try XMLScanner.rootName(of: text) }
    if case .success("opml") = root { return .opml }
    if case .success(let name) = root, ["plist", "dict", "array"].contains(name) {
      return .propertyList
    }
    // Markdown may start with a comment or with HTML.
    guard
      start.has("<?") || start.has("<!D") || start.has("<!d")
        || !Lines.sample(of: text).contains(where: { MarkdownLine($0.bytes).kind == .item })
    else { return nil }
    throw EspalierError(
      .invalidInput,
      "it is XML or HTML that starts with \(quoted("<\(try root.get())>")); of those, only OPML and property lists can be read"
    )
  }

  /// A line of an outline may start with a bracket too.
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

  init(text: Bytes, options: ShapeOptions) {
    self.text = text
    self.options = options
    lines = Lines.sample(of: text)
  }

  func detect() throws -> SourceFormat {
    let content = lines.filter { !$0.isComment }
    guard !lines.isEmpty else { throw EspalierError(.invalidInput, "there are no nodes") }
    let table = LayoutDetector(text: text, options: options)
    if options.namesColumns || table.hasKnownHeader { return .csv }
    let markdown = lines.map { MarkdownLine($0.bytes) }
    let items = markdown.count { $0.kind == .item }
    try refuseOtherLanguages(content)
    let indents = content.map { Indentation($0.bytes) }
    let paths = PathListReader(sample: lines, options: options)
    let hasIDsAndPaths =
      paths.hasIDs && paths.evidence?.syntax.isUsual == true && paths.evidence?.isConvincing == true
    if !options.usesHeadings, !hasIDsAndPaths, isTypedOutline(indents, markdown: markdown) {
      return .indentedText
    }
    if options.usesHeadings || items * 2 >= max(content.count, 1) { return .markdown }
    if hasFlagsAfterPaths(content) { return .paths }
    let indented = indents.count(where: \.isIndented)
    // Where each line has as many cells wherever it starts, those are a code and a name.
    if Set(indents.map(\.tabs)).count > 1, Set(indents.map { $0.name.count { $0 == 0x09 } }) == [1],
      indents[0].name.first?.isDigit == true
    {
      return .indentedText
    }
    // Tabs between words make a table, and tabs before them an outline.
    let hasCells = indents.contains { $0.name.contains(0x09) }

    let arePaths = paths.evidence.map { $0.isConvincing || $0.isStated } ?? false
    if let separator = table.regularSeparator, indents.allSatisfy({ !$0.isDrawn }),
      separator == 0x09 ? hasCells : !isProse(separatedBy: separator, content),
      !(arePaths && paths.evidence?.syntax.separator.utf8.first == separator
        && hasRaggedRows(separator, content))
    {
      return .csv
    }
    if items > 1 || items == 1 && content.count <= 2, markdown.contains(where: \.isHeading),
      !arePaths || paths.evidence?.isClosed != true
    {
      return .markdown
    }
    if arePaths, indented * 5 < content.count || paths.hasIDs { return .paths }
    if indented > 0,
      !hasCells || indents.count(where: { $0.name.contains(0x09) }) * 10 < content.count
    {
      return .indentedText
    }
    if Set(markdown.filter(\.isHeading).map { "\($0.kind)" }).count > 1 || items > 1 {
      return .markdown
    }
    throw EspalierError(
      .invalidInput,
      "found no table, paths, indentation or list in it; name its format with `format`, and what separates its cells or names "
        + "with `separator` (`format = .paths` or `format = .indentedText` takes a plain list too)")
  }

  /// Whether it has markers, but also lines that Markdown would drop or join, and none of prose.
  private func isTypedOutline(_ indents: [Indentation], markdown: [MarkdownLine]) -> Bool {
    let markers = indents.map { OutlineMarker($0.name) }
    guard markdown.allSatisfy({ $0.kind == .prose || $0.kind == .item }),
      OutlineMarker.shape(markers)
    else { return false }
    let areLabels = zip(indents, markers).allSatisfy { indent, marker in
      guard marker == nil, let first = indent.name.first else { return true }
      return indent.name.count < 80 && !indent.name.has(".", at: indent.name.count - 1)
        && !first.isOne(of: "[<!")
        && !(indent.isIndented && first.isLetter && first == first.asciiLowercased)
    }
    return areLabels && markdown.contains { $0.kind == .prose }
  }

  private func hasFlagsAfterPaths(_ lines: [Lines.Line]) -> Bool {
    let rows = lines.map { PathListReader.splitFlags($0.bytes) }
    return rows.contains { !$0.traits.isEmpty } && !rows.contains { $0.path.contains(0x09) }
  }

  /// A comma in a sentence has a space after it.
  private func isProse(separatedBy separator: UInt8, _ lines: [Lines.Line]) -> Bool {
    guard separator != UInt8(ascii: "|") else { return false }
    let areSpaced = lines.allSatisfy { line in
      zip(line.bytes, line.bytes.dropFirst()).allSatisfy { $0 != separator || $1 == 0x20 }
    }
    return areSpaced
      && (lines.contains { $0.bytes[0].isSpace || $0.bytes.offset(of: " > ") != nil }
        || hasRaggedRows(separator, lines))
  }

  private func hasRaggedRows(_ separator: UInt8, _ lines: [Lines.Line]) -> Bool {
    Set(lines.map { $0.bytes.count { $0 == separator } }).count > 1
  }

  /// Both are indented, and would make a tree of their punctuation.
  private func refuseOtherLanguages(_ lines: [Lines.Line]) throws {
    let code = lines.count {
      $0.bytes.trimmed.last?.isOne(of: "{}[];,") == true
        && ($0.bytes.trimmed.count < 3 || $0.bytes.offset(of: "\": ") != nil
          || $0.bytes.offset(of: " = ") != nil || $0.bytes.trimmed.last?.isOne(of: "{[") == true)
    }
    let yaml = lines.count { line in
      let text = MarkdownLine(line.bytes).text
      let end = text.skipping(from: 0) {
        ($0.isLetter && $0 == $0.asciiLowercased) || $0.isOne(of: "_")
      }
      return end > 0 && text.has(":", at: end) && (end + 1 == text.count || text[end + 1].isSpace)
    }
    let isCode =
      code * 3 > lines.count && code > 1
      && lines.contains { $0.bytes.contains { $0.isOne(of: "{[") } }
    guard isCode || (yaml * 2 > lines.count && lines.contains { $0.bytes[0].isSpace }) else {
      return
    }
    throw EspalierError(
      .invalidInput,
      "it looks like \(isCode ? "program code" : "YAML"), which can't be read; convert it to JSON, or if it is an outline, set `format = .indentedText`"
    )
  }
}

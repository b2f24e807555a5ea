import Espalier

/// What the first lines of some text are like.
struct LineFacts {
  let fileExtension: String
  let finder: TableFinder
  let yaml: YAMLSurvey
  let markdown: MarkdownSurvey
  /// The first lines that are not blank, without those inside a table's quoted cells.
  let lines: [Lines.Line]
  /// The same lines, without the comments.
  let content: [Lines.Line]
  private let paths: PathListReader
  private let indents: [Indentation]
  private let starts: [MarkdownLine]
  private let table: DelimitedSample?

  init(text: Bytes, options: SourceReader, fileExtension: String) {
    self.fileExtension = fileExtension
    finder = TableFinder(text: text, options: options)
    table = finder.regularSample
    let sample = Lines.sample(of: text)
    var inCells: Set<Int> = []
    if let table, table.isRegular {
      for record in DelimitedSample(text, separator: table.separator, limit: Lines.sampleSize)
        .records
      {
        inCells.formUnion(
          record.line + 1..<record.line + 1
            + record.cells.reduce(0) { $0 + $1.count(where: \.isNewline) })
      }
    }
    lines = sample.filter { !inCells.contains($0.number) }
    content = lines.filter { !$0.isComment }
    indents = content.map { Indentation($0.bytes) }
    starts = content.map { MarkdownLine($0.bytes) }
    yaml = YAMLSurvey(lines: content)
    paths = PathListReader(sample: lines, options: options)
    markdown = MarkdownSurvey(text, through: sample.last?.number ?? 0, skipping: inCells)
  }

  var isDrawn: Bool { indents.contains(where: \.isDrawn) }
  var areAllIndented: Bool { isIndented && indents.allSatisfy(\.isIndented) }
  /// Whether whatever is indented is as far in as Markdown's code.
  var mayIndentOnlyCode: Bool { !indents.contains { $0.tabs == 0 && (1..<4).contains($0.spaces) } }
  var startsWithItem: Bool { starts.first?.kind == .item }
  var hasBars: Bool { content.contains { $0.bytes.trimmed.has("|") } }

  /// Whether it is a list that holds nothing of Markdown's.
  var isPlainList: Bool {
    starts.allSatisfy {
      $0.kind == .item && !$0.text.has("[") && $0.text.first?.isPunctuation != true
        || $0.text.has("\"")
    }
  }

  /// Whether a line has tabs between words, which make a table. Tabs before the words make an outline.
  private func hasCells(_ line: Int) -> Bool { indents[line].name.contains(0x09) }

  /// Whether the lines are paths with flags after them, as an export writes them.
  var hasFlagsAfterPaths: Bool {
    let rows = content.map { PathListReader.splitFlags($0.bytes) }
    return rows.contains { !$0.traits.isEmpty } && !rows.contains { $0.path.contains(0x09) }
  }

  /// Whether each line is a code and a name, wherever it starts.
  var isCodedOutline: Bool {
    Set(indents.map(\.tabs)).count > 1 && Set(indents.map { $0.name.count { $0 == 0x09 } }) == [1]
      && indents[0].name.first?.isDigit == true
  }

  /// Whether one separator cuts the lines into cells, and is no mere punctuation in them.
  var isTable: Bool {
    guard let table, !isDrawn, !hasFlagsAfterPaths, !isCodedOutline else { return false }
    guard !table.isStaircase else { return true }
    let separator = table.separator
    let isRagged = Set(table.records.map(\.cells.count)).count > 1
    if isRagged, arePaths, paths.evidence?.syntax.separator.utf8.first == separator { return false }
    guard separator != 0x09 else { return content.indices.contains(where: hasCells) }
    let amounts = table.records.map { $0.cells.count > 1 && Double($0.cells.last ?? "") != nil }
    let hasAmounts =
      amounts.count > 2 && !amounts[0] && !amounts.dropFirst().contains(false)
      && table.records[0].cells.count > 1
    let isProse =
      separator != UInt8(ascii: "|") && !hasAmounts
      && content.allSatisfy { Self.isPunctuation(separator, in: $0.bytes) }
      && (isRagged || OutlineMarker.shape(indents.map { OutlineMarker($0.name) })
        || content.contains { $0.bytes[0].isSpace || $0.bytes.offset(of: " > ") != nil })
    return !isProse
  }

  /// Whether it is a table under a header, whatever its first cells look like.
  var isRegularTable: Bool {
    isTable && table?.isRegular == true
      && (table?.separator == 0x09 ? OutlineMarker(indents[0].name) == nil : !startsWithItem)
  }

  /// Whether a separator is only punctuation in a line: before a space, or in a number such as 1,200.
  private static func isPunctuation(_ separator: UInt8, in line: Bytes) -> Bool {
    line.indices.dropLast().allSatisfy { index in
      guard line[index] == separator, line[index + 1] != 0x20 else { return true }
      let digits = line[..<index].reversed().prefix(4).prefix(while: \.isDigit).count
      return separator == UInt8(ascii: ",") && (1...3).contains(digits) && index > digits
        && !line[index - digits - 1].isLetter
        && line.skipping(from: index + 1, while: \.isDigit) == index + 4
    }
  }

  /// Whether a separator makes a tree of the lines, and few of them are indented.
  var arePaths: Bool {
    paths.evidence.map { $0.isConvincing || $0.isStated } == true
      && (paths.hasIDs || indents.count(where: \.isIndented) * 5 < content.count)
  }

  /// Whether what would separate the names in a path separates a table's cells.
  var arePathsCells: Bool {
    isTable && paths.evidence?.syntax.separator.utf8.first == table?.separator
  }

  /// Whether every line is a path, with a separator that can hardly be anything else.
  var areAllPaths: Bool {
    guard arePaths, let evidence = paths.evidence else { return false }
    // The number of a nested item is rather its marker than an id.
    let hasItems = zip(starts, indents).contains {
      paths.hasIDs ? $0.kind == .item && $1.isIndented : $0.kind == .item || $1.isIndented
    }
    return !hasItems
      && (evidence.isClosed || evidence.isStated || evidence.isLineage
        || evidence.syntax.isUsual && evidence.shared * 3 > evidence.total)
  }

  /// Whether it is a list and nothing else, in which Markdown would not nest all that is indented.
  var isLooseList: Bool {
    markdown.headings == 0 && starts.allSatisfy { $0.kind == .item }
      && content.indices.dropFirst().contains { line in
        indents[line].spaces >= indents[line - 1].spaces + 2
          && markdown.depths[content[line].number] ?? 0 <= markdown.depths[content[line - 1].number]
            ?? 0
      }
  }

  /// Whether some lines are indented, and most are names: neither rows of cells nor wrapped prose.
  var isIndented: Bool {
    let others = content.indices.count { isWrapped($0) || isWrapped($0 + 1) }
    return indents.contains(where: \.isIndented)
      && (others + 5 * content.indices.count(where: hasCells)) * 2 <= content.count
  }

  /// Whether the lines are short, and show no structure at all.
  var isListOfNames: Bool {
    !isTable && markdown.items == 0 && hasOnlyNames
      && indents.allSatisfy { !$0.isIndented && $0.name.count < 80 }
  }

  var hasOnlyNames: Bool { !content.indices.contains { hasCells($0) || isWrapped($0) } }

  private func isWrapped(_ line: Int) -> Bool {
    guard line > 0, line < content.count, let first = indents[line].name.first else { return false }
    let above = indents[line - 1].name
    return first.isLowercaseLetter && above.count { $0 == 0x20 } >= 8
      && above.last?.isOne(of: ".:") != true
  }

  /// Whether it has markers, but also lines that Markdown would drop or join, and none of prose.
  var isTypedOutline: Bool {
    let markers = indents.map { OutlineMarker($0.name) }
    guard starts.allSatisfy({ $0.kind == .prose || $0.kind == .item }),
      starts.contains(where: { $0.kind == .prose }),
      markdown.headings == 0 || markdown.items == 0 || markdown.joinsLabels,
      OutlineMarker.shape(markers),
      !(paths.hasIDs && paths.evidence?.syntax.isUsual == true && arePaths)
    else { return false }
    return TypedLines(lines: content, indents: indents, markers: markers).areItemsOrLabels
  }

  /// Whether most lines are names under a few items, which Markdown would join to those.
  var hasUnmarkedChildren: Bool {
    !markdown.isDocument && markdown.fencedLines == 0 && markdown.items * 2 < content.count
      && isIndented && markdown.levels.count < 2 && !arePaths && !isTable
      && zip(starts, indents).allSatisfy { start, indent in
        let firstWord = indent.name.prefix { !$0.isSpace }
        let isEnumerated =
          firstWord.count <= 6 && firstWord.count < indent.name.count
          && firstWord.last?.isOne(of: ".)") == true
        return start.kind == .item || isEnumerated
          || indent.name.count < 80 && indent.name.last != UInt8(ascii: ".")
      }
  }

  /// Whether the text is Org. Stars alone may be bullets, so it takes another mark of Org's, or text
  /// under stars that count levels.
  var isOrg: Bool {
    let headings = lines.compactMap { OrgReader.Heading($0.bytes) }
    let hasKeywords = lines.contains {
      $0.bytes.trimmed.has("#+") || $0.bytes.trimmed.equals(":PROPERTIES:")
    }
    guard !headings.isEmpty, hasKeywords || !lines.contains(where: { $0.bytes.has("```") }) else {
      return false
    }
    let body = lines.drop { OrgReader.Heading($0.bytes) == nil }.filter {
      OrgReader.Heading($0.bytes) == nil
    }
    // In a typed outline, a label is followed by the first level.
    let hasOwnMarks =
      hasKeywords || headings.contains { !$0.tags.isEmpty }
      || zip(lines, lines.dropFirst()).contains { above, line in
        OutlineMarker(above.bytes.trimmed) == nil && !above.isComment && line.bytes.has("** ")
          && headings[0].level == 1
      }
    let startsWithHeading = content.first.flatMap { OrgReader.Heading($0.bytes) } != nil
    let isNamed = fileExtension == "org"
    if hasOwnMarks
      || !body.isEmpty && headings.contains(where: { $0.level > 1 })
        && (startsWithHeading || isNamed && !isTypedOutline)
    {
      return true
    }
    guard isNamed, markdown.headings == 0 else { return false }
    let first = lines.firstIndex { OrgReader.Heading($0.bytes) != nil } ?? 0
    let hasPreamble = first > 0 && lines[first].number > lines[first - 1].number + 1 && body.isEmpty
    let hasLists = startsWithHeading && body.contains { $0.bytes.has("- ") }
    return hasPreamble || hasLists
      || !isTypedOutline && body.contains { MarkdownLine($0.bytes).kind == .prose }
  }

  /// Refuses program code, which is indented and so would make a tree of its punctuation.
  func refuseProgramCode() throws {
    let code = indents.count { line in
      let text = line.name
      return text.last?.isOne(of: "{}[];,") == true
        && (text.count < 3 || text.offset(of: "\": ") != nil || text.offset(of: " = ") != nil
          || text.last?.isOne(of: "{[") == true)
    }
    guard code * 3 > content.count, code > 1, markdown.fencedLines * 3 < content.count,
      content.contains(where: { $0.bytes.contains { $0.isOne(of: "{[") } })
    else { return }
    throw EspalierError(
      .invalidInput,
      "it looks like program code, which can't be read; convert it to JSON", or: [.readAsOutline]
    )
  }
}

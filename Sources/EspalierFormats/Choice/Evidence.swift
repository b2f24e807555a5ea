import Espalier

/// How much of a text each way of reading it explains, from 0 to 1.
///
/// A reading explains a line if its format gives that line a part to play. It gets less for a line that
/// it can only pass over or take for a name, when the line looks like something else.
struct Evidence {
  struct Candidate {
    let format: SourceFormat
    let share: Double
    let fileExtensions: [String]
    /// What the format is called in a message.
    let title: String
  }

  private let options: ShapeOptions
  private let fileExtension: String
  private let detector: LayoutDetector
  private let paths: PathListReader
  /// The first lines that are not blank, without those inside a table's quoted cells.
  private let lines: [Lines.Line]
  /// The same lines, without the comments.
  private let content: [Lines.Line]
  private let indents: [Indentation]
  private let starts: [MarkdownLine]
  private let table: DelimitedSample?
  private let markdown: MarkdownSurvey

  init(text: Bytes, options: ShapeOptions, fileExtension: String) {
    self.options = options
    self.fileExtension = fileExtension
    detector = LayoutDetector(text: text, options: options)
    table = detector.regularSample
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
    paths = PathListReader(sample: lines, options: options)
    markdown = MarkdownSurvey(text, through: sample.last?.number ?? 0, skipping: inCells)
  }

  /// The readings that explain some of the text, best first. Of two that explain as much, the earlier gives
  /// the ids that marks may already hang on.
  func candidates() throws -> [Candidate] {
    guard !lines.isEmpty else { throw EspalierError(.invalidInput, "there are no nodes in it") }
    let yaml = YAMLSurvey(lines: content)
    let org = orgShare
    let table = tableShare
    // What is typed like YAML may be meant as an outline, unless it shows a habit of YAML's own.
    let isNamedYAML = ["yaml", "yml"].contains(fileExtension)
    let isSurelyYAML =
      yaml.hasFieldKeys || options.namesKeys
      || yaml.share > 0.9 && isNamedYAML && yaml.hasNestedValues
    let yamlShare =
      yaml.hasFieldKeys
      ? 1
      : !yaml.nests
        && !(isNamedYAML
          && starts.allSatisfy {
            $0.kind == .item && !$0.text.has("[") && $0.text.first?.isPunctuation != true
              || $0.text.has("\"")
          })
        ? 0
        : yaml.share
          * (yaml.hasNestedValues || isSurelyYAML
            || yaml.headsLists && content.count < lines.count && !isTypedOutline ? 1 : 0.95)
    let asYAML = Candidate(
      format: .yaml, share: yamlShare, fileExtensions: ["yaml", "yml"],
      title: "YAML")
    let isInDocument =
      (markdown.items > 1 || org == 1) && content.contains { $0.bytes.trimmed.has("|") }
    let asTable = Candidate(
      format: .csv, share: isInDocument ? table / 2 : table, fileExtensions: ["csv", "tsv"],
      title: "a table")
    if isSurelyYAML && yamlShare > 0.5 && !(yaml.share < 0.9 && detector.hasKnownHeader)
      || options.namesColumns && yamlShare > 0.9
    {
      return [asYAML]
    }
    if options.namesColumns || options.hasNoHeader || !isInDocument && detector.hasKnownHeader {
      return [asTable.explainingAll]
    }
    let asOrg = Candidate(
      format: .org, share: org, fileExtensions: ["org"],
      title: "Org headings")
    if org == 1 { return [asOrg] }
    let asMarkdown = Candidate(
      format: .markdown, share: markdownShare, fileExtensions: ["md", "markdown"],
      title: "Markdown")
    if options.usesHeadings { return [asMarkdown.explainingAll] }
    try refuseProgramCode()
    let asOutline = Candidate(
      format: .indentedText, share: outlineShare, fileExtensions: [],
      title: "indented text")
    let asPaths = Candidate(
      format: .paths, share: pathShare * (table > 0 ? 0.8 : 1), fileExtensions: [],
      title: "a path on each line")
    return [asMarkdown, asOutline, asTable, asPaths, asYAML, asOrg].filter { $0.share > 0 }.sorted {
      $0.share > $1.share
    }
  }

  private func share(_ weight: (Int) -> Double) -> Double {
    content.isEmpty
      ? 0 : max(content.indices.reduce(0) { $0 + weight($1) }, 0) / Double(content.count)
  }

  private var arePaths: Bool { paths.evidence.map { $0.isConvincing || $0.isStated } ?? false }

  /// Whether a line has tabs between words, which make a table. Tabs before the words make an outline.
  private func hasCells(_ line: Int) -> Bool { indents[line].name.contains(0x09) }

  /// Whether the lines are paths with flags after them, as an export writes them.
  private var hasFlagsAfterPaths: Bool {
    let rows = content.map { PathListReader.splitFlags($0.bytes) }
    return rows.contains { !$0.traits.isEmpty } && !rows.contains { $0.path.contains(0x09) }
  }

  /// Whether each line is a code and a name, wherever it starts.
  private var isCodedOutline: Bool {
    Set(indents.map(\.tabs)).count > 1 && Set(indents.map { $0.name.count { $0 == 0x09 } }) == [1]
      && indents[0].name.first?.isDigit == true
  }

  private var tableShare: Double {
    guard let table, !indents.contains(where: \.isDrawn), !hasFlagsAfterPaths, !isCodedOutline
    else { return 0 }
    if table.isStaircase { return 1 }
    let separator = table.separator
    let isRagged = Set(table.records.map(\.cells.count)).count > 1
    let amounts = table.records.map { $0.cells.count > 1 && Double($0.cells.last ?? "") != nil }
    let hasAmounts =
      amounts.count > 2 && !amounts[0] && !amounts.dropFirst().contains(false)
      && table.records[0].cells.count > 1
    let isProse =
      separator != UInt8(ascii: "|") && !hasAmounts
      && content.allSatisfy { Self.isPunctuation(separator, in: $0.bytes) }
      && (isRagged || OutlineMarker.shape(indents.map { OutlineMarker($0.name) })
        || content.contains { $0.bytes[0].isSpace || $0.bytes.offset(of: " > ") != nil })
    guard separator == 0x09 ? content.indices.contains(where: hasCells) : !isProse,
      !(arePaths && paths.evidence?.syntax.separator.utf8.first == separator && isRagged)
    else { return 0 }
    let rows = table.records.drop { $0.cells.count == 1 }
    return Double(rows.count { $0.cells.count > 1 }) / Double(rows.count)
      * (starts.first?.kind == .item ? 0.8 : 1)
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

  private var pathShare: Double {
    if hasFlagsAfterPaths { return 1 }
    guard arePaths, let evidence = paths.evidence,
      paths.hasIDs || indents.count(where: \.isIndented) * 5 < content.count
    else { return 0 }
    let lines = share {
      let isIndented = indents[$0].isIndented
      let isItem = starts[$0].kind == .item
      // The number of a nested item is rather its marker than an id.
      return paths.hasIDs ? (isIndented && isItem ? 0.9 : 1) : isIndented || isItem ? 0 : 1
    }
    return lines
      * (evidence.isClosed || paths.hasIDs
        ? 1 : max(0.7, Double(evidence.split) / Double(evidence.total)))
  }

  /// Whether it is a list and nothing else, in which Markdown would not nest all that is indented.
  private var isLooseList: Bool {
    markdown.headings == 0 && starts.allSatisfy { $0.kind == .item }
      && content.indices.dropFirst().contains { line in
        indents[line].spaces >= indents[line - 1].spaces + 2
          && markdown.depths[content[line].number] ?? 0 <= markdown.depths[content[line - 1].number]
            ?? 0
      }
  }

  private var outlineShare: Double {
    if isCodedOutline || isLooseList { return 1 }
    if isTypedOutline {
      // Among rows of cells, a line without a marker is their header.
      return share {
        table?.separator == 0x09 && hasCells($0) && OutlineMarker(indents[$0].name) == nil ? 0 : 1
      }
        * (tableShare > 0 && table?.separator != 0x09 && table?.isRegular == true
          && starts[0].kind != .item ? 0.9 : 1)
    }
    guard indents.contains(where: \.isIndented) else { return 0 }
    func isWrapped(_ line: Int) -> Bool {
      guard line > 0, line < content.count, let first = indents[line].name.first else {
        return false
      }
      let above = indents[line - 1].name
      return first.isLowercaseLetter && above.count { $0 == 0x20 } >= 8
        && above.last?.isOne(of: ".:") != true
    }
    let lines = share { hasCells($0) ? -4 : isWrapped($0) || isWrapped($0 + 1) ? 0 : 1 }
    let isRivalled =
      pathShare > 0 || tableShare > 0 || markdown.isDocument || markdown.levels.count > 1
      || markdown.items * 2 >= content.count
    return min(lines, 1) * (markdown.swallowsItems ? 1 : isRivalled ? 0.6 : 1)
  }

  /// Whether it has markers, but also lines that Markdown would drop or join, and none of prose.
  private var isTypedOutline: Bool {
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
  private var hasUnmarkedChildren: Bool {
    !markdown.isDocument && markdown.fencedLines == 0 && markdown.items * 2 < content.count
      && outlineShare == 1
      && zip(starts, indents).allSatisfy { start, indent in
        let firstWord = indent.name.prefix { !$0.isSpace }
        let isEnumerated =
          firstWord.count <= 6 && firstWord.count < indent.name.count
          && firstWord.last?.isOne(of: ".)") == true
        return start.kind == .item || isEnumerated
          || indent.name.count < 80 && indent.name.last != UInt8(ascii: ".")
      }
  }

  private var markdownShare: Double {
    let isNamed = ["md", "markdown"].contains(fileExtension)
    guard
      markdown.items > 1
        || markdown.items == 1 && (content.count <= 2 || markdown.headings > 0 && isNamed)
        || markdown.levels.count > 1 || markdown.headings > 0 && isNamed
    else { return 0 }
    let prose =
      markdown.isDocument || isNamed && (markdown.items > 0 || pathShare == 0)
      ? 0.9 : markdown.items == 0 ? 0.52 : 0.4
    return min(
      markdown.share(prose: prose),
      isTypedOutline ? 0.8 : isLooseList || hasUnmarkedChildren ? 0.9 : 1)
  }

  /// 1 if the text is Org, and else 0. Stars alone may be bullets, so it takes another mark of Org's, or text
  /// under stars that count levels.
  private var orgShare: Double {
    let headings = lines.compactMap { OrgReader.Heading($0.bytes) }
    let hasKeywords = lines.contains {
      $0.bytes.trimmed.has("#+") || $0.bytes.trimmed.equals(":PROPERTIES:")
    }
    guard !headings.isEmpty, hasKeywords || !lines.contains(where: { $0.bytes.has("```") }) else {
      return 0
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
      return 1
    }
    guard isNamed, markdown.headings == 0 else { return 0 }
    let first = lines.firstIndex { OrgReader.Heading($0.bytes) != nil } ?? 0
    let hasPreamble = first > 0 && lines[first].number > lines[first - 1].number + 1 && body.isEmpty
    let hasLists = startsWithHeading && body.contains { $0.bytes.has("- ") }
    return hasPreamble || hasLists
      || !isTypedOutline && body.contains { MarkdownLine($0.bytes).kind == .prose } ? 1 : 0
  }

  /// Refuses program code, which is indented and so would make a tree of its punctuation.
  private func refuseProgramCode() throws {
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

extension Evidence.Candidate {
  fileprivate var explainingAll: Self {
    Self(format: format, share: 1, fileExtensions: fileExtensions, title: title)
  }
}

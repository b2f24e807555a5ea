import Espalier

/// The rules that find the format of some text. The first that applies comes first, and only that one can be stated.
struct TextRules {
  struct Match {
    let rule: String
    let format: SourceFormat
    let isStated: Bool
  }

  private let facts: LineFacts
  private let options: SourceReader

  /// The formats that the text may have, best first.
  static func matches(in text: Bytes, options: SourceReader, fileExtension: String) throws
    -> [Match]
  {
    if let signed = try TextSignature.format(of: text, fileExtension: fileExtension) {
      return [Match(rule: "the syntax", format: signed, isStated: true)]
    }
    try Lines.checkLengths(in: text)
    // Whatever its names look like, an export is a table.
    if BinarySignature.isExportedTable(text) {
      return [Match(rule: "an export", format: .csv, isStated: true)]
    }
    let facts = LineFacts(text: text, options: options, fileExtension: fileExtension)
    guard !facts.lines.isEmpty else {
      throw EspalierError(.invalidInput, "there are no nodes in it")
    }
    let rules = TextRules(facts: facts, options: options)
    if let sure = rules.sure { return [sure] }
    try facts.refuseProgramCode()
    var formats: Set<SourceFormat> = []
    let matches = rules.others.filter { formats.insert($0.format).inserted }
    guard matches.isEmpty else { return matches }
    throw EspalierError(
      .invalidInput, "found no table, paths, indentation or list in it",
      remedies: [.set(.separator), .readAsOutline])
  }

  private var isNamedYAML: Bool { ["yaml", "yml"].contains(facts.fileExtension) }
  private var isNamedMarkdown: Bool { ["md", "markdown"].contains(facts.fileExtension) }
  private var isYAML: Bool { facts.yaml.isWhole && facts.yaml.nests }

  /// Whether its headings stand over an outline, whose lines Markdown would drop.
  private var isOutlineUnderHeadings: Bool {
    guard !isNamedMarkdown || !facts.mayIndentOnlyCode else { return false }
    return others.first?.format == .indentedText
      || facts.markdown.items == 0 && facts.areAllIndented
  }

  /// The rules that leave no room for another format.
  private var sure: Match? {
    let yaml = facts.yaml
    let hasHeader = facts.finder.hasKnownHeader
    let isInDocument = (facts.markdown.items > 1 || facts.isOrg) && facts.hasBars
    let namesHeadings = options.usesHeadings || options.ignoresHeadings
    let rules: [(rule: String, format: SourceFormat, applies: Bool)] = [
      ("fields in YAML", .yaml, yaml.hasFieldKeys && (yaml.isWhole || !hasHeader)),
      (
        "values in YAML", .yaml,
        isYAML && (options.namesKeys || options.namesColumns || isNamedYAML && yaml.hasNestedValues)
      ),
      (
        "the options", .csv,
        options.namesColumns || options.hasNoHeader || options.headerLine != nil
      ),
      ("the options", .indentedText, options.firstLine != nil),
      ("a header", .csv, hasHeader && !isInDocument),
      ("Org headings", .org, facts.isOrg),
      ("the options", .indentedText, namesHeadings && isOutlineUnderHeadings),
      ("the options", .markdown, namesHeadings),
    ]
    return rules.first(where: \.applies).map {
      Match(rule: $0.rule, format: $0.format, isStated: true)
    }
  }

  private var others: [Match] {
    let markdown = facts.markdown
    let isTable = facts.isTable
    let isTyped = facts.isTypedOutline
    let hasLists =
      markdown.items > 1 || markdown.items == 1 && facts.content.count <= 2
      || markdown.headings > 0 && isNamedMarkdown || markdown.levels.count > 1
    let isOutline =
      isTyped || facts.isLooseList && !isNamedMarkdown
      || facts.hasUnmarkedChildren && !isNamedMarkdown
    let isDocument =
      markdown.isDocument
      || isNamedMarkdown && (markdown.items > 0 || !facts.arePaths && !facts.isIndented)
    // What is typed like YAML may be meant as an outline.
    let mayBeYAML =
      isYAML && (facts.yaml.hasNestedValues || facts.yaml.headsLists && markdown.headings > 0)
    let rules: [(rule: String, format: SourceFormat, applies: Bool, isStated: Bool)] = [
      (
        "a file of YAML", .yaml,
        isNamedYAML && facts.yaml.isWhole && (facts.yaml.nests || facts.isPlainList), true
      ),
      ("paths with flags", .paths, facts.hasFlagsAfterPaths, true),
      ("indented codes", .indentedText, facts.isCodedOutline, true),
      ("rows of cells", .csv, facts.isRegularTable && (isTyped || !hasLists), true),
      ("keys and values", .yaml, mayBeYAML && !isNamedMarkdown && !markdown.isDocument, false),
      ("a typed outline", .indentedText, isOutline, true),
      (
        "lists and headings", .markdown, hasLists && (markdown.isWhole || isDocument),
        !mayBeYAML || isNamedMarkdown
      ),
      ("a drawn tree", .indentedText, facts.isDrawn, true),
      ("rows of cells", .csv, isTable, true),
      ("a path on each line", .paths, facts.areAllPaths && !facts.arePathsCells, true),
      (
        "lists among prose", .markdown, hasLists && markdown.isMuch && !markdown.swallowsItems,
        false
      ),
      ("paths among other lines", .paths, facts.arePaths && !facts.arePathsCells, false),
      ("indented lines", .indentedText, facts.isIndented, facts.hasOnlyNames),
      ("keys and lists", .yaml, isYAML, false),
      ("a name on each line", .paths, facts.isListOfNames, false),
    ]
    return rules.filter(\.applies).map {
      Match(rule: $0.rule, format: $0.format, isStated: $0.isStated)
    }
  }
}

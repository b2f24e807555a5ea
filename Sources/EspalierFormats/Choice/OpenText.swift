import Espalier

/// Hands a source's text to the rules and the reader of each format that it may have.
final class OpenText {
  /// The formats that are not read line by line.
  static let documentFormats: [SourceFormat] = [
    .json, .jsonLines, .opml, .propertyList, .xml, .bookmarks, .yaml, .newick,
  ]

  /// Whether the format that it was last taken for can be well formed without any node.
  private(set) var mayBeEmpty: Bool = false

  private let decoded: DecodedText
  private let fileExtension: String
  private let progress: ReadingProgress
  private var documents: [String: LabelledDocument] = [:]
  private var elements: XMLElements?

  var text: Bytes { decoded.bytes }

  init(_ decoded: DecodedText, fileExtension: String, progress: ReadingProgress) {
    self.decoded = decoded
    self.fileExtension = fileExtension
    self.progress = progress
  }

  func release() {
    decoded.spool.release()
  }

  func proposals(for options: SourceReader) throws -> [Proposal] {
    var options = options
    if decoded.needsEncoding { options.encoding = decoded.encoding }
    if let format = options.format, !Self.documentFormats.contains(format) {
      try Lines.checkLengths(in: text)
    }
    let matches =
      try options.format.map { [TextRules.Match(rule: "the options", format: $0, isStated: true)] }
      ?? TextRules.matches(in: text, options: options, fileExtension: fileExtension)
    let doubt = EspalierError(
      .invalidInput, "cannot tell what format it has", remedies: [.set(.format)])
    return matches.enumerated().map { [options] place, match in
      Proposal(
        rule: match.rule, basis: place == 0 && match.isStated ? .stated : .likely, options: options,
        doubt: doubt,
        step: .branch {
          try self.proposals(
            as: match.format, options: options, isFirst: place == 0 && match.isStated)
        })
    }
  }

  private func proposals(as format: SourceFormat, options given: SourceReader, isFirst: Bool) throws
    -> [Proposal]
  {
    var options = try given.settling(format)
    mayBeEmpty = !text.trimmed.isEmpty && (Self.documentFormats + [.csv, .tsv]).contains(format)
    switch format {
    case .csv, .tsv:
      let finder = TableFinder(text: text, options: given)
      let table = try finder.find()
      var found = finder.options
      found.format = given.format ?? (table.separator == 0x09 ? .tsv : .csv)
      return [
        table.proposal(in: text, options: found, given: given, noting: decoded.encoding + " ")
      ]
    case .json, .jsonLines:
      let json = try document("JSON") { try Document(json: text, progress: progress) }
      return [proposal(json, json.root.count > 1 ? "JSON Lines" : "JSON", options: options)]
    case .propertyList:
      let list = try document("plist") { try Document(xmlPropertyList: text, progress: progress) }
      return [proposal(list, "property list", options: options)]
    case .yaml:
      return [proposal(try document("YAML") { try yaml(options) }, "YAML", options: options)]
    case .xml where !MindMapReader.isMap(text):
      return [try xml(options)]
    default:
      // In a list that might as well be Markdown, stating the format would make data of the numbers.
      if format == .indentedText, isFirst, IndentReader.isList(Lines.sample(of: text)) {
        options.format = given.format
      }
      let step = Proposal.Step.read { [self, options] collector in
        collector.prefix = decoded.encoding + " "
        try read(as: format, options: options, into: collector)
      }
      return [Proposal(options: options, step: step)]
    }
  }

  private func read(as format: SourceFormat, options: SourceReader, into collector: NodeCollector)
    throws
  {
    switch format {
    case .xml: try MindMapReader.read(text, options: options, into: collector)
    case .opml:
      var reader = OPMLReader(text, options: options, collector: collector)
      try reader.read()
    case .bookmarks: try BookmarksReader.read(text, into: collector)
    case .newick: try NewickReader.read(text, into: collector)
    case .org: try OrgReader.read(text, into: collector)
    case .markdown: try MarkdownReader(options: options, collector: collector).read(text)
    case .indentedText:
      let sample = Lines.sample(of: text)
      var reader = IndentReader(
        sample: sample.filter { $0.number >= options.firstLine ?? 1 }, options: options)
      if options.firstLine == nil { try reader.requireNoTitles(in: sample) }
      try reader.read(collector.part(of: text), from: options.firstLine ?? 1, into: collector)
    case .paths:
      try PathListReader(sample: Lines.sample(of: text), options: options).read(
        collector.part(of: text), into: collector)
    default:
      throw EspalierError(
        .invalidInput, "it is \(format == .workbook ? "text, and not a workbook" : "not a folder")")
    }
  }

  private func yaml(_ options: SourceReader) throws -> Document {
    let document = Document(repeatsValues: true)
    try document.open(.array, line: 1)
    try options.require("YAML").parse(yaml: text, into: document) { try progress.step($0) }
    document.close()
    return document
  }

  private func xml(_ options: SourceReader) throws -> Proposal {
    let elements = try elements ?? XMLElements(text, progress: progress)
    self.elements = elements
    let records = try XMLRecords(elements, options: options)
    if options.recordTags == nil, options.childrenKeys == nil { try records.requireClearRecords() }
    let document = try document(options.memory) { try records.document(progress: progress) }
    return proposal(document, "XML", options: options)
  }

  private func document(_ name: String, parse: () throws -> Document) throws -> LabelledDocument {
    if let known = documents[name] { return known }
    let document = try LabelledDocument(parse())
    // It has its own copy of the values.
    decoded.spool.release()
    // The lists of values that are still to be visited.
    try LargeMemory.require(8 * document.count)
    documents[name] = document
    return document
  }

  private func proposal(_ document: LabelledDocument, _ syntax: String, options: SourceReader)
    -> Proposal
  {
    Proposal(
      options: options, note: "\(decoded.encoding) \(syntax)",
      step: .branch(DocumentRules(document: document, options: options).proposals))
  }
}

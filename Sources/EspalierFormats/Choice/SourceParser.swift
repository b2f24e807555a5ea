import Espalier

/// Hands a source's bytes to the reader of their format.
struct SourceParser {
  let options: ShapeOptions
  let intake: Intake

  func parse(_ raw: consuming ByteBuffer) throws {
    guard !BinarySignature.isPropertyList(raw.bytes) else {
      var list = try BinaryPropertyList(raw.bytes)
      intake.records.unit = "object"
      intake.note("a binary property list")
      let document = try list.read(progress: intake.progress)
      _ = consume raw
      return try read(document, format: .propertyList)
    }
    // A document has its own copy of the values, so the text goes before the nodes come.
    if let (document, format) = try parse(text: DecodedText(raw, encoding: options.encoding)) {
      try read(document, format: format)
    }
  }

  private func read(_ document: Document, format: SourceFormat) throws {
    try options.checkApplies(to: format)
    // The lists of values that are still to be visited.
    try LargeMemory.require(16 * document.slots.count)
    try DocumentReader(document: LabelledDocument(document), options: options, intake: intake)
      .read()
  }

  private func parse(text decoded: borrowing DecodedText) throws -> (Document, SourceFormat)? {
    let text = decoded.bytes
    intake.encoding = decoded.encoding
    let stated = try options.format ?? FormatDetector.markup(in: text)
    if ![.json, .jsonLines, .opml, .propertyList].contains(stated) {
      try Lines.checkLengths(in: text)
    }
    let format = try stated ?? FormatDetector(text: text, options: options).detect()
    try options.checkApplies(to: format)
    switch format {
    case .json, .jsonLines:
      let document = try Document(json: text, progress: intake.progress)
      intake.note(document.topCount > 1 ? "JSON Lines" : "JSON")
      return (document, format)
    case .propertyList:
      intake.note("property list")
      return (try Document(xmlPropertyList: text, progress: intake.progress), format)
    case .opml:
      var reader = OPMLReader(text, options: options, intake: intake)
      try reader.read()
    case .markdown:
      let hasItems = Lines(text).contains { MarkdownLine($0.bytes).kind == .item }
      var reader = MarkdownReader(usesHeadings: options.usesHeadings || !hasItems, intake: intake)
      try reader.read(text)
    case .indentedText:
      var reader = IndentReader(sample: Lines.sample(of: text))
      try reader.read(text, into: intake)
    case .paths:
      try PathListReader(sample: Lines.sample(of: text), options: options).read(text, into: intake)
    case .folder:
      throw EspalierError(.invalidInput, "it is not a folder")
    default:
      try DelimitedRows.read(
        text, table: LayoutDetector(text: text, options: options).detect(), options: options,
        into: intake)
    }
    return nil
  }
}

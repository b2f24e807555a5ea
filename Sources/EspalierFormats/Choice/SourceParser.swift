import Espalier

/// Unpacks a source's bytes, and hands them to the reader of their format.
struct SourceParser {
  private static let documentFormats: [SourceFormat] = [
    .json, .jsonLines, .opml, .propertyList, .xml, .bookmarks, .yaml, .newick,
  ]

  let options: ShapeOptions
  let libraries: (any SyntaxLibraries)?
  let collector: NodeCollector

  func parse(folder path: String) throws {
    let format = options.format ?? (TaxdumpReader.isDump(path) ? .taxdump : .folder)
    try settle(format)
    collector.records.tellsLaziness = format == .folder
    try format == .folder
      ? FolderReader.read(path, into: collector) : TaxdumpReader.read(path, into: collector)
  }

  /// Reads a file's nodes into the collector. `name` is the file's name, or empty.
  func parse(_ file: InputFile, name: String) throws {
    try parse(file.source(longestLine: longestLine), name: name)
  }

  /// How many bytes a line may have in a source that starts so, or nil if it is not read by lines.
  private func longestLine(after start: Bytes) -> Int? {
    guard !BinarySignature.isGzip(start), !BinarySignature.isZip(start),
      !BinarySignature.isPropertyList(start),
      !(options.format.map(Self.documentFormats.contains) ?? TextSignature.mayStartDocument(start))
    else { return nil }
    // The limit is on UTF-8, in which a character may take a quarter of what it takes here.
    let mayBeWide = options.encoding != nil || start.prefix(512).contains(0)
    return InputLimit.line.bytes * (mayBeWide ? 4 : 1)
  }

  private func parse(_ raw: consuming Spool, name: String) throws {
    var name = name.lowercased()[...]
    // A server may pack a packed file again.
    for _ in 0..<2 where BinarySignature.isGzip(raw.bytes) {
      let packed = consume raw

      let expected = packed.bytes.suffix(4).reversed().reduce(0) { $0 << 8 | Int($1) }
      let fill = try require("a gzip file").unpacking(gzip: packed.bytes)
      raw = try InputFile(unpacking: packed.count, expected: expected, fill: fill).source(
        longestLine: longestLine)
      withExtendedLifetime(packed) {}
      if name.hasSuffix(".gz") { name = name.dropLast(3) }
      collector.isUnpacked = true
    }
    guard !BinarySignature.isGzip(raw.bytes) else {
      throw EspalierError(.invalidInput, "it is gzip within gzip; unpack it first")
    }
    collector.progress.source = copy raw
    if BinarySignature.isZip(raw.bytes) {
      try parse(workbook: raw.bytes)
      withExtendedLifetime(raw) {}
    } else if BinarySignature.isPropertyList(raw.bytes) {
      var list = try BinaryPropertyList(raw.bytes)
      collector.records.unit = "object"
      collector.note("a binary property list")
      let document = try list.read(progress: collector.progress)
      withExtendedLifetime(consume raw) {}
      try settle(.propertyList)
      try read(document)
    } else {
      let fileExtension = name.lastIndex(of: ".").map { String(name[$0...].dropFirst()) } ?? ""
      // A document has its own copy of the values, so the text goes before the nodes come.
      let document = try parse(
        DecodedText(consume raw, encoding: options.encoding), fileExtension: fileExtension)
      try document.map(read)
    }
  }

  private func parse(_ decoded: DecodedText, fileExtension: String) throws -> Document? {
    defer { withExtendedLifetime(decoded.spool) {} }
    let text = decoded.bytes

    collector.encoding = decoded.encoding + (decoded.isGuess ? " (a guess)" : "")
    if decoded.isGuess { collector.settled.encoding = decoded.encoding }
    if let format = options.format, !Self.documentFormats.contains(format) {
      try Lines.checkLengths(in: text)
    }
    let format =
      try options.format
      ?? FormatChooser(text: text, options: options, fileExtension: fileExtension) { format in
        let trial = SourceParser(
          options: options, libraries: libraries, collector: NodeCollector { _ in })
        try trial.parse(text, as: format).map(trial.read)
        try trial.collector.finishDraft()
        return try TreeSource(trial.collector.records, adoptingOrphans: true).fingerprint
      }.format()
    return try parse(text, as: format)
  }

  /// Reads text in a format. A format of documents is only parsed, and its document is returned to be read.
  private func parse(_ text: Bytes, as format: SourceFormat) throws -> Document? {
    try settle(format)
    collector.mayBeEmpty =
      !text.trimmed.isEmpty && (Self.documentFormats + [.csv, .tsv]).contains(format)
    switch format {
    case .json, .jsonLines:
      let document = try Document(json: text, progress: collector.progress)
      collector.note(document.topCount > 1 ? "JSON Lines" : "JSON")
      return document
    case .propertyList:
      collector.note("property list")
      return try Document(xmlPropertyList: text, progress: collector.progress)
    case .yaml:
      collector.note("YAML")
      let document = Document(repeatsValues: true)
      try document.open(.array, line: 1)
      try require("YAML").parse(yaml: text, into: document) { try collector.progress.step($0) }
      document.close()
      return document
    case .xml where MindMapReader.isMap(text):
      try MindMapReader.read(text, options: options, into: collector)
    case .xml:
      collector.note("XML")
      return try XMLRecords(XMLElements(text, progress: collector.progress), options: options)
        .document(progress: collector.progress)
    case .opml:
      var reader = OPMLReader(text, options: options, collector: collector)
      try reader.read()
    case .bookmarks: try BookmarksReader.read(text, into: collector)
    case .newick: try NewickReader.read(text, into: collector)
    case .org: try OrgReader.read(text, into: collector)
    case .markdown: try MarkdownReader(options: options, collector: collector).read(text)
    case .indentedText:
      var reader = IndentReader(sample: Lines.sample(of: text), isStated: options.format != nil)
      try reader.read(text, into: collector)
    case .paths:
      try PathListReader(sample: Lines.sample(of: text), options: options).read(
        text, into: collector)
    case .csv, .tsv: try read(table: text, options: options)
    default:
      throw EspalierError(
        .invalidInput, "it is \(format == .workbook ? "text, and not a workbook" : "not a folder")")
    }
    return nil
  }

  private func parse(workbook bytes: Bytes) throws {
    guard options.format ?? .workbook == .workbook else {
      throw EspalierError(
        .invalidInput, "it is a workbook or a zip archive, not text",
        remedies: [.leaveOut([.format])]
      )
    }
    try settle(.workbook)
    var options = options
    options.format = .workbook
    let workbook = try Workbook(
      require("a workbook or a zip archive").archive(zip: bytes), packedSize: bytes.count)
    try SheetChooser(workbook: workbook, options: options, progress: collector.progress).sheet {
      name, text in
      collector.note("the sheet \(quoted(name)) of a workbook")
      collector.settled.sheetName = name
      collector.mayBeEmpty = true
      try read(table: text, options: options)
    }
  }

  private func read(table text: Bytes, options: ShapeOptions) throws {
    try DelimitedRows.read(
      text, table: LayoutDetector(text: text, options: options).detect(), options: options,
      into: collector)
  }

  private func read(_ document: Document) throws {
    // The lists of values that are still to be visited.
    try LargeMemory.require(8 * document.count)
    var options = options
    // The elements that it named have become records.
    if document.holdsOnlyRecords { options.childrenKeys = nil }
    try DocumentReader(
      document: try LabelledDocument(document), options: options, collector: collector
    )
    .read()
  }

  private func settle(_ format: SourceFormat) throws {
    try options.checkApplies(to: format)
    collector.settled.format = format
  }

  private func require(_ what: String) throws -> any SyntaxLibraries {
    guard let libraries else { throw EspalierError.needsLibraries(for: what) }
    return libraries
  }
}

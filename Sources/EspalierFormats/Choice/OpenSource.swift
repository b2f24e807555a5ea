import Espalier

/// A source that has been unpacked and decoded, and can be read in any number of ways. Each syntax is parsed once.
final class OpenSource {
  private enum Content {
    case folder(path: String)
    case workbook(OpenWorkbook, packed: Spool)
    case propertyList(LabelledDocument)
    case text(OpenText)
  }

  private let content: Content
  private let isUnpacked: Bool

  init(folder path: String) {
    content = .folder(path: path)
    isUnpacked = false
  }

  /// Reads all of a file. `name` is the file's name, or empty, and `encoding` that of its text if nothing else tells.
  init(
    _ file: InputFile, name: String, options: SourceReader, encoding: String?,
    progress: ReadingProgress
  ) throws {
    var name = name.lowercased()[...]
    var raw = try file.source(longestLine: options.longestLine)
    isUnpacked = BinarySignature.isGzip(raw.bytes)
    // A server may pack a packed file again.
    for _ in 0..<2 where BinarySignature.isGzip(raw.bytes) {
      let packed = raw
      let expected = packed.bytes.suffix(4).reversed().reduce(0) { $0 << 8 | Int($1) }
      let fill = try options.require("a gzip file").unpacking(gzip: packed.bytes)
      raw = try InputFile(unpacking: packed.count, expected: expected, fill: fill).source(
        longestLine: options.longestLine)
      withExtendedLifetime(packed) {}
      if name.hasSuffix(".gz") { name = name.dropLast(3) }
    }
    guard !BinarySignature.isGzip(raw.bytes) else {
      throw EspalierError(.invalidInput, "it is gzip within gzip; unpack it first")
    }
    progress.source = raw
    defer { withExtendedLifetime(raw) {} }
    if BinarySignature.isZip(raw.bytes) {
      let archive = try options.require("a workbook or a zip archive").archive(zip: raw.bytes)
      content = .workbook(
        OpenWorkbook(try Workbook(archive, packedSize: raw.count), progress: progress), packed: raw)
    } else if BinarySignature.isPropertyList(raw.bytes) {
      var list = try BinaryPropertyList(raw.bytes)
      content = .propertyList(try LabelledDocument(list.read(progress: progress)))
    } else {
      let fileExtension = name.lastIndex(of: ".").map { String(name[$0...].dropFirst()) } ?? ""
      let text = try DecodedText(raw, encoding: options.encoding, fallback: encoding)
      content = .text(OpenText(text, fileExtension: fileExtension, progress: progress))
    }
  }

  /// Whether it is of a kind that can be well formed without any node.
  var mayBeEmpty: Bool {
    switch content {
    case .workbook: true
    case .text(let text): text.mayBeEmpty
    case .folder, .propertyList: false
    }
  }

  /// Gives back the memory of a large text. It can still be read again.
  func release() {
    if case .text(let text) = content { text.release() }
  }

  /// Its text or one of its sheets, to be read as a table of something other than a tree's nodes.
  func table(sheet name: String?) throws -> (text: Bytes, isSheet: Bool) {
    switch content {
    case .workbook(let workbook, _): (try workbook.text(ofSheetNamed: name).text.bytes, true)
    case .text(let text) where name == nil: (text.text, false)
    case .text:
      throw EspalierError(
        .invalidInput, "it is not a workbook", remedies: [.leaveOut([.sheetName])])
    case .folder, .propertyList: throw EspalierError(.invalidInput, "it is not a table")
    }
  }

  /// The step that leads to every way to read it which the options leave open.
  func proposal(for options: SourceReader) -> Proposal {
    Proposal(
      options: options, note: isUnpacked ? "gzip" : nil,
      step: .branch { try self.proposals(for: options) })
  }

  private func proposals(for options: SourceReader) throws -> [Proposal] {
    switch content {
    case .text(let text): return try text.proposals(for: options)
    case .workbook(let workbook, _): return try workbook.proposals(for: options)
    case .propertyList(let document):
      let rules = DocumentRules(document: document, options: try options.settling(.propertyList))
      return [
        Proposal(
          options: rules.options, note: "a binary property list", step: .branch(rules.proposals))
      ]
    case .folder(let path):
      let format = options.format ?? (TaxdumpReader.isDump(path) ? .taxdump : .folder)
      guard format == .folder || format == .taxdump else {
        throw EspalierError(.invalidInput, "it is a folder", remedies: [.leaveOut([.format])])
      }
      let step = Proposal.Step.read { collector in
        collector.records.tellsLaziness = format == .folder
        try format == .folder
          ? FolderReader.read(path, into: collector) : TaxdumpReader.read(path, into: collector)
      }
      return [
        Proposal(rule: "the files of a folder", options: try options.settling(format), step: step)
      ]
    }
  }
}

extension SourceReader {
  /// This reader with a format, for which its other options must have a use.
  func settling(_ format: SourceFormat) throws -> SourceReader {
    try checkApplies(to: format)
    var reader = self
    reader.format = format
    return reader
  }

  func require(_ what: String) throws -> any SyntaxLibraries {
    guard let libraries else { throw EspalierError.needsLibraries(for: what) }
    return libraries
  }

  /// How many bytes a line may have in a source that starts so, or nil if it is not read by lines.
  fileprivate func longestLine(after start: Bytes) -> Int? {
    guard !BinarySignature.isGzip(start), !BinarySignature.isZip(start),
      !BinarySignature.isPropertyList(start),
      !(format.map(OpenText.documentFormats.contains) ?? TextSignature.mayStartDocument(start))
    else { return nil }
    // The limit is on UTF-8, in which a character may take a quarter of what it takes here.
    let mayBeWide = encoding != nil || start.prefix(512).contains(0)
    return InputLimit.line.bytes * (mayBeWide ? 4 : 1)
  }
}

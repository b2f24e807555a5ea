import Espalier

/// The sheets of an `.xlsx` file, each of which it turns into delimited text. A formula gives the
/// value that was stored with it.
final class Workbook {
  struct Sheet {
    let name: String
    let isHidden: Bool
    fileprivate let path: String
  }

  private struct CellStyle {
    var indent: Int = 0
    var format: NumberFormat = .general
  }

  /// The days, counted from 1970, that the number 0 stands for in the two systems of dates.
  static let firstDayOf1900: Int = -25_569
  private static let firstDayOf1904: Int = -24_107

  private(set) var sheets: [Sheet] = []
  private let archive: any Archive
  private let packedSize: Int
  private var unpackedSize: Int = 0
  private var sharedText: ByteBuffer = ByteBuffer()
  private var sharedEnds: [Int] = [0]
  private var styles: [CellStyle] = []
  private var firstDay: Int = Workbook.firstDayOf1900

  init(_ archive: any Archive, packedSize: Int) throws {
    self.archive = archive
    self.packedSize = packedSize
    let main =
      try relations(of: "").values.first { $0.type.hasSuffix("/officeDocument") }?.path ?? ""
    let parts = try relations(of: main)
    try scan(main.hasSuffix(".xml") ? main : "") { token, xml in
      if token == .start, let system = xml.attribute("date1904"),
        system.equals("1") || system.equals("true")
      {
        firstDay = Self.firstDayOf1904
      }
      guard token == .start, xml.localName.equals("sheet"),
        let part = xml.attribute("id").flatMap({ parts[$0.text] }),
        part.type.hasSuffix("/worksheet")
      else { return }
      sheets.append(
        Sheet(
          name: xml.attribute("name")?.text ?? "",
          isHidden: xml.attribute("state")?.equals("visible") == false, path: part.path))
    }
    guard !sheets.isEmpty else {
      throw EspalierError(
        .invalidInput,
        "it is a zip archive, but no .xlsx workbook; unpack it and import the file inside, or save the sheet as .xlsx or CSV"
      )
    }
    for part in parts.values where part.type.hasSuffix("/sharedStrings") {
      try readShared(part.path)
    }
    for part in parts.values where part.type.hasSuffix("/styles") { try readStyles(part.path) }
  }

  func text(of sheet: Sheet, progress: ReadingProgress) throws -> SheetText {
    guard let source = try part(sheet.path) else {
      throw EspalierError(
        .invalidInput, "the workbook is damaged: \(quoted(sheet.path)) is missing")
    }
    let text = SheetText(merging: Self.mergedRanges(in: source.bytes))
    var value = RichText()
    var cell = (column: 0, type: "", style: CellStyle())
    try scan(source, path: sheet.path) { token, xml in
      try value.take(token, from: xml)
      let name = xml.localName
      if token == .start, name.equals("outlinePr"), let isBelow = xml.attribute("summaryBelow") {
        text.allowsSummariesBelow = !isBelow.equals("0") && !isBelow.equals("false")
      } else if token == .start, name.equals("row") {
        try text.skip(toLine: min(xml.attribute("r").flatMap(Self.number) ?? 0, 1 << 24))
        if let depth = xml.attribute("outlineLevel").flatMap(Self.number), depth > 0 {
          text.groups[text.line] = depth
        }
        cell.column = -1
        try progress.step(xml.fractionDone / 2)
      } else if token == .end, name.equals("row") {
        try text.endRow()
        try InputLimit(unpacking: packedSize).check(text.text.count)
      } else if token == .start, name.equals("c") {
        let style = xml.attribute("s").flatMap(Self.number) ?? 0
        cell = (
          xml.attribute("r").map(SheetText.column) ?? cell.column + 1,
          xml.attribute("t")?.text ?? "n",
          styles.indices.contains(style) ? styles[style] : CellStyle()
        )
        value.text.removeAll()
        value.formula = nil
      } else if token == .end, name.equals("c") {
        // Blank would pass for "no parent". A formula whose result is an empty text has that type.
        if value.text.count == 0, let formula = value.formula, cell.type != "str" {
          throw EspalierError(
            .invalidInput,
            "row \(text.line): the formula \(quoted("=" + formula)) has no stored value; open the workbook in a spreadsheet, and save it"
          )
        }
        guard value.text.count > 0 else { return }
        try InputLimit(unpacking: packedSize).check(text.text.count)
        try withContent(of: value.text.bytes, type: cell.type, format: cell.style.format) {
          try text.add(
            $0, column: cell.column, indent: cell.style.indent, isNumber: cell.type == "n")
        }
      }
    }
    return text
  }

  /// The ranges that a sheet lists as merged. They come after its cells, which need them.
  private static func mergedRanges(in xml: Bytes) -> [String] {
    var ranges: [String] = []
    var index = 0
    while let found = xml.offset(of: "mergeCell ref=", from: index) {
      index = xml.skipping(from: min(found + 15, xml.count)) {
        $0.isLetter || $0.isDigit || $0.isOne(of: ":")
      }
      ranges.append(xml.part(min(found + 15, index)..<index).text)
    }
    return ranges
  }

  private static func number(_ digits: Bytes) -> Int? { UInt32(digits.text).map(Int.init) }

  private func withContent(
    of value: Bytes, type: String, format: NumberFormat, _ body: (Bytes) throws -> Void
  ) throws {
    switch type {
    case "s":
      guard let index = Self.number(value.trimmed), (0..<sharedEnds.count - 1).contains(index)
      else {
        throw EspalierError(.invalidInput, "the workbook is damaged: a cell's text is missing")
      }
      try body(sharedText.bytes.part(sharedEnds[index]..<sharedEnds[index + 1]))
    case "b": try (value.equals("0") ? "FALSE" : "TRUE").withBytes(body)
    case "n":
      if case .general = format, value.allSatisfy(\.isDigit) { return try body(value) }
      try format.text(of: value.text, firstDay: firstDay).withBytes(body)
    default: try body(value)
    }
  }

  private func readShared(_ path: String) throws {
    var value = RichText()
    try scan(path) { token, xml in
      try value.take(token, from: xml)
      guard token == .end, xml.localName.equals("si") else { return }
      try sharedText.makeRoom(for: value.text.count)
      try sharedEnds.requireRoomToAppend()
      sharedText.append(value.text.bytes)
      sharedEnds.append(sharedText.count)
      value.text.removeAll()
    }
  }

  private func readStyles(_ path: String) throws {
    var isInCellStyles = false
    var formats: [Int: NumberFormat] = [:]
    try scan(path) { token, xml in
      if token != .text, xml.localName.equals("cellXfs") { isInCellStyles = token == .start }
      guard token == .start else { return }
      let format = xml.attribute("numFmtId").flatMap(Self.number) ?? 0
      if let code = xml.attribute("formatCode"), formats[format] == nil {
        formats[format] = NumberFormat(code: code.text)
      }
      guard isInCellStyles else { return }
      if xml.localName.equals("xf") {
        styles.append(CellStyle(format: formats[format] ?? NumberFormat(builtIn: format)))
      }
      if !styles.isEmpty, let indent = xml.attribute("indent").flatMap(Self.number) {
        styles[styles.count - 1].indent = min(indent, 250)
      }
    }
  }

  /// The parts that a part refers to, by the ids that it knows them by.
  private func relations(of path: String) throws -> [String: (type: String, path: String)] {
    let folder = path[..<(path.lastIndex(of: "/").map(path.index(after:)) ?? path.startIndex)]
    var parts: [String: (type: String, path: String)] = [:]
    try scan("\(folder)_rels/\(path.dropFirst(folder.count)).rels") { token, xml in
      guard token == .start, let id = xml.attribute("Id"), let type = xml.attribute("Type"),
        let target = xml.attribute("Target")?.text
      else { return }
      var steps: [Substring] = []
      for step in (target.hasPrefix("/") ? target : folder + target).split(separator: "/")
      where step != "." {
        if step == ".." { _ = steps.popLast() } else { steps.append(step) }
      }
      parts[id.text] = (type.text, steps.joined(separator: "/"))
    }
    return parts
  }

  private func part(_ path: String) throws -> DecodedText? {
    guard let (size, fill) = try archive.file(named: path) else { return nil }
    try InputLimit(unpacking: packedSize).check(unpackedSize + min(size, 1 << 40))
    let decoded = try DecodedText(
      InputFile(unpacking: packedSize, expected: size, fill: fill).source(isText: false),
      encoding: nil)
    unpackedSize += decoded.bytes.count
    return decoded
  }

  private func scan(_ path: String, _ body: (XMLScanner.Token, borrowing XMLScanner) throws -> Void)
    throws
  {
    if let source = try part(path) { try scan(source, path: path, body) }
  }

  private func scan(
    _ source: DecodedText, path: String,
    _ body: (XMLScanner.Token, borrowing XMLScanner) throws -> Void
  ) throws {
    var scanner = XMLScanner(source.bytes)
    while let token = try EspalierError.locating(path, { try scanner.next() }) {
      try body(token, scanner)
    }
    withExtendedLifetime(source.spool) {}
  }
}

import Espalier

/// The sheets of an `.xlsx` file, each of which it turns into delimited text. A formula gives the
/// value that was stored with it, or without one its own text.
final class Workbook {
  struct Sheet {
    let name: String
    let isHidden: Bool
    fileprivate let path: String
  }

  private struct CellStyle {
    var indent: Int = 0
    /// To how many digits a whole number is filled with zeros, as a code is.
    var digits: Int = 0
  }

  private(set) var sheets: [Sheet] = []
  private let archive: any Archive
  private let packedSize: Int
  private var unpackedSize: Int = 0
  private var sharedText: ByteBuffer = ByteBuffer()
  private var sharedEnds: [Int] = [0]
  private var styles: [CellStyle] = []

  init(_ archive: any Archive, packedSize: Int) throws {
    self.archive = archive
    self.packedSize = packedSize
    let main =
      try relations(of: "").values.first { $0.type.hasSuffix("/officeDocument") }?.path ?? ""
    let parts = try relations(of: main)
    try scan(main.hasSuffix(".xml") ? main : "") { token, xml in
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

  /// A sheet as text: each row on the line of its number, with ``DelimitedScanner/sheetSeparator`` between cells.
  func text(of sheet: Sheet, progress: ReadingProgress) throws -> ByteBuffer {
    var text = ByteBuffer()
    var value = RichText()
    var row = 1
    var column = 0
    var cell = (column: 0, type: "", style: CellStyle())
    try scan(sheet.path, isNeeded: true) { token, xml in
      try value.take(token, from: xml)
      let name = xml.localName
      if token == .start, name.equals("row") {
        let number = min(xml.attribute("r").flatMap(Self.number) ?? row, 1 << 24)
        try text.makeRoom(for: max(number - row, 0))
        while row < number {
          row = Self.endRow(row, in: &text)
          column = 0
        }
        cell.column = -1
        try progress.step(xml.fractionDone / 2)
      } else if token == .end, name.equals("row") {
        row = Self.endRow(row, in: &text)
        column = 0
      } else if token == .start, name.equals("c") {
        let letters = xml.attribute("r")?.prefix(3).prefix(while: \.isLetter)
        let style = xml.attribute("s").flatMap(Self.number) ?? 0
        cell = (
          letters.map { $0.reduce(0) { $0 * 26 + Int($1 & 0x1F) } - 1 } ?? cell.column + 1,
          xml.attribute("t")?.text ?? "n",
          styles.indices.contains(style) ? styles[style] : CellStyle()
        )
        value.text.removeAll()
        value.formula = ""
      } else if token == .end, name.equals("c") {
        // Blank would pass for "no parent". A formula whose result is an empty text has that type.
        if value.text.count == 0, !value.formula.isEmpty, cell.type != "str" {
          value.text.append("=" + value.formula)
        }
        guard value.text.count > 0 else { return }
        try withContent(of: value.text.bytes, type: cell.type, digits: cell.style.digits) {
          content in
          try InputLimit(unpacking: packedSize).check(text.count)
          try text.makeRoom(for: 2 * content.count + 20_000)
          while column < cell.column {
            text.append(DelimitedScanner.sheetSeparator)
            column += 1
          }
          Self.append(content, indent: cell.style.indent, to: &text)
        }
      }
    }
    return text
  }

  private static func endRow(_ row: Int, in text: inout ByteBuffer) -> Int {
    text.append(UInt8(ascii: "\n"))
    return row + 1
  }

  private static func number(_ digits: Bytes) -> Int? { UInt32(digits.text).map(Int.init) }

  /// Appends a cell in quotes, with what indents it outside them.
  private static func append(_ content: Bytes, indent: Int, to text: inout ByteBuffer) {
    let trimmed = content.trimmed
    guard !trimmed.isEmpty else { return }
    for _ in 0..<2 * indent + content.leadingSpace { text.append(UInt8(ascii: " ")) }
    text.append(UInt8(ascii: "\""))
    for byte in trimmed {
      if byte == UInt8(ascii: "\"") { text.append(byte) }
      text.append(byte)
    }
    text.append(UInt8(ascii: "\""))
  }

  private func withContent(
    of value: Bytes, type: String, digits: Int, _ body: (Bytes) throws -> Void
  ) throws {
    switch type {
    case "s" where !value.has("="):
      guard let index = Self.number(value.trimmed), (0..<sharedEnds.count - 1).contains(index)
      else {
        throw EspalierError(.invalidInput, "the workbook is damaged: a cell's text is missing")
      }
      try body(sharedText.bytes.part(sharedEnds[index]..<sharedEnds[index + 1]))
    case "b" where !value.has("="):
      try (value.equals("0") ? "FALSE" : "TRUE").withBytes(body)
    case "n" where !value.allSatisfy(\.isDigit):
      // 1.1 may be stored as 1.1000000000000001.
      guard let number = Double(value.text) else { return try body(value) }
      try (Int(exactly: number).map(String.init) ?? String(number)).withBytes(body)
    case "n" where value.count < digits:
      try (String(repeating: "0", count: digits - value.count) + value.text).withBytes(body)
    default:
      try body(value)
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
    var widths: [Int?: Int] = [:]
    try scan(path) { token, xml in
      if token != .text, xml.localName.equals("cellXfs") { isInCellStyles = token == .start }
      guard token == .start else { return }
      let format = xml.attribute("numFmtId").flatMap(Self.number)
      if let code = xml.attribute("formatCode"), code.count < 30,
        code.allSatisfy({ $0.isOne(of: "0") })
      {
        widths[format] = code.count
      }
      guard isInCellStyles else { return }
      if xml.localName.equals("xf") { styles.append(CellStyle(digits: widths[format] ?? 0)) }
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
      parts[id.text] = (
        type.text, target.hasPrefix("/") ? String(target.dropFirst()) : folder + target
      )
    }
    return parts
  }

  private func scan(
    _ path: String, isNeeded: Bool = false,
    _ body: (XMLScanner.Token, borrowing XMLScanner) throws -> Void
  ) throws {
    guard let (size, fill) = try archive.file(named: path) else {
      if isNeeded {
        throw EspalierError(.invalidInput, "the workbook is damaged: \(quoted(path)) is missing")
      }
      return
    }
    try InputLimit(unpacking: packedSize).check(unpackedSize + min(size, 1 << 40))
    let decoded = try DecodedText(
      InputFile(unpacking: packedSize, expected: size, fill: fill).source(isText: false),
      encoding: nil)
    unpackedSize += decoded.bytes.count
    var scanner = XMLScanner(decoded.bytes)
    try EspalierError.locating(path) {
      while let token = try scanner.next() { try body(token, scanner) }
    }
    withExtendedLifetime(decoded.spool) {}
  }
}

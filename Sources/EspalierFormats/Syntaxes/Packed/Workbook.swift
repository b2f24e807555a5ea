import Espalier

/// The sheets of an `.xlsx` file, each of which it turns into delimited text. A formula gives the
/// value that was stored with it.
final class Workbook {
  struct Sheet {
    let name: String
    let isHidden: Bool
    fileprivate let path: String
  }

  private(set) var sheets: [Sheet] = []
  private let archive: any Archive
  private let packedSize: Int
  private var unpackedSize: Int = 0
  private var sharedText: ByteBuffer = ByteBuffer()
  private var sharedEnds: [Int] = [0]
  /// For each style, by how many steps it indents a cell.
  private var indents: [Int] = []

  init(_ archive: any Archive, packedSize: Int) throws {
    (self.archive, self.packedSize) = (archive, packedSize)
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
    for part in parts.values where part.type.hasSuffix("/styles") { try readIndents(part.path) }
  }

  /// The rows stand on the lines of their numbers, with ``DelimitedScanner/sheetSeparator`` between cells.
  func text(of sheet: Sheet, progress: ReadingProgress) throws -> ByteBuffer {
    var text = ByteBuffer()
    var value = RichText()
    var (row, column) = (1, 0)
    var cell = (column: 0, type: "", indent: 0)
    try scan(sheet.path, isNeeded: true) { token, xml in
      try value.take(token, from: xml)
      let name = xml.localName
      if token == .start, name.equals("row") {
        let number = min(xml.attribute("r").flatMap(Self.number) ?? row, 1 << 24)
        try text.makeRoom(for: max(number - row, 0))
        while row < number { (row, column) = (Self.endRow(row, in: &text), 0) }
        cell.column = -1
        try progress.step(xml.fractionDone / 2)
      } else if token == .end, name.equals("row") {
        (row, column) = (Self.endRow(row, in: &text), 0)
      } else if token == .start, name.equals("c") {
        let letters = xml.attribute("r")?.prefix(3).prefix(while: \.isLetter)
        let style = xml.attribute("s").flatMap(Self.number) ?? 0
        cell = (
          letters.map { $0.reduce(0) { $0 * 26 + Int($1 & 0x1F) } - 1 } ?? cell.column + 1,
          xml.attribute("t")?.text ?? "n", indents.indices.contains(style) ? indents[style] : 0
        )
        value.text.removeAll()
      } else if token == .end, name.equals("c"), value.text.count > 0 {
        try withContent(of: value.text.bytes, type: cell.type) { content in
          try InputLimit(unpacking: packedSize).check(text.count)
          try text.makeRoom(for: 2 * content.count + 20_000)
          while column < cell.column {
            text.append(DelimitedScanner.sheetSeparator)
            column += 1
          }
          Self.append(content, indent: cell.indent, to: &text)
        }
      }
    }
    return text
  }

  private static func endRow(_ row: Int, in text: inout ByteBuffer) -> Int {
    text.append(UInt8(ascii: "\n"))
    return row + 1
  }

  private static func number(_ digits: Bytes) -> Int? { Int(digits.text) }

  /// What indents the cell stays outside its quotes.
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

  private func withContent(of value: Bytes, type: String, _ body: (Bytes) throws -> Void) throws {
    switch type {
    case "s":
      guard let index = Self.number(value.trimmed), (0..<sharedEnds.count - 1).contains(index)
      else {
        throw EspalierError(.invalidInput, "the workbook is damaged: a cell's text is missing")
      }
      try body(sharedText.bytes.part(sharedEnds[index]..<sharedEnds[index + 1]))
    case "b":
      try (value.equals("0") ? "FALSE" : "TRUE").withBytes(body)
    case "n" where !value.allSatisfy(\.isDigit):
      // 1.1 may be stored as 1.1000000000000001.
      guard let number = Double(value.text) else { return try body(value) }
      try (Int(exactly: number).map(String.init) ?? String(number)).withBytes(body)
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

  private func readIndents(_ path: String) throws {
    var isInCellStyles = false
    try scan(path) { token, xml in
      if token != .text, xml.localName.equals("cellXfs") { isInCellStyles = token == .start }
      guard isInCellStyles, token == .start else { return }
      if xml.localName.equals("xf") { indents.append(0) }
      if !indents.isEmpty, let indent = xml.attribute("indent").flatMap(Self.number) {
        indents[indents.count - 1] = min(max(indent, 0), 250)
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
    _ = consume decoded
  }
}

/// Gathers a cell's value, or the runs of a text, without their phonetic guides.
private struct RichText: ~Copyable {
  var text: ByteBuffer = ByteBuffer()
  private var isInValue: Bool = false
  private var isInGuide: Bool = false

  mutating func take(_ token: XMLScanner.Token, from xml: borrowing XMLScanner) throws {
    guard token == .text else {
      let name = xml.localName
      if name.equals("rPh") { isInGuide = token == .start }
      isInValue = token == .start && !isInGuide && (name.equals("v") || name.equals("t"))
      return
    }
    guard isInValue else { return }
    var rest = xml.text
    try text.makeRoom(for: rest.count)
    // What XML can't hold is written as _x000D_.
    while let start = rest.offset(of: "_x") {
      let code =
        rest.has("_", at: start + 6)
        ? UInt32(rest.part(start + 2..<start + 6).text, radix: 16) : nil
      let scalar = code.flatMap { Unicode.Scalar($0) }
      text.append(rest.part(0..<start + (scalar == nil ? 2 : 0)))
      if let scalar { text.append(scalar: scalar) }
      rest = rest.part(from: start + (scalar == nil ? 2 : 7))
    }
    text.append(rest)
  }
}

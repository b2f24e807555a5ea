import Espalier

/// Splits CSV or TSV text into records of cells.
struct DelimitedScanner: ~Copyable {
  /// The most cells in a record, which is as many columns as a spreadsheet has.
  private static let widest: Int = 16_384
  private static let quote: UInt8 = UInt8(ascii: "\"")
  private static let tab: UInt8 = UInt8(ascii: "\t")

  /// The separator between the cells of a workbook's sheet, whose lines are counted by its rows.
  static let sheetSeparator: UInt8 = 0x1F

  /// The number of columns, once the header has told it. It helps to read stray quotes in TSV.
  var width: Int?
  /// Whether a quote at the start of a cell may be plain text, as in most TSV.
  var allowsStrayQuotes: Bool
  private(set) var firstMultilineCell: Int?
  /// The line on which the current record starts.
  private(set) var line: Int = 0

  private let text: Bytes
  let separator: UInt8
  private(set) var position: Int = 0
  private var recordStart: Int = 0
  private var nextLine: Int = 1
  private var content: ByteBuffer = ByteBuffer()
  private var cells: [(content: Range<Int>, start: Int)] = []
  private var recordEnd: Int = 0
  /// The offset up to which the text has been searched for guards inside cells. None lies past the last cell.
  private var unguardedUpTo: Int = 0

  init(_ text: Bytes, separator: UInt8) {
    self.text = text
    self.separator = separator
    // A file that quotes its very first cell means its quotes.
    allowsStrayQuotes = separator == Self.tab && !text.has("\"id\"\t")
  }

  var cellCount: Int { cells.count }
  var isBlank: Bool { content.count == 0 }
  var fractionDone: Double { Double(position) / Double(max(text.count, 1)) }

  /// Whether the text ends in the current record, without a line break.
  var isUnterminated: Bool { position == text.count && !text[position - 1].isLineEnd }

  /// A cell's text, which is empty past the end of a short record. It is valid until the next record.
  func cell(_ column: Int) -> Bytes {
    column < cells.count
      ? FormulaGuard.removed(from: content.bytes.part(cells[column].content)) : .empty
  }

  var strings: [String] { (0..<cellCount).map { cell($0).text } }

  /// The current record as it stands in the text.
  var wholeRecord: Bytes { text.part(recordStart..<recordEnd) }
  /// The same, without the spaces around it.
  var recordText: Bytes { wholeRecord.trimmed }

  /// Whether the record is a comment, or the count of rows with which database shells end a table. One that
  /// starts with `#` may also be a node with an id like `#1`.
  var isComment: Bool {
    if separator == Self.sheetSeparator, cell(0).has("# ") { return cellCount == 1 }
    if text[recordStart] == UInt8(ascii: "#") { return cellCount == 1 || cell(0).has("# ") }
    guard cellCount == 1, cell(0).first == UInt8(ascii: "(") else { return false }
    return [" row)", " rows)"].contains(where: cell(0).text.hasSuffix)
  }

  /// Whether the record is the line under the header of a table that was drawn as text.
  var isRule: Bool {
    separator == UInt8(ascii: "|") && content.count > 2
      && content.bytes.allSatisfy { $0.isOne(of: "-:+") }
  }

  /// The spaces before a cell's text, outside its quotes and inside them.
  func indent(of column: Int) -> Int {
    guard column < cells.count else { return 0 }
    let start = cells[column].start
    let inside = cell(column)
    return skippingSpaces(from: start) - start + inside.leadingSpace
  }

  func isQuoted(_ column: Int) -> Bool {
    column < cells.count && text.has("\"", at: skippingSpaces(from: cells[column].start))
  }

  /// Whether a space follows a cell's text.
  func endsInSpace(_ column: Int) -> Bool {
    guard column < cells.count else { return false }
    return text.has(
      " ", at: (column + 1 < cells.count ? cells[column + 1].start - 1 : recordEnd) - 1)
  }

  mutating func next() throws -> Bool {
    guard position < text.count else { return false }
    content.removeAll()
    cells.removeAll(keepingCapacity: true)
    line = nextLine
    recordStart = position

    while true {
      let start = content.count
      let offset = position
      try scanCell()
      if hasPassedInnerGuard() { FormulaGuard.removeInnerGuards(in: &content, from: start) }
      cells.append((start..<content.count, offset))
      recordEnd = position
      guard cells.count <= Self.widest else {
        throw malformed("it has over \(Self.widest) cells, which is the limit")
      }
      guard position < text.count else { return true }
      guard text[position] == separator else { break }
      position += 1
    }
    position = startOfLine(after: position)
    nextLine += 1
    return true
  }

  /// Whether the cell that was just scanned may hold a guard. It searches ahead, so that most cells cost
  /// one comparison.
  private mutating func hasPassedInnerGuard() -> Bool {
    guard position > unguardedUpTo else { return false }
    let end = min(position + 4_096, text.count)
    let passed = FormulaGuard.firstInnerGuard(in: text, range: unguardedUpTo..<position)
    unguardedUpTo = FormulaGuard.firstInnerGuard(in: text, range: position..<end) ?? end
    return passed != nil
  }

  private mutating func scanCell() throws {
    let start = skippingSpaces(from: position)
    if start < text.count, text[start] == Self.quote, try scanQuotedCell(opening: start) { return }
    position = text.skipping(from: start) { [separator] in $0 != separator && !$0.isLineEnd }
    content.append(text.part(start..<position).trimmed)
  }

  /// Scans a cell in quotes, or returns false if the quote turns out to be part of the cell's text.
  private mutating func scanQuotedCell(opening: Int) throws -> Bool {
    // In what may be a comment, a quote reaches no further than the line.
    if text.has("# ", at: recordStart) {
      let line = text.part(opening + 1..<text.skipping(from: opening) { !$0.isLineEnd })
      guard line.count(where: { $0 == Self.quote }) % 2 == 1,
        let closing = closingQuote(after: opening),
        isCellEnd(skippingSpaces(from: closing + 1))
      else { return false }
    }
    guard let closing = closingQuote(after: opening) else {
      if allowsStrayQuotes, text[opening...].contains(where: \.isLineEnd) { return false }
      throw malformed("a quote is never closed; the file may be cut off")
    }
    let end = skippingSpaces(from: closing + 1)
    let spansCells = (opening..<closing).contains { isCellEnd($0) }
    guard isCellEnd(end) else {
      if allowsStrayQuotes || !spansCells { return false }
      throw malformed(#"text follows a closing quote; write a quote inside quotes as """#)
    }
    if allowsStrayQuotes, spansCells, cells.count < min(width ?? 0, 200) {
      if areWholeRecords(through: closing) { return false }
      try refuseSwallowedRow(in: opening..<closing)
    }
    try checkRow(throughCell: opening..<closing)
    var index = opening + 1
    while index < closing {
      if text[index].isLineEnd, separator != Self.sheetSeparator,
        startOfLine(after: index) == index + 1
      {
        firstMultilineCell = firstMultilineCell ?? nextLine
        nextLine += 1
      }
      content.append(text[index])
      index += text[index] == Self.quote ? 2 : 1
    }
    position = end
    return true
  }

  /// Refuses a row that is too long. Only memory bounds the data of an exported node, as it does in a store.
  private func checkRow(throughCell cell: Range<Int>) throws {
    let size = cell.upperBound - recordStart
    guard size > InputLimit.line.bytes else { return }
    try EspalierError.locating("line \(line)") {
      try BinarySignature.isExportedTable(text) && text.has("\"{\"\"", at: cell.lowerBound)
        ? LargeMemory.require(16 * size) : InputLimit.line.check(size)
    }
  }

  private func closingQuote(after opening: Int) -> Int? {
    var from = opening + 1
    while let quote = text[from...].firstIndex(of: Self.quote) {
      guard quote + 1 < text.count, text[quote + 1] == Self.quote else { return quote }
      from = quote + 2
    }
    return nil
  }

  /// Whether the lines from this record's start each have the header's width without any quoting.
  /// Then two stray quotes have happened to pair up, and must not swallow the rows between them.
  private func areWholeRecords(through end: Int) -> Bool {
    var start = recordStart
    while start <= end {
      let lineEnd = text[start...].firstIndex(where: \.isLineEnd) ?? text.count
      let cells = text[start..<lineEnd].count { $0 == separator } + 1
      guard cells == width || lineEnd == start else { return false }
      start = startOfLine(after: lineEnd)
    }
    return true
  }

  private func refuseSwallowedRow(in cell: Range<Int>) throws {
    let lines: [Slice<Bytes>] = text[cell].split(
      omittingEmptySubsequences: false, whereSeparator: \.isLineEnd)
    guard lines.dropFirst().contains(where: { $0.contains(separator) }) else { return }
    throw EspalierError(
      .invalidInput,
      "line \(nextLine): a quote opens here, and closes only after what look like further rows; remove it",
      or: [.readAsCSVWithTabs])
  }

  private func startOfLine(after lineEnd: Int) -> Int {
    let isPair = lineEnd + 1 < text.count && text[lineEnd] == 0x0D && text[lineEnd + 1] == 0x0A
    return lineEnd + (isPair ? 2 : 1)
  }

  private func isCellEnd(_ index: Int) -> Bool {
    index == text.count || text[index] == separator || text[index].isLineEnd
  }

  private func isSpace(_ byte: UInt8) -> Bool {
    (byte == 0x20 || byte == Self.tab) && byte != separator
  }

  /// The offset after any spaces. They include the no-break space, C2 A0, which comes with text copied from
  /// web pages, and the byte order mark of a file that was joined on.
  private func skippingSpaces(from start: Int) -> Int {
    var index = start
    while index < text.count {
      if isSpace(text[index]) {
        index += 1
      } else if text[index] == 0xC2, text[index + 1] == 0xA0 {
        index += 2
      } else if text[index] == 0xEF, text[index + 1] == 0xBB, text[index + 2] == 0xBF {
        index += 3
      } else {
        break
      }
    }
    return index
  }

  private func malformed(_ problem: String) -> EspalierError {
    EspalierError.malformed(line: nextLine, problem)
  }
}

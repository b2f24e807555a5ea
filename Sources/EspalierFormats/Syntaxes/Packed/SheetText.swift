import Espalier

/// A sheet as text: each row on the line of its number, with ``DelimitedScanner/sheetSeparator`` between cells.
final class SheetText {
  private(set) var text: ByteBuffer = ByteBuffer()
  /// How many groups the row on each line is in, where it is in any.
  var groups: [Int: Int] = [:]
  /// Whether the row that sums a group up may stand below it, as it does unless the sheet says otherwise.
  var allowsSummariesBelow: Bool = true

  /// The last line of each merged range that has several, by its first line and its first column.
  private let merges: [Int: [Int: Int]]
  /// For each column, the value of a merged range that reaches further down.
  private var spans: [Int: (lastLine: Int, cell: [UInt8])] = [:]
  private(set) var line: Int = 1
  private var column: Int = 0
  private var hasValue: Bool = false

  /// Starts a sheet, whose merged ranges are given as in `A2:A5`.
  init(merging ranges: [String]) {
    var merges: [Int: [Int: Int]] = [:]
    for range in ranges {
      let corners = range.split(separator: ":")
      let lines = corners.compactMap { Int($0.drop { !$0.isNumber }) }
      guard lines.count == 2, lines[0] < lines[1] else { continue }
      merges[lines[0], default: [:]][Self.column(in: corners[0].utf8)] = lines[1]
    }
    self.merges = merges
  }

  /// The column, from 0, of a cell's name such as `AB12`.
  static func column(in name: some Collection<UInt8>) -> Int {
    name.prefix(3).prefix(while: \.isLetter).reduce(0) { $0 * 26 + Int($1 & 0x1F) } - 1
  }

  func skip(toLine next: Int) throws {
    try text.makeRoom(for: max(next - line, 0))
    while line < next { try endRow() }
  }

  /// Adds a cell in quotes, with what indents it outside them. A space after them marks a number.
  func add(_ content: Bytes, column next: Int, indent: Int, isNumber: Bool) throws {
    let trimmed = content.trimmed
    guard !trimmed.isEmpty else { return }
    try fillSpans(before: next)
    try text.makeRoom(for: 2 * content.count + 20_000)
    move(to: next)
    let start = text.count
    for _ in 0..<2 * indent + content.leadingSpace { text.append(UInt8(ascii: " ")) }
    text.append(UInt8(ascii: "\""))
    for byte in trimmed {
      if byte == UInt8(ascii: "\"") { text.append(byte) }
      text.append(byte)
    }
    text.append(isNumber ? "\" " : "\"")
    hasValue = true
    if !merges.isEmpty {
      // A number is repeated without its quotes, so that it can be told from one that is to be added up.
      let cell = Double(trimmed.text) == nil ? text.bytes.part(from: start) : trimmed
      spans[next] = merges[line]?[next].map { ($0, Array(cell)) }
    }
  }

  /// Ends the row. One with no value of its own stays empty, since it only makes the row above taller.
  func endRow() throws {
    if hasValue { try fillSpans(before: .max) }
    text.append(UInt8(ascii: "\n"))
    line += 1
    column = 0
    hasValue = false
  }

  /// Repeats the values of the merged ranges that reach down into this row. A range that reaches across has its value
  /// in its first column alone, or a level would be under itself.
  private func fillSpans(before end: Int) throws {
    guard !spans.isEmpty else { return }
    spans = spans.filter { $0.value.lastLine >= line }
    for (place, span) in spans.sorted(by: { $0.key < $1.key })
    where place < end && (place > column || !hasValue) {
      try text.makeRoom(for: span.cell.count + 20_000)
      move(to: place)
      span.cell.withUnsafeBufferPointer { text.append($0) }
      hasValue = true
    }
  }

  private func move(to next: Int) {
    while column < next {
      text.append(DelimitedScanner.sheetSeparator)
      column += 1
    }
  }
}

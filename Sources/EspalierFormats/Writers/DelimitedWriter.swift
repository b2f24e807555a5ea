import Espalier

/// Writes the cells of CSV or TSV, with guards against formulas.
struct DelimitedWriter: CellWriter {
  private let separator: UInt8
  private var isAtStart: Bool = true

  init(separator: Unicode.Scalar) {
    self.separator = UInt8(ascii: separator)
  }

  mutating func add(text cell: Bytes, isQuoted: Bool, to text: inout ByteBuffer) {
    startCell(in: &text)
    write(cell: cell, isQuoted: isQuoted, to: &text)
  }

  mutating func add(number: Bytes, to text: inout ByteBuffer) {
    startCell(in: &text)
    text.append(number)
  }

  mutating func endRow(in text: inout ByteBuffer) {
    text.append(UInt8(ascii: "\n"))
    isAtStart = true
  }

  func finish(_ text: inout ByteBuffer) {}

  private mutating func startCell(in text: inout ByteBuffer) {
    if !isAtStart { text.append(separator) }
    isAtStart = false
  }

  private func write(cell: Bytes, isQuoted: Bool, to text: inout ByteBuffer) {
    func forcesQuotes(_ byte: UInt8) -> Bool { byte == separator || byte == 0x22 || byte < 0x20 }
    let isPlain = !cell.contains { forcesQuotes($0) || FormulaGuard.startsFormula($0) }
    let needsQuotes =
      isQuoted || cell.trimmed.count < cell.count || !isPlain && cell.contains(where: forcesQuotes)
    guard needsQuotes || !isPlain else { return text.append(cell) }
    if needsQuotes { text.append("\"") }
    if FormulaGuard.isNeeded(by: cell) { text.append("'") }
    for (offset, byte) in cell.enumerated() {
      if FormulaGuard.isNeeded(inside: cell, at: offset, separator: separator) {
        text.append(FormulaGuard.innerMark.bytes)
      }
      if byte == 0x22 { text.append(byte) }
      text.append(byte)
    }
    if needsQuotes { text.append("\"") }
  }
}

import Espalier

/// Writes a table in one format, a cell at a time. The first row is its header.
protocol CellWriter {
  /// Adds text. In a format that has quotes, `isQuoted` asks for them even if the text needs none.
  mutating func add(text cell: Bytes, isQuoted: Bool, to text: inout ByteBuffer) throws

  /// Adds a number, as JSON spells it.
  mutating func add(number: Bytes, to text: inout ByteBuffer) throws

  mutating func endRow(in text: inout ByteBuffer)
  mutating func finish(_ text: inout ByteBuffer) throws
}

extension CellWriter {
  mutating func add(_ cell: Bytes, to text: inout ByteBuffer) throws {
    try add(text: cell, isQuoted: false, to: &text)
  }

  mutating func add(_ cell: Cell, to text: inout ByteBuffer) throws {
    try cell.text.withBytes { try cell.isNumber ? add(number: $0, to: &text) : add($0, to: &text) }
  }
}

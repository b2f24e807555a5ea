import Espalier

/// The answer to a query, as CSV or a workbook with a header.
package final class AnswerTable {
  package static let formats: [ExportFormat] = [.csv, .xlsx]
  private static let pieceSize: Int = 1 << 16

  private var cells: any CellWriter
  private var text: ByteBuffer = ByteBuffer()

  /// Starts a table in the format of a writer, and with its libraries.
  package init(titles: [String], like writer: TreeWriter) throws {
    cells =
      writer.format == .xlsx
      ? try WorkbookWriter(libraries: writer.libraries) : DelimitedWriter(separator: ",")
    for title in titles { try cells.add(Cell(title), to: &text) }
    cells.endRow(in: &text)
  }

  /// Adds a row, and now and then passes the text so far to `output`.
  package func add(_ row: [Cell], to output: ([UInt8]) throws -> Void) throws {
    for cell in row { try cells.add(cell, to: &text) }
    cells.endRow(in: &text)
    guard text.count >= Self.pieceSize else { return }
    try output(Array(text.bytes))
    text.removeAll()
  }

  package func finish(to output: ([UInt8]) throws -> Void) throws {
    try cells.finish(&text)
    try output(Array(text.bytes))
  }
}

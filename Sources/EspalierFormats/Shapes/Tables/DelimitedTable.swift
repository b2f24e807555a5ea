import Espalier

/// Where the rows of delimited text start, and the first of them.
struct DelimitedTable {
  let separator: UInt8
  /// The header's line, or nil if the table has none.
  let headerLine: Int?
  var sample: TableSample

  var summary: String {
    let format =
      switch Unicode.Scalar(separator) {
      case "\t": "TSV"
      case ",": "CSV"
      case Unicode.Scalar(DelimitedScanner.sheetSeparator): "a table"
      default: "CSV separated by \(quoted(Unicode.Scalar(separator)))"
      }
    return "\(format) with \(headerLine.map { "its header on line \($0)" } ?? "no header")"
  }
}

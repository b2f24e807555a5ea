import Espalier

/// The syntaxes that are left to C libraries. `EspalierReaders` has them, so that this library links none.
package protocol SyntaxLibraries: Sendable {
  /// Starts to unpack gzip. The packed bytes must outlive the result, here and for an archive.
  func unpacking(gzip bytes: Bytes) throws -> InputFile.Fill
  func archive(zip bytes: Bytes) throws -> any Archive

  /// Starts a workbook with one sheet, whose first row is a header.
  func newSheet(at path: String) throws -> any NewSheet

  /// Adds each of the text's documents to the list that is open.
  func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) throws
}

package protocol Archive: AnyObject {
  /// Opens a file in the archive, or returns nil if there is none of that name.
  func file(named name: String) throws -> (size: Int, fill: InputFile.Fill)?
}

/// A sheet that is being written, one row after another. Rows and columns count from 0.
package protocol NewSheet: AnyObject {
  func write(_ text: String, row: Int, column: Int) throws

  /// Writes a number that is shown with so many decimals, or for nil as the spreadsheet sees fit.
  func write(_ number: Double, decimals: Int?, row: Int, column: Int) throws

  /// Writes the file. `widths` has the characters that each column is to show.
  func close(widths: [Int]) throws
}

extension EspalierError {
  static func needsLibraries(for what: String) -> EspalierError {
    EspalierError(
      .invalidInput,
      "it is \(what), and this program lacks the libraries that read it",
      remedies: [.addReaders]
    )
  }
}

import Espalier
import EspalierSystem

/// Writes the cells of an `.xlsx` workbook with one sheet. It gives out nothing until the file is whole.
final class WorkbookWriter: CellWriter {
  static let mostRows: Int = 1_048_576
  private static let mostColumns: Int = 16_384
  private static let longestText: Int = 32_767
  /// The digits that a spreadsheet keeps of a number.
  private static let mostDigits: Int = 15
  private static let widestColumn: Int = 60

  private let libraries: any SyntaxLibraries
  private let descriptor: Int32
  private let sheet: any NewSheet
  private var row: Int = 0
  private var column: Int = 0
  private var lastFilledRow: Int = 0
  private var widths: [Int] = []

  init(libraries: (any SyntaxLibraries)?) throws {
    guard let libraries else {
      throw EspalierError(
        .invalidInput, "this program lacks the libraries that write a workbook",
        remedies: [.addReaders])
    }
    guard let descriptor = TemporaryFile.open() else { throw Self.noRoom }
    do { sheet = try libraries.newSheet(at: "/dev/fd/\(descriptor)") } catch {
      close(descriptor)
      throw error
    }
    self.libraries = libraries
    self.descriptor = descriptor
  }

  deinit {
    close(descriptor)
  }

  func add(text cell: Bytes, isQuoted: Bool, to text: inout ByteBuffer) throws {
    defer { column += 1 }
    guard !cell.isEmpty else { return }
    try makeRoom(for: cell)
    let escaped = Self.escaped(cell.text)
    guard escaped.utf16.count <= Self.longestText else {
      throw Self.tooLarge("row \(row + 1) has a text of over \(Self.longestText) characters")
    }
    try sheet.write(escaped, row: row, column: column)
  }

  /// Adds a number, or its text if a spreadsheet would round it.
  func add(number: Bytes, to text: inout ByteBuffer) throws {
    let mantissa = number.prefix { $0.asciiLowercased != UInt8(ascii: "e") }
    let digits = mantissa.filter(\.isDigit).drop { $0 == UInt8(ascii: "0") }
    guard digits.count <= Self.mostDigits, let value = Double(number.text),
      value.isNormal || digits.isEmpty
    else { return try add(text: number, isQuoted: false, to: &text) }
    try makeRoom(for: number)
    let decimals = mantissa.drop { $0 != UInt8(ascii: ".") }.dropFirst().count
    let isPlain = mantissa.count == number.count && decimals <= Self.mostDigits
    try sheet.write(value, decimals: isPlain ? decimals : nil, row: row, column: column)
    column += 1
  }

  func endRow(in text: inout ByteBuffer) {
    row += 1
    column = 0
  }

  func finish(_ text: inout ByteBuffer) throws {
    try sheet.close(widths: widths)
    let file = try InputFile(path: "/dev/fd/\(descriptor)", limit: .source).source(isText: false)
    defer { withExtendedLifetime(file) {} }
    // The library doesn't notice a full disk under its own temporary files, so the sheet is read back.
    let written = try Workbook(libraries.archive(zip: file.bytes), packedSize: file.count)
    let lines = try? written.text(of: written.sheets[0], progress: ReadingProgress { _ in }).line
    guard lines ?? 0 > lastFilledRow + 1 else { throw Self.noRoom }
    try text.makeRoom(for: file.count)
    text.append(file.bytes)
  }

  private func makeRoom(for cell: Bytes) throws {
    guard row < Self.mostRows else { throw Self.tooLarge("it has over \(Self.mostRows) rows") }
    guard column < Self.mostColumns else {
      throw Self.tooLarge("it has over \(Self.mostColumns) columns")
    }
    while widths.count <= column { widths.append(0) }
    widths[column] = max(widths[column], min(cell.count, Self.widestColumn))
    lastFilledRow = row
  }

  /// Spells as `_x0000_` what XML can't hold, and what would be taken for such a spelling.
  private static func escaped(_ text: String) -> String {
    let scalars = text.unicodeScalars
    var result = ""
    for index in scalars.indices {
      let scalar = scalars[index]
      let isSpelling =
        scalar == "_" && scalars[index...].dropFirst().first == "x"
        && scalars[index...].dropFirst(2).prefix(4).count(where: \.properties.isASCIIHexDigit) == 4
      guard isSpelling || ["\0", "\u{FFFE}", "\u{FFFF}"].contains(scalar) else {
        result.unicodeScalars.append(scalar)
        continue
      }
      result += "_x\(String(scalar.value | 0x10000, radix: 16, uppercase: true).dropFirst())_"
    }
    return result
  }

  private static func tooLarge(_ problem: String) -> EspalierError {
    EspalierError(.limitExceeded, "\(problem), which is the limit for a workbook; write it as CSV")
  }

  private static var noRoom: EspalierError {
    EspalierError(
      .storage,
      "cannot write the workbook whole in \(TemporaryFile.folder); make room there, or set $TMPDIR")
  }
}

import Espalier

/// Recognises files that people take for text, to tell them the way on.
enum BinarySignature {
  private static let unpack: String = "unpack it, and import the file inside"
  private static let known: [(start: [UInt8], what: String, advice: String)] = [
    (
      [0xD0, 0xCF, 0x11, 0xE0], "an old .xls workbook, or another Office file of that age",
      "save it as .xlsx or CSV, and import that"
    ),
    ([0x37, 0x7A, 0xBC, 0xAF], "a 7-Zip archive", unpack),
    ([0xFD, 0x37, 0x7A, 0x58, 0x5A], "an xz archive", unpack),
    ([0x28, 0xB5, 0x2F, 0xFD], "a Zstandard archive", unpack),
    (Array("BZh91AY".utf8), "a bzip2 archive", unpack),
    (Array("%PDF-".utf8), "a PDF document", "import the table that it was made from"),
    (
      Array("SQLite format 3\0".utf8), "an SQLite database",
      "export a table as CSV, and import that"
    ),
  ]

  static func isPropertyList(_ bytes: Bytes) -> Bool { bytes.has("bplist0") }

  static func isGzip(_ bytes: Bytes) -> Bool { bytes.starts(with: [0x1F, 0x8B]) }
  static func isZip(_ bytes: Bytes) -> Bool { bytes.has("PK\u{3}\u{4}") }

  /// Whether bytes start as an exported table, which is UTF-8 however many zero bytes its names hold.
  static func isExportedTable(_ bytes: Bytes) -> Bool {
    ["id,parent,name", "id\tparent\tname", "\"id\"\t\"parent\"\t\"name\""].contains {
      bytes.starts(with: $0.utf8)
    }
  }

  static func refuse(_ bytes: Bytes) throws {
    guard !isPropertyList(bytes), !isGzip(bytes), !isZip(bytes), !isExportedTable(bytes) else {
      return
    }
    if bytes.has("ustar", at: 257), bytes[..<257].contains(0) {
      throw EspalierError(
        .invalidInput,
        "it is a tar archive, not text; unpack it, and import the file or the folder inside")
    }
    for signature in known where bytes.starts(with: signature.start) {
      throw EspalierError(.invalidInput, "it is \(signature.what), not text; \(signature.advice)")
    }
    // No encoding of text has four zero bytes in a row at a multiple of four.
    let head = bytes.part(0..<min(bytes.count, 4_096) / 4 * 4)
    if stride(from: 0, to: head.count, by: 4).contains(where: {
      head[$0..<$0 + 4].allSatisfy { $0 == 0 }
    }) {
      throw EspalierError(
        .invalidInput, "it is a binary file, not text; if it is an archive, \(unpack)")
    }
  }
}

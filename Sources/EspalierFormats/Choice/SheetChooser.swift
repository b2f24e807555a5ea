import Espalier

/// Finds the sheet of a workbook that holds the tree.
struct SheetChooser {
  let workbook: Workbook
  let options: ShapeOptions
  let progress: ReadingProgress

  /// Passes the sheet's name and text to `body`. Hidden and empty sheets count only if they are named.
  func sheet(_ body: (String, Bytes) throws -> Void) throws {
    let names = workbook.sheets.map(\.name)
    if let wanted = options.sheetName {
      guard
        let index = names.firstIndex(of: wanted)
          ?? names.firstIndex(where: { $0.lowercased() == wanted.lowercased() })
      else {
        throw EspalierError(.invalidInput, "it has no sheet \(quoted(wanted)); \(Self.list(names))")
      }
      return try read(workbook.sheets[index], body)
    }
    var sheets = workbook.sheets.filter { !$0.isHidden }
    if sheets.count > 1 {
      var filled: [(sheet: Workbook.Sheet, likelihood: Int)] = []
      for sheet in sheets {
        try read(sheet) { _, text in
          if !text.trimmed.isEmpty { filled.append((sheet, likelihood(of: text))) }
        }
      }
      let best = filled.map(\.likelihood).max()
      sheets = filled.filter { $0.likelihood == best }.map(\.sheet)
    }
    guard let only = sheets.first else { throw EspalierError.noNodes }
    guard sheets.count == 1 else {
      throw EspalierError(
        .invalidInput,
        "several of its sheets could be the tree (\(Self.list(sheets.map(\.name))))",
        remedies: [.choose(.sheetName, among: sheets.map(\.name))]
      )
    }
    try read(only, body)
  }

  /// Rates from 0 to 2 how much a sheet looks like a tree. One at 0 is still offered, if none is better.
  /// Levels in unknown words count as a plain list, since many a list of notes has columns that divide each
  /// other.
  private func likelihood(of text: Bytes) -> Int {
    let detector = LayoutDetector(text: text, options: options)
    switch try? detector.detect().layout.structure {
    case nil: return 0
    case .flat: return 1
    case .levels: return detector.hasKnownHeader ? 2 : 1
    default: return 2
    }
  }

  private func read(_ sheet: Workbook.Sheet, _ body: (String, Bytes) throws -> Void) throws {
    try EspalierError.locating("sheet \(quoted(sheet.name))") {
      let text = try workbook.text(of: sheet, progress: progress)
      try body(sheet.name, text.bytes)
      _ = consume text
    }
  }

  private static func list(_ names: [String]) -> String {
    "the sheets are " + names.prefix(30).map { quoted($0) }.joined(separator: ", ")
  }
}

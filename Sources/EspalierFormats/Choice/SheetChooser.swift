import Espalier

/// Finds the sheet of a workbook that holds the tree.
struct SheetChooser {
  let workbook: Workbook
  let options: ShapeOptions
  let progress: ReadingProgress

  /// Its name and its text. Hidden and empty sheets count only if they are named.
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
      var filled: [(sheet: Workbook.Sheet, isTree: Bool)] = []
      for sheet in sheets {
        try read(sheet) { _, text in
          guard !text.trimmed.isEmpty else { return }
          // One that can't be told for a tree is still offered, if no other is one.
          let layout = try? LayoutDetector(text: text, options: options).detect().layout
          filled.append(
            (
              sheet,
              layout.map { if case .flat = $0.structure { options.isFlat } else { true } } ?? false
            ))
        }
      }
      sheets = (filled.contains(where: \.isTree) ? filled.filter(\.isTree) : filled).map(\.sheet)
    }
    guard let only = sheets.first else { throw EspalierError.noNodes }
    guard sheets.count == 1 else {
      throw EspalierError(
        .invalidInput,
        "several of its sheets could be the tree; name one with `sheetName` (\(Self.list(sheets.map(\.name))))"
      )
    }
    try read(only, body)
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

import Espalier

/// Finds the sheet of a workbook that holds the tree, and hands it to the rules for tables.
final class OpenWorkbook {
  private let workbook: Workbook
  private let progress: ReadingProgress
  private var texts: [Int: SheetText] = [:]

  init(_ workbook: Workbook, progress: ReadingProgress) {
    self.workbook = workbook
    self.progress = progress
  }

  func proposals(for given: SourceReader) throws -> [Proposal] {
    guard given.format ?? .workbook == .workbook else {
      throw EspalierError(
        .invalidInput, "it is a workbook or a zip archive, not text",
        remedies: [.leaveOut([.format])])
    }
    var options = try given.settling(.workbook)
    let index = try sheet(for: options)
    let name = workbook.sheets[index].name
    options.sheetName = name
    return [
      Proposal(
        options: options, note: "the sheet \(quoted(name)) of a workbook",
        step: .branch { [options] in
          try EspalierError.locating("sheet \(quoted(name))") {
            [try self.proposal(sheet: index, options: options)]
          }
        })
    ]
  }

  /// The text of the sheet that is named, or of the only one that is neither hidden nor empty.
  func text(ofSheetNamed name: String?) throws -> SheetText {
    if let name { return try text(ofSheet: sheet(named: name)) }
    let filled = try workbook.sheets.indices.filter {
      try !workbook.sheets[$0].isHidden && !text(ofSheet: $0).text.bytes.trimmed.isEmpty
    }
    guard filled.count > 1 else { return try text(ofSheet: filled.first ?? 0) }
    let names = filled.map { workbook.sheets[$0].name }
    throw EspalierError(
      .invalidInput, "several of its sheets could be meant (\(Self.list(names)))",
      remedies: [.choose(.sheetName, among: names)])
  }

  private func sheet(named wanted: String) throws -> Int {
    let names = workbook.sheets.map(\.name)
    guard
      let index = names.firstIndex(of: wanted)
        ?? names.firstIndex(where: { $0.lowercased() == wanted.lowercased() })
    else {
      throw EspalierError(.invalidInput, "it has no sheet \(quoted(wanted)); \(Self.list(names))")
    }
    return index
  }

  /// The sheet that is named, or the only one that states or proves a tree. Hidden and empty sheets must be named.
  private func sheet(for options: SourceReader) throws -> Int {
    let names = workbook.sheets.map(\.name)
    if let wanted = options.sheetName { return try sheet(named: wanted) }
    let shown = names.indices.filter { !workbook.sheets[$0].isHidden }
    if shown.count == 1 { return shown[0] }
    let rated = try shown.compactMap { index in
      try rating(ofSheet: index, options: options).map { (index: index, rating: $0) }
    }
    // A page of notes can look like a staircase, so what is not stated must be about the largest too.
    let largest =
      rated.filter { $0.rating >= .mayHoldTree }.map { size(ofSheet: $0.index) }.max() ?? 0
    let showing = rated.filter { index, rating in
      rating == .statesTree || rating == .showsTree && 2 * size(ofSheet: index) > largest
    }.map(\.index)
    let others = rated.filter { !showing.contains($0.index) }.sorted {
      (min($0.rating, .mayHoldTree), size(ofSheet: $0.index))
        > (min($1.rating, .mayHoldTree), size(ofSheet: $1.index))
    }
    let ranked = showing + others.map(\.index)
    guard let best = ranked.first else { throw EspalierError.noNodes }
    guard ranked.count > 1, showing.count != 1 else { return best }
    throw EspalierError.question(
      "several of its sheets could be the tree (\(Self.list(ranked.map { names[$0] })))",
      [.choose(.sheetName, among: ranked.map { names[$0] })])
  }

  private enum Rating: Comparable { case unreadable, list, mayHoldTree, showsTree, statesTree }

  /// How much a sheet looks like a tree, or nil if it is empty.
  private func rating(ofSheet index: Int, options: SourceReader) throws -> Rating? {
    do {
      guard try !text(ofSheet: index).text.bytes.trimmed.isEmpty else { return nil }
      guard case .branch(let find) = try proposal(sheet: index, options: options).step else {
        return .unreadable
      }
      let trees = try find().filter { !$0.options.isFlat || options.isFlat }
      switch trees.map(\.basis).max() {
      case .stated: return .statesTree
      case .telling: return .showsTree
      case .likely: return .mayHoldTree
      case nil: return .list
      }
    } catch let error as EspalierError where error.code == .invalidInput && !progress.isCancelled {
      return error.isQuestion ? .list : .unreadable
    }
  }

  private func proposal(sheet index: Int, options: SourceReader) throws -> Proposal {
    let sheet = try text(ofSheet: index)
    let finder = TableFinder(text: sheet.text.bytes, options: options)
    var table = try finder.find()
    table.sample.groups = sheet.groups
    table.sample.allowsSummariesBelow = sheet.allowsSummariesBelow
    return table.proposal(in: sheet.text.bytes, options: finder.options, given: options)
  }

  private func text(ofSheet index: Int) throws -> SheetText {
    let text = try texts[index] ?? workbook.text(of: workbook.sheets[index], progress: progress)
    texts[index] = text
    return text
  }

  /// The bytes of text in a sheet that has been rated.
  private func size(ofSheet index: Int) -> Int { texts[index]?.text.count ?? 0 }

  private static func list(_ names: [String]) -> String {
    "the sheets are " + names.prefix(30).map { quoted($0) }.joined(separator: ", ")
  }
}

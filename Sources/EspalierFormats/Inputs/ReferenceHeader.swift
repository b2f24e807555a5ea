import Espalier

/// Finds the header of a table whose rows refer to nodes. A row whose node is only missing must not pass for one.
struct ReferenceHeader {
  typealias Record = TableSample.Record

  /// What people write where there is no number.
  static let blanks: Set<String> = [
    "", "-", "*", "NA", "N/A", "n/a", "NaN", "NULL", "null", "None",
  ]
  private static let usualTitles: Set<String> = ["taxon", "taxa", "otu", "clade", "item"]

  let rows: [Record]
  /// The column of nodes.
  let column: Int
  let isTabbed: Bool

  /// Whether a cell is a number, however it is written, perhaps with the sign of a currency or a percentage.
  static func looksLikeNumber(_ cell: String) -> Bool {
    let bare = cell.filter { !$0.isCurrencySymbol && $0 != "%" }
    return ([nil] + DecimalMark.allCases).contains { Amount(bare, decimalMark: $0) != nil }
  }

  static func isUsualTitle(_ cell: String) -> Bool {
    let field = FieldName(cell)
    return field.isReferringID || field.nameRank > 2 || field.isPath || field.isTaxonomicRank
      || usualTitles.contains(field.key)
  }

  /// The fullest row of titles among the first, if it names no node and only lesser rows stand above it.
  func find(in tree: Tree) throws -> Record? {
    let top = rows.prefix(15).prefix {
      !Self.looksLikeNumber($0[column]) || $0.filledCount < 2 && isWide
    }
    guard let header = top.filter(holdsTitles).max(by: { $0.filledCount < $1.filledCount }),
      case let above = top.prefix(while: { $0.line < header.line }),
      above.allSatisfy({ $0.filledCount < header.filledCount || Self.isUsualTitle(header[column]) })
    else { return nil }
    // A title may be a node's name, as "Expenses" is.
    let mayBeRows = above.filter { $0.filledCount > 1 || !isWide } + [header]
    return try tree.references(among: Set(mayBeRows.map { $0[column] })).isEmpty ? header : nil
  }

  private var isWide: Bool { rows.contains { $0.filledCount > 1 } }

  private func holdsTitles(_ row: Record) -> Bool {
    let body = rows.filter { $0.line > row.line }
    let shift = isTabbed && row.lacksFirstTitle(over: body) ? 1 : 0
    let others = row.cells.indices.prefix(200).filter { $0 + shift != column && !row[$0].isEmpty }
    // Among lines with tabs, a node alone counts 1.
    guard row.filledCount > 1 || !isWide || row[column].isEmpty else { return false }
    if Self.isUsualTitle(row[column]) || row[column].isEmpty && row.line == 1 && row.filledCount > 1
    {
      return true
    }
    let numbers = others.map { row[$0] }.filter(Self.looksLikeNumber)
    guard numbers.isEmpty else { return Self.areYearsInARow(numbers) }
    return others.contains { place in
      let below = body.map { $0[place + shift] }.filter { !Self.blanks.contains($0) }
      let isOverNumbers = below.count(where: Self.looksLikeNumber) * 2 > below.count
      return !Self.blanks.contains(row[place]) && !below.contains(row[place])
        && (isOverNumbers || Self.isUsualTitle(row[place]))
    }
  }

  private static func areYearsInARow(_ cells: [String]) -> Bool {
    guard cells.count > 1, let first = Int(cells[0]), (1900...2100).contains(first) else {
      return false
    }
    return cells.enumerated().allSatisfy { Int($1) == first + $0 }
  }
}

extension TableSample.Record {
  /// The number of its cells, without empty ones at the end.
  var filledWidth: Int { cells.lastIndex { !$0.isEmpty }.map { $0 + 1 } ?? 0 }

  /// Whether it is one cell short of each row, as R writes a header above rows that have names.
  func lacksFirstTitle(over rows: [Self]) -> Bool {
    !rows.isEmpty && rows.allSatisfy { $0.filledWidth == cells.count + 1 }
  }
}

import Espalier

/// Where the rows of delimited text start, and what its columns are.
struct DelimitedTable {
  let separator: UInt8
  /// The header's line, or nil if the table has none.
  let headerLine: Int?
  let layout: TableLayout
  /// What the layout was chosen from.
  let sample: TableSample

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

  /// The options with all that was found out stated, as far as stating it changes nothing.
  func settling(_ given: ShapeOptions, statedFormat: SourceFormat?, withColumns: Bool)
    -> ShapeOptions
  {
    var options = given
    options.format = statedFormat ?? (separator == 0x09 ? .tsv : .csv)
    if headerLine == nil, sample.rows.first?.line == 1 { options.hasNoHeader = true }
    guard withColumns, !given.statesStructure else { return options }
    var stated = options
    let reference = sample.reference
    switch layout.structure {
    case .parent(let column, _): stated.parentColumn = reference(column)
    case .levels(let columns): stated.levelColumns = columns.map(reference)
    case .flat: stated.isFlat = true
    case .codes: stated.codeColumn = layout.id.map(reference)
    case .nestedSet:
      stated.leftColumn = layout.order.map { reference($0.left) }
      stated.rightColumn = layout.order.map { reference($0.right) }
    case .path(let column, let syntax):
      stated.pathColumn = reference(column)
      stated.separator = syntax.separator
    case .depth, .indent: break
    }
    if stated.codeColumn == nil { stated.idColumn = layout.id.map(reference) }
    stated.nameColumn = layout.name.map(reference)
    let isAlike =
      (try? ColumnChooser(table: sample, options: stated).layout())?.summary == layout.summary
    return isAlike && given.separator == nil && !sample.header.contains(where: { Int($0) != nil })
      ? stated : options
  }
}

import Espalier

/// A table with a column that refers to a tree's nodes: a list, CSV, TSV or a workbook's sheet, perhaps in gzip.
package final class ReferenceTable {
  /// Goes through the lines of a table.
  package final class Lines {
    package enum Kind {
      case row, header
      /// A title above the header, an empty line, a rule, or the header once more.
      case other
    }

    package private(set) var kind: Kind = .other
    @exclusivity(unchecked) private var scanner: DelimitedScanner
    @exclusivity(unchecked) private var headerText: Bytes = .empty
    private let table: ReferenceTable

    fileprivate init(_ table: ReferenceTable) {
      self.table = table
      scanner = DelimitedScanner(table.text, separator: table.guide.separator)
      scanner.width = table.width
    }

    package var number: Int { scanner.line }
    package var cellCount: Int { scanner.cellCount }
    /// The cell that refers to a node.
    package var reference: Bytes { scanner.cell(table.column) }
    private var cells: [String] { scanner.strings }
    /// Whether the line starts as a comment does. It is one unless it refers to a node.
    package var mayBeComment: Bool { scanner.isComment && !isNumberedID }

    /// The cells, which between tabs keep their spaces and quotes.
    package var cellsAsWritten: [String] {
      let parts = scanner.wholeRecord.split(separator: 0x09, omittingEmptySubsequences: false)
      return table.isTabbed && parts.count == cellCount
        ? parts.map { Bytes(rebasing: $0).text } : cells
    }

    /// The cells, each with whether it is a number: in a sheet by its own type, and else by its column.
    package func typedCells(numberColumns: Set<Int>) -> [Cell] {
      cells.enumerated().map { column, text in
        let mayBeNumber = table.isSheet ? isNumber(column) : numberColumns.contains(column)
        return Cell(
          text, isNumber: mayBeNumber && column != table.column && text.withBytes(\.isPlainNumber))
      }
    }

    /// A cell's text. A number in a merged range is given only once.
    func cell(_ column: Int) -> Bytes {
      table.isSheet && !scanner.isQuoted(column) ? .empty : scanner.cell(column)
    }

    /// Whether a sheet holds a cell as a number, which then has a decimal point in any language.
    func isNumber(_ column: Int) -> Bool { table.isSheet && scanner.endsInSpace(column) }

    /// Whether the row has no reference, and another cell says "Total".
    var isTotalWithoutNode: Bool {
      reference.isEmpty && (0..<cellCount).contains { TotalRows.isTotal(scanner.cell($0)) }
    }

    /// Refuses a row with a cell too many or too few, as when a number holds the separator.
    func checkWidth(_ width: Int) throws {
      let isWider = cellCount > width && (width..<cellCount).contains { !cell($0).isEmpty }
      let isNarrower =
        cellCount < width && table.header.isEmpty && !table.isSheet && !table.isTabbed
      guard isWider || isNarrower else { return }
      throw EspalierError(
        .invalidInput,
        "it has \(counted(cellCount, "cell")), but the table has \(width) columns; put quotes around a cell that holds the separator"
      )
    }

    /// Moves to the next line, and returns false at the end.
    package func next() throws -> Bool {
      guard try EspalierError.locating(table.name, { try scanner.next() }) else { return false }
      if number == table.guide.headerLine {
        kind = .header
        headerText = scanner.recordText
      } else {
        let isOther =
          number < table.guide.headerLine || scanner.isBlank || scanner.isRule
          || scanner.recordText.equals(headerText)
        kind = isOther ? .other : .row
      }
      return true
    }

    private var isNumberedID: Bool {
      scanner.cell(0).dropFirst().first?.isDigit == true && scanner.cell(0).has("#")
    }
  }

  package typealias Row = (reference: String, line: Int, node: Result<NodeID, EspalierError>)

  /// What messages call it.
  package let name: String
  /// The number of its columns, by its header or else its first rows.
  package let width: Int
  let isSheet: Bool
  /// Whether its lines were cut at a comma or the like, with nothing to say which of the parts is the node.
  package let hasUnnamedColumns: Bool
  /// Its first rows under the header.
  let sample: [TableSample.Record]
  let isSampledWhole: Bool
  private let guide: TableGuide
  private let source: OpenSource
  private let text: Bytes

  /// Reads the file at a path, or standard input if the path is nil.
  ///
  /// - Parameters:
  ///   - path: The file's path.
  ///   - field: The column of nodes, by its title or by its number from 1. The default is the first.
  ///   - options: The encoding, the sheet, the header's line and the libraries.
  ///   - tree: The tree that it refers to.
  package init(path: String?, field: String?, options: SourceReader, tree: Tree) throws {
    let name = path ?? "standard input"
    var options = options
    options.format = .tsv
    let source = try EspalierError.locating(name) {
      try OpenSource(
        InputFile(path: path, limit: .nodes), name: "", options: options, encoding: nil,
        progress: ReadingProgress { _ in })
    }
    let (text, isSheet) = try EspalierError.locating(name) {
      try source.table(sheet: options.sheetName)
    }
    guide = try EspalierError.locating(name) {
      if !isSheet { try EspalierFormats.Lines.checkLengths(in: text) }
      return try TableGuide.find(
        in: text, isSheet: isSheet, field: field, options: options, tree: tree)
    }
    let start = DelimitedSample(text, separator: guide.separator, limit: TableSample.size)
    sample = start.rows(after: guide.headerLine)
    isSampledWhole = start.isWhole
    let widths = sample.map(\.filledWidth)
    // A sheet's rows end at their last value.
    let isCut = !isSheet && guide.separator != 0x09
    // Where commas part the cells, an empty one at the end of the first row is a column too.
    let first = sample.lazy.map(\.cells.count).first { $0 > 1 }
    width =
      isSheet || !isCut && guide.header.isEmpty
      ? max(guide.header.count, widths.max() ?? 1)
      : guide.header.isEmpty ? first ?? 1 : guide.header.count
    hasUnnamedColumns = isCut && guide.header.isEmpty && field == nil
    self.name = name
    self.source = source
    self.text = text
    self.isSheet = isSheet
  }

  /// The columns' titles, or nothing if it has no header.
  package var header: [String] { guide.header }
  package var headerLine: Int { guide.headerLine }
  /// The column of nodes, from 0.
  package var column: Int { guide.column }
  package var isTabbed: Bool { guide.separator == 0x09 }
  var isCutAtCommas: Bool { guide.separator == UInt8(ascii: ",") }

  package func lines() -> Lines { Lines(self) }

  package func title(_ column: Int) -> String { header.title(ofColumn: column) }

  /// Rewords an error so that it names the table and a line.
  package func locate(_ error: EspalierError, line: Int) -> EspalierError {
    let first = sample.first
    let mayBeHeader =
      header.isEmpty && line <= sample.prefix(2).last?.line ?? 0
      && first.map { !ReferenceHeader.looksLikeNumber($0[column]) } == true
    let advice: [Remedy] = mayBeHeader && sample.count > 1 ? [.set(.headerLine)] : []
    return EspalierError(
      error.code, "\(name): line \(line): \(error)", remedies: error.remedies + advice)
  }

  /// Finds the node of each row. A comment is no row, and a row of totals has no reference, unless they refer to a node.
  ///
  /// - Returns: The rows, and the number of cells in the widest.
  package func resolve(in tree: Tree) throws -> (rows: [Row], width: Int) {
    var found: [(reference: String, line: Int, mayBeComment: Bool)] = []
    var widest = width
    let lines = lines()
    while try lines.next() {
      guard lines.kind == .row else { continue }
      // About what a query needs for each node.
      if found.count == found.capacity { try LargeMemory.require(600 * found.count) }
      if !isTabbed, !isSheet, !lines.mayBeComment {
        try EspalierError.locating("\(name): line \(lines.number)") { try lines.checkWidth(width) }
      }
      found.append((lines.reference.text, lines.number, lines.mayBeComment))
      if !lines.mayBeComment { widest = max(widest, lines.cellCount) }
    }
    let rows = try zip(found, tree.resolveEach(found.map(\.reference))).compactMap {
      row, result -> Row? in
      if case .failure = result, row.mayBeComment { return nil }
      if case .failure = result, row.reference.withBytes(TotalRows.isTotal) {
        return ("", row.line, result)
      }
      return (row.reference, row.line, result.mapError { locate($0, line: row.line) })
    }
    return (rows, widest)
  }

  /// Gives back the memory of the text that has been read.
  func release() {
    source.release()
  }
}

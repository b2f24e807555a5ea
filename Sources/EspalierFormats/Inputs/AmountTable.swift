import Espalier

/// The numbers of a table, for the nodes that its rows refer to. In a bare list, each node counts 1.
package final class AmountTable {
  /// The columns that are added up, from 0.
  private let columns: [Int]
  private let table: ReferenceTable
  private let decimalMark: DecimalMark?
  /// Whether a node that is alone on its line counts 1.
  private let countsBareNodes: Bool
  private let countsRows: Bool
  private var hasNumbers: Bool = false
  private var hasDecimalPoint: Bool = false
  private var doubt: (text: String, line: Int)?

  /// The titles of the columns that were left out, since they hold text.
  package private(set) var leftOutTitles: [String] = []
  /// The lines of totals and comments that were left out, since they name no node.
  package private(set) var leftOutLines: [Int] = []

  /// Chooses the columns to add up.
  ///
  /// - Parameters:
  ///   - table: The table.
  ///   - keys: The columns, by title or by number from 1. Without any, it takes each that holds numbers.
  ///   - countsRows: Whether each row counts 1, whatever else it holds.
  ///   - decimalMark: How the numbers are written.
  package init(_ table: ReferenceTable, keys: [String], countsRows: Bool, decimalMark: DecimalMark?)
    throws
  {
    self.table = table
    self.decimalMark = decimalMark
    let isList = table.isTabbed && table.width <= 2 && table.column == 0 && keys.isEmpty
    let others = (0..<table.width).filter { column in
      column != table.column
        && (column < table.header.count && !table.header[column].isEmpty
          || table.sample.contains { !$0[column].isEmpty })
    }
    countsBareNodes = isList
    self.countsRows = countsRows || others.isEmpty && keys.isEmpty && !isList
    if !keys.isEmpty {
      let titled = TableSample(header: (0..<table.width).map(table.title), rows: [])
      columns = try EspalierError.locating(table.name) { try keys.compactMap(titled.stated) }
    } else if self.countsRows || isList {
      columns = [1]
    } else {
      let numbered = others.count == 1 ? others : others.filter { Self.holdsNumbers($0, of: table) }
      columns = numbered
      leftOutTitles = others.filter { !numbered.contains($0) }.map(table.title)
    }
    guard !columns.isEmpty else {
      throw EspalierError(
        .invalidInput, "\(table.name): no column holds numbers", remedies: [.countRows])
    }
  }

  /// A distinct title for each sum.
  package var titles: [String] {
    var used: Set<String> = []
    return countsRows
      ? ["count"]
      : columns.map { column in
        var title = table.title(column)
        while !used.insert(title).inserted { title += " (column \(column + 1))" }
        return title
      }
  }

  /// Gives its numbers to a collector. It throws if each point in them could part thousands.
  ///
  /// - Parameters:
  ///   - collector: What `Tree.forEachSum` lends.
  ///   - refuse: Is told of each malformed line, and each missing node. Unless it throws, the rest are read.
  package func read(
    into collector: inout AmountCollector, refusing refuse: @escaping (EspalierError) throws -> Void
  ) throws {
    var comments: Set<Int> = []
    var amounts = [Amount?](repeating: nil, count: columns.count)
    let lines = table.lines()
    while try lines.next() {
      guard lines.kind == .row else { continue }
      if lines.number & 0xFFFFF == 0 { table.release() }
      do { try read(lines, into: &amounts) } catch let error as EspalierError {
        if lines.mayBeComment {
          leftOutLines.append(lines.number)
        } else {
          try refuse(table.locate(error, line: lines.number))
        }
        continue
      }
      if lines.mayBeComment { comments.insert(lines.number) }
      for case (let column, let amount?) in amounts.enumerated() {
        try collector.add(amount, to: lines.reference, column: column, line: lines.number)
      }
    }
    table.release()
    if let doubt, !hasDecimalPoint {
      throw table.locate(
        .pointMayPartThousands(doubt.text, among: "the other lines"), line: doubt.line)
    }
    collector.holdsOnlyTallies = !hasNumbers
    collector.miss = { [self, comments] reference, line, error in
      let isRemark = comments.contains(line) || reference.withBytes(TotalRows.isTotal)
      guard isRemark, error.code == .nodeNotFound else {
        return try refuse(table.locate(error, line: line))
      }
      leftOutLines.append(line)
    }
  }

  /// Whether most of a column's first values are numbers. Any other value in it is then refused.
  private static func holdsNumbers(_ column: Int, of table: ReferenceTable) -> Bool {
    let blanks: Set<String> = ["", "-", "NA", "N/A", "n/a", "NaN", "NULL", "null"]
    let values = table.sample.lazy.map { $0[column] }.filter { !blanks.contains($0) }
    let first = Array(values.prefix(100))
    return first.count(where: TableGuide.looksLikeNumber) * 2 >= first.count
  }

  private func read(_ line: ReferenceTable.Lines, into amounts: inout [Amount?]) throws {
    if countsRows || countsBareNodes && line.cellCount == 1 {
      amounts[0] = 1
    } else {
      try checkWidth(of: line)
      for (place, column) in columns.enumerated() {
        amounts[place] = try amount(in: column, of: line)
      }
    }
    if line.reference.isEmpty, amounts.contains(where: { $0 != nil }) {
      throw EspalierError(.invalidInput, "it names no node in \(quoted(table.title(table.column)))")
    }
  }

  /// Refuses a row with a cell too many or too few, as when a number holds the separator.
  private func checkWidth(of line: ReferenceTable.Lines) throws {
    let width = max(table.width, countsBareNodes ? 2 : 0)
    let isWider =
      line.cellCount > width && (width..<line.cellCount).contains { !line.cell($0).isEmpty }
    let isNarrower = line.cellCount < width && table.header.isEmpty && !table.isSheet
    guard isWider || isNarrower else { return }
    throw EspalierError(
      .invalidInput,
      "it has \(counted(line.cellCount, "cell")), but the table has \(width) columns; put quotes around a cell that holds the separator"
    )
  }

  private func amount(in column: Int, of line: ReferenceTable.Lines) throws -> Amount? {
    let value = line.cell(column)
    guard !value.isEmpty else { return nil }
    if let amount = Amount(digits: value) {
      hasNumbers = true
      return amount
    }
    guard let number = DecimalText(value, mark: decimalMark), let amount = Amount(number) else {
      let subject = columns.count == 1 ? "value" : quoted(table.title(column))
      throw EspalierError.notAnAmount(
        CompactJSON.Value(value), mark: decimalMark,
        place: "the \(subject) for \(quoted(line.reference.text))")
    }
    hasNumbers = true
    if number.point == .decimal { hasDecimalPoint = true }
    if number.point == .doubtful, doubt == nil { doubt = (value.text, line.number) }
    return amount
  }
}

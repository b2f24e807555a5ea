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
  /// The columns in which a point is known to be decimal.
  private var decimalColumns: Set<Int> = []
  /// By column, the first number whose point could part thousands.
  private var doubts: [Int: (text: String, line: Int)] = [:]

  /// The titles of the columns that were left out, since they hold no amounts.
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
    // Under a title for the amounts, a row without one has none.
    let isList =
      table.isTabbed && table.width <= 2 && table.header.count < 2 && table.column == 0
      && keys.isEmpty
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
      let numbered = others.count == 1 ? others : others.filter { Self.holdsAmounts($0, of: table) }
      columns = numbered
      leftOutTitles = others.filter { !numbered.contains($0) }.map(table.title)
    }
  }

  /// A distinct title for each sum. There are none if no column holds amounts.
  package var titles: [String] {
    countsRows ? ["count"] : table.header.distinctTitles(ofColumns: columns)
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
        if lines.mayBeComment || lines.isTotalWithoutNode {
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
    if let doubt = doubts.filter({ !decimalColumns.contains($0.key) }).values.min(by: {
      $0.line < $1.line
    }) {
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

  /// Whether most of a column's first values are numbers, and its title is not that of ids or years. Any other value
  /// in it is then refused.
  private static func holdsAmounts(_ column: Int, of table: ReferenceTable) -> Bool {
    if !table.header.isEmpty {
      let title = column < table.header.count ? table.header[column] : ""
      let field = FieldName(title)
      let isLabel = field.isReferringID || field.isCode || ["year", "month"].contains(field.key)
      guard !title.isEmpty, !isLabel else { return false }
    }
    let values = table.sample.lazy.map { $0[column] }.filter {
      !ReferenceHeader.blanks.contains($0)
    }
    let first = Array(values.prefix(100))
    // A column that starts empty in a long table may have numbers further down.
    guard !first.isEmpty else { return !table.isSampledWhole }
    return first.count(where: ReferenceHeader.looksLikeNumber) * 2 >= first.count
  }

  private func read(_ line: ReferenceTable.Lines, into amounts: inout [Amount?]) throws {
    if countsRows || countsBareNodes && line.cellCount == 1 {
      amounts[0] = 1
    } else {
      try line.checkWidth(max(table.width, countsBareNodes ? 2 : 0))
      for (place, column) in columns.enumerated() {
        amounts[place] = try amount(in: column, of: line)
      }
    }
    if line.reference.isEmpty, amounts.contains(where: { $0 != nil }) {
      throw EspalierError(.invalidInput, "it names no node in \(quoted(table.title(table.column)))")
    }
  }

  private func amount(in column: Int, of line: ReferenceTable.Lines) throws -> Amount? {
    let value = line.cell(column)
    guard !value.isEmpty else { return nil }
    if let amount = Amount(digits: value) {
      hasNumbers = true
      return amount
    }
    let cell = CompactJSON.Value(value, isString: !line.isNumber(column))
    guard let number = DecimalText(cell, mark: decimalMark), let amount = Amount(number) else {
      let subject = columns.count == 1 ? "value" : quoted(table.title(column))
      throw EspalierError.notAnAmount(
        cell, mark: decimalMark,
        place: "the \(subject) for \(quoted(line.reference.text))")
    }
    hasNumbers = true
    if number.point == .decimal, cell.isString { decimalColumns.insert(column) }
    if number.point == .doubtful, doubts[column] == nil {
      doubts[column] = (value.text, line.number)
    }
    return amount
  }
}

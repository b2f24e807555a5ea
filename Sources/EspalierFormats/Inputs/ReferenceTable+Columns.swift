import Espalier

// What the columns beside that of the nodes hold.
extension ReferenceTable {
  /// How an option would name another column that may hold the nodes, where they are taken from numbers. Counts
  /// and the numbers of rows can pass for ids.
  package func likelierField(in tree: Tree) throws -> String? {
    let rows = sample.prefix(100).filter { !$0[column].isEmpty && $0.total == nil }
    guard !rows.isEmpty, rows.allSatisfy({ ReferenceHeader.looksLikeNumber($0[column]) }) else {
      return nil
    }
    let titled = TableSample(header: header, rows: [])
    if !hasTitleOfNodes,
      let ids = titled.firstColumn({ $0.isReferringID || ["taxon", "account"].contains($0.key) })
    {
      return titled.reference(to: ids)
    }
    return try mayNumber(rows) ? columnOfOtherNodes(rows, in: tree).map(titled.reference) : nil
  }

  /// The columns of a text whose numbers are all plain.
  ///
  /// One with `3,5` or `007` is text as a whole, since a spreadsheet's sum would leave those out. So is one with
  /// `1.000`, unless another of its numbers, or the commas between the cells, show that the point is decimal.
  package func numberColumns() throws -> Set<Int> {
    var plain: Set<Int> = []
    var doubtful: Set<Int> = []
    var decimal: Set<Int> = []
    var mixed: Set<Int> = []
    let lines = lines()
    while try !isSheet && lines.next() {
      for column in 0..<lines.cellCount where lines.kind == .row && !mixed.contains(column) {
        let cell = lines.cell(column)
        if cell.isPlainNumber {
          plain.insert(column)
          let point = cell.contains(UInt8(ascii: ".")) ? DecimalText(cell, mark: nil)?.point : nil
          if point == .doubtful, !isCutAtCommas { doubtful.insert(column) }
          if point == .decimal { decimal.insert(column) }
        } else if cell.first?.isLetter == false, ReferenceHeader.looksLikeNumber(cell.text) {
          mixed.insert(column)
        }
      }
    }
    return plain.subtracting(mixed).subtracting(doubtful.subtracting(decimal))
  }

  /// Whether the column of nodes has a whole number of its own for each row. Under a usual title, they must have no gaps.
  private func mayNumber(_ rows: [TableSample.Record]) -> Bool {
    let numbers = Set(rows.compactMap { UInt32($0[column]) })
    guard numbers.count == rows.count, let least = numbers.min(), let most = numbers.max() else {
      return false
    }
    return !hasTitleOfNodes || Int(most - least) < rows.count && (least <= 1 || rows.count > 2)
  }

  private var hasTitleOfNodes: Bool {
    ReferenceHeader.isUsualTitle(title(column)) || FieldName(title(column)).isCode
  }

  /// The first column whose words mostly refer to nodes, unless some column has the names or paths of the rows' own nodes.
  private func columnOfOtherNodes(_ rows: [TableSample.Record], in tree: Tree) throws -> Int? {
    func isMost(_ count: Int) -> Bool { count * 2 > rows.count }
    // An id with a zero in front is no amount.
    let others = (0..<min(width, 200)).filter { other in
      other != column
        && isMost(
          rows.count { $0[other].hasPrefix("0") || !ReferenceHeader.looksLikeNumber($0[other]) })
    }
    let names = try rows.map { try tree.node(NodeID($0[column]))?.name }
    guard
      !others.contains(where: { other in
        isMost(zip(rows, names).count { row, name in name.map(row[other].hasSuffix) == true })
      })
    else { return nil }
    let cells = Set(rows.flatMap { row in others.map { row[$0] } }).subtracting(["", "0"])
    let known = try tree.references(among: cells)
    return others.first { other in isMost(rows.count { known.contains($0[other]) }) }
  }
}

extension Bytes {
  /// Whether it can only be a number, as `12.5` and `1e-30` are. `007` and `1e5` may be codes.
  var isPlainNumber: Bool {
    let exponent = firstIndex { $0.asciiLowercased == UInt8(ascii: "e") }
    return isJSONNumber && exponent.map { !self[$0 + 1].isDigit } != false
  }
}

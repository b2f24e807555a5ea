import Espalier

/// The rules for a table that says how deep each row is: by a number, an indent, a group, or the bounds of a nested set.
struct DepthColumns {
  let layouts: LayoutBuilder

  private var table: TableSample { layouts.table }

  func nestedSet() throws -> [Placement] {
    guard try order() != nil else { return [] }
    return [Placement(.nestedSet(depth: table.firstColumn(\.isDepth)), .stated)]
  }

  /// The columns of a nested set, from the options or by their names.
  func order() throws -> TableLayout.Order? {
    let options = layouts.options
    guard let left = try table.stated(options.leftColumn) ?? table.firstColumn(\.isLeft),
      let right = try table.stated(options.rightColumn) ?? table.firstColumn(\.isRight)
    else { return nil }
    let order = TableLayout.Order(left: left, right: right, tree: table.firstColumn(\.isTreeNumber))
    guard options.leftColumn == nil else { return order }
    let bounded = table.rows.count { row in
      Int(row[left]).flatMap { low in Int(row[right]).map { low < $0 } } == true
    }
    let isAlone = table.firstColumn(\.isParent) == nil && options.parentColumn == nil
    // A box has a left and a right too, but boxes share them.
    let bounds = Set(
      table.rows.flatMap { row in [left, right].map { [order.tree.map { row[$0] }, row[$0]] } })
    return table[left].field.key == "left"
      ? (bounded == table.rows.count && bounds.count == 2 * bounded ? order : nil)
      : (bounded == table.rows.count || isAlone && bounded * 2 >= table.rows.count ? order : nil)
  }

  /// The columns of numbers that go down by one level at a time, and come back up. Rows that are sorted by their level
  /// never do.
  func levelNumbers(namedSo: Bool) -> [Placement] {
    table.examined.prefix(30).filter { table[$0].field.isDepth == namedSo }.compactMap { column in
      let numbers = table.rows.filter { $0.total == nil }.map { Int(level: $0[column]) }
      let levels = Set(numbers).compactMap { $0 }.sorted()
      // Under a title that says so, the odd cell without a number is a fault.
      guard numbers.count(where: { $0 == nil }) * 5 <= (namedSo ? numbers.count : 0),
        (2...64).contains(levels.count)
      else { return nil }
      let isHinted = table[column].field.hintsAtDepth
      let depths = numbers.compactMap { $0.flatMap(levels.firstIndex) }
      let steps = zip(depths, depths.dropFirst()).map { $1 - $0 }
      let climbs = steps.count { $0 < 0 }
      let isOrderly = depths[0] == 0 && steps.allSatisfy { $0 <= 1 }
      let isConsecutive = levels[levels.count - 1] - levels[0] < levels.count
      // Numbers that count the rows of a group step up too, but always start again from the least.
      let landings = Set(zip(depths, depths.dropFirst()).filter { $1 < $0 }.map(\.1))
      let basis: Proposal.Basis? =
        if namedSo, isOrderly, climbs > 0, isConsecutive {
          .stated
        } else if isHinted {
          isOrderly && climbs > 0
            ? .telling : steps.count { $0 > 1 } * 5 <= steps.count ? .likely : nil
        } else if isOrderly, isConsecutive, levels[0] <= 1, climbs > 0, steps.contains(0) {
          landings.count > 1 && climbs > 4 ? .telling : .likely
        } else {
          nil
        }
      return basis.map { Placement(.depth(column: column), $0) }
    }
  }

  /// A column of names that are indented under the rows above. It is telling if they go by one step at a time.
  func indented() -> [Placement] {
    table.examined.prefix(30).compactMap { column in
      let indents = table.rows.map { $0.indent(of: column) }
      let steps = zip(indents, indents.dropFirst()).map { $1 - $0 }.filter { $0 > 0 }
      guard let unit = steps.min(), let top = indents.min(), table[column].isFull,
        !table[column].holdsNumbers
      else { return nil }
      let levels = Set(indents).count
      let isRightAligned =
        Set(table.rows.map { $0.indent(of: column) + $0[column].count }).count == 1 && levels > 2
      let isCommon = indents.count { $0 > top } * 4 >= indents.count
      // A lone space here and there is a slip.
      guard !isRightAligned, unit > 1 || levels > 2, steps.count > 1 || isCommon else { return nil }
      let isEven =
        indents[0] == top && indents.count { ($0 - top) % unit != 0 } * 20 <= indents.count
      return Placement(.indent(column: column), isEven && isCommon ? .telling : .likely)
    }
  }

  /// The rows that a workbook has grouped. A group's parent is the row above it, or the one below that sums it up.
  func grouped() -> [Placement] {
    let depths = table.rows.map { table.groups[$0.line] ?? 0 }
    guard Set(depths).count > 1 else { return [] }
    let above = Placement(.groups(table.groups, areAboveParents: false), .stated)
    let below = Placement(.groups(table.groups, areAboveParents: true), .stated)
    guard depths.first == depths.min() else { return [below] }
    return depths.last == depths.min() && table.allowsSummariesBelow
      ? [above.opened, below.opened] : [above]
  }
}

import Espalier

/// Finds the columns whose values alone tell how a table's rows nest: codes, nested sets and indents.
struct NestingColumns {
  let table: TableSample
  let options: ShapeOptions

  /// The columns of a nested set, from the options or by their names.
  func order() throws -> TableLayout.Order? {
    let fields = table.fields
    guard let left = try table.stated(options.leftColumn) ?? fields.firstIndex(where: \.isLeft),
      let right = try table.stated(options.rightColumn) ?? fields.firstIndex(where: \.isRight)
    else { return nil }
    let order = TableLayout.Order(
      left: left, right: right, tree: fields.firstIndex(where: \.isTreeNumber))
    guard options.leftColumn == nil else { return order }
    let areBounds = firstRow(withoutBoundsIn: left, right) == nil
    // A box has a left and a right too, but boxes share them.
    let bounds = Set(
      table.rows.flatMap { row in [left, right].map { [order.tree.map { row[$0] }, row[$0]] } })
    return areBounds && (fields[left].key != "left" || bounds.count == 2 * table.rows.count)
      ? order : nil
  }

  /// Why the columns of a nested set, if it has them, can't be used.
  var faultOfBounds: EspalierError? {
    guard let left = table.fields.firstIndex(where: { $0.key == "lft" }),
      let right = table.fields.firstIndex(where: \.isRight),
      let row = firstRow(withoutBoundsIn: left, right)
    else { return nil }
    return .malformed(
      line: row.line,
      "the bounds of a nested set are whole numbers, with the left one less, and not \(quoted(row[left])) and \(quoted(row[right]))"
    )
  }

  private func firstRow(withoutBoundsIn left: Int, _ right: Int) -> TableSample.Record? {
    table.rows.first { row in
      Int(row[left]).flatMap { low in Int(row[right]).map { low < $0 } } != true
    }
  }

  /// A column of names that are indented, by one step at a time, under the rows above.
  var indented: Int? {
    table.examined.first { column in
      let indents = table.rows.map { $0.indent(of: column) }
      let steps = zip(indents, indents.dropFirst()).map { $1 - $0 }.filter { $0 > 0 }
      guard let unit = steps.min(), let top = indents.min(), indents[0] == top else { return false }
      let isRightAligned =
        Set(table.rows.map { $0.indent(of: column) + $0[column].count }).count == 1
        && Set(indents).count > 2
      // A lone space here and there is a slip.
      return !isRightAligned && !table.holdsNumbers(column)
        && table.values(in: column).count * 10 >= table.rows.count * 9
        && (unit > 1 || Set(indents).count > 2)
        && indents.count { ($0 - top) % unit != 0 } * 20 <= indents.count
        && (steps.count > 1 || indents.count { $0 > top } * 4 >= indents.count)
    }
  }

  /// The first column of codes that nest by their starts.
  func codes(namedSo: Bool) throws -> Int? {
    try table.examined.prefix(6).first { column in
      let isNamed = column < table.fields.count && table.fields[column].isCode
      let sample = table.values(in: column)
      guard isNamed == namedSo, sample.count * 10 >= table.rows.count * 9,
        Set(sample).count * 20 >= sample.count * 19,
        sample.count(where: { $0.utf8.count > 24 || $0.contains(" ") }) * 20 <= sample.count,
        isNamed || !table.holdsWords(column)
      else { return false }
      let isSerial = column < table.fields.count && table.fields[column].key.hasSuffix("id")
      return try Self.nest(isSerial ? sample : table.allValues(in: column), isNamed: isNamed)
    }
  }

  /// Whether codes nest by their starts. Serial numbers do too, so codes that could be such must show more.
  private static func nest(_ codes: [String], isNamed: Bool) throws -> Bool {
    var packed = ByteBuffer()
    let ends = codes.map { code in
      packed.append(code)
      return packed.count
    }
    let all = zip([0] + ends, ends).map { packed.bytes.part($0..<$1) }
    let tree = try CodeTree(all)
    let parents = (0..<tree.count).map { tree.parent(of: tree[$0]) }
    _ = consume packed
    let tops = parents.indices.filter { parents[$0] == nil }
    let branches = Set(parents.compactMap { $0 })
    // Letters over numbers, as a classification's sections are, hold rows that they don't start.
    let hasSections =
      tops.contains { tree[$0].allSatisfy(\.isLetter) && !branches.contains($0) }
      && tops.contains { tree[$0][0].isDigit }
    guard tree.count - tops.count >= max(2, tree.count / 3), !hasSections else { return false }
    let numbers = codes.compactMap { $0.hasPrefix("0") ? nil : UInt32($0).map(Int.init) }
    guard numbers.count == codes.count, let low = numbers.min(), let high = numbers.max() else {
      return isNamed || tops.count * 2 <= tree.count
    }
    let shortest = String(low).count
    let strays = tops.count { tree[$0].count > shortest && !branches.contains($0) }
    let isAscending = zip(numbers, numbers.dropFirst()).allSatisfy(<)
    let isInTreeOrder = !isAscending && zip(codes, codes.dropFirst()).allSatisfy(<)
    // Serial numbers with gaps still use most of the short ones.
    let isCrowded = (2...4).contains { length in
      let short = codes.count { $0.count == length - 1 }
      let long = codes.count { $0.count == length }
      return short >= 5 && long > 6 * short
    }
    let isDeep = parents.contains { $0.flatMap { parents[$0] } != nil }
    return numbers.count * 2 <= high - low && strays * 10 <= tree.count
      && (isNamed || isInTreeOrder
        || !isCrowded && (shortest > 1 || isDeep && numbers.count * 5 <= high - low))
  }
}

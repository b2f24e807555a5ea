import Espalier

/// The rules for a table whose codes say where each row belongs.
struct CodeColumns {
  let table: TableSample

  /// The first columns in which nearly every row has a short code of its own.
  private var candidates: [Int] {
    table.examined.prefix(6).filter { column in
      let values = table[column].values
      return table[column].isFull && table[column].distinct.count * 10 >= values.count * 9
        && values.count { $0.utf8.count > 48 || $0.contains(" ") } * 20 <= values.count
        && (table[column].field.isCode || !table[column].holdsWords
          || values.allSatisfy { $0.contains(where: \.isNumber) })
    }
  }

  /// Whether the table has ids and names alone, and the ids don't extend each other as 11 and 111 do.
  var isPlainList: Bool {
    let filled = table.examined.filter { !table[$0].values.isEmpty }
    guard filled.count == 2, let id = filled.first(where: { table[$0].field.idRank > 0 }),
      filled.contains(where: { $0 != id && table[$0].field.nameRank > 2 })
    else { return false }
    let ids = table[id].distinct
    let extending = ids.count { id in (1...4).contains { ids.contains(String(id.dropLast($0))) } }
    // Other numbers may be codes, though no rule sees how they nest.
    return Self.countUp(table[id].values)
      || extending == 0 && ids.allSatisfy { !$0.contains(where: \.isNumber) }
  }

  /// The columns of codes that nest by their starts. Serial numbers do too, so numbers must show more.
  func nesting(namedSo: Bool) throws -> [Placement] {
    try candidates.filter { table[$0].field.isCode == namedSo }.compactMap { column in
      let codes =
        table[column].field.key.hasSuffix("id") ? table[column].values : table.allValues(in: column)
      guard !Self.countUp(codes) else { return nil }
      let (tree, parents) = try Self.link(codes, parts: nil)
      let tops = parents.indices.filter { parents[$0] == nil }
      guard tree.count - tops.count >= max(2, tree.count / 3) else { return nil }
      let numbers = codes.compactMap { $0.hasPrefix("0") ? nil : UInt32($0).map(Int.init) }
      let span = (numbers.max() ?? 0) - (numbers.min() ?? 0)
      let isInTreeOrder = zip(codes, codes.dropFirst()).allSatisfy(<) && numbers != numbers.sorted()
      // Serial numbers with gaps still use most of the short ones.
      let isCrowded = (2...4).contains { length in
        let short = codes.count { $0.count == length - 1 }
        return short >= 5 && codes.count { $0.count == length } > 6 * short
      }
      let areSerial =
        numbers.count == codes.count && !isInTreeOrder
        && (numbers.count * 2 > span
          || numbers.count { $0 <= numbers.count } * 3 > numbers.count * 2 || isCrowded && !namedSo)
      guard !areSerial else { return nil }
      // A range such as 31-33 is as long as its first code.
      let topLengths = Set(tops.map { tree[$0].prefix { $0 != UInt8(ascii: "-") }.count })
      // A10 may as well follow A9.
      let mayCount = codes.allSatisfy { code in
        let number = code.drop(while: \.isLetter)
        return number.count < code.count && number.first != "0" && number.allSatisfy(\.isNumber)
      }
      let isTelling =
        !mayCount && topLengths.count == 1 && tops.count * 2 <= tree.count && tree.count > 4
        && (namedSo || isInTreeOrder && !codes.allSatisfy { $0.contains(".") && Double($0) != nil })
      return Placement(.codes(parts: nil), isTelling ? .telling : .likely, id: column)
    }
  }

  /// The columns of codes whose last levels may be zeros, or whose parts are between marks.
  func padded() throws -> [Placement] {
    try candidates.flatMap { column -> [Placement] in
      let codes = table[column].values
      guard !Self.countUp(codes) else { return [] }
      let marks = ".-/_".utf8.filter { mark in
        codes.count { $0.utf8.contains(mark) } * 2 > codes.count
      }
      return try (marks.map(CodeParts.mark) + Self.lengths(of: codes)).compactMap { parts in
        let (tree, parents) = try Self.link(codes, parts: parts)
        let depths = parents.indices.map { parts.levels(of: tree[$0]).count }
        let placed = parents.count { $0 != nil }
        let distinct = Set(parents.indices.map { parts.levels(of: tree[$0]) }).count
        guard placed >= max(2, tree.count / 3), distinct * 10 >= tree.count * 9 else { return nil }
        let isWhole = parents.indices.allSatisfy {
          depths[$0] == (parents[$0].map { depths[$0] } ?? 0) + 1
        }
        let isTelling = isWhole && depths.contains(3) && tree.count >= 20
        return Placement(.codes(parts: parts), isTelling ? .telling : .likely, id: column)
      }
    }
  }

  /// The ways to cut codes of one length into levels. A level ends where the codes nearly all have an ancestor that is
  /// padded from there on, and not after a digit that is often a leading zero.
  private static func lengths(of codes: [String]) -> [CodeParts] {
    let zero = UInt8(ascii: "0")
    let all = codes.map { Array($0.utf8.prefix { $0.isDigit || $0.isLetter }) }
    guard let length = all.map(\.count).max(), length > 2,
      all.count(where: { $0.count == length }) * 10 >= all.count * 9
    else { return [] }
    let known = Set(all)
    func ends(tolerance: Int) -> [Int] {
      (1..<length).filter { end in
        let longer = all.filter { $0.count == length && $0[end...].contains { $0 != zero } }
        let under = longer.filter { $0[end - 1] != zero }
        let padding = repeatElement(zero, count: length - end)
        let next = longer.filter { $0[end] != zero }
        return !under.isEmpty
          && under.count { !known.contains(Array($0[..<end]) + padding) } * tolerance <= under.count
          && next.count { $0[end - 1] == zero } * tolerance <= next.count
      }
    }
    let cuts = [ends(tolerance: 4), ends(tolerance: 1)].filter { !$0.isEmpty }
    return cuts.map { .lengths(zip([0] + $0, $0 + [length]).map { $1 - $0 }) }
  }

  /// Whether they are the whole numbers of a range, after any letters that all have. Those prove nothing as codes.
  private static func countUp(_ codes: [String]) -> Bool {
    let prefix = codes.first?.prefix { !$0.isNumber } ?? ""
    let numbers = codes.compactMap {
      $0.hasPrefix(prefix) ? UInt32($0.dropFirst(prefix.count)).map(Int.init) : nil
    }
    return numbers.count == codes.count && (numbers.max() ?? 0) - (numbers.min() ?? 0) < codes.count
  }

  private static func link(_ codes: [String], parts: CodeParts?) throws -> (
    CodeTree, parents: [Int?]
  ) {
    var packed = ByteBuffer()
    let ends = codes.map { code in
      packed.append(code)
      return packed.count
    }
    let tree = try CodeTree(zip([0] + ends, ends).map { packed.bytes.part($0..<$1) }, parts: parts)
    _ = consume packed
    return (tree, (0..<tree.count).map { tree.parent(of: tree[$0]) })
  }
}

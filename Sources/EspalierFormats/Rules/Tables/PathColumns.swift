import Espalier

/// The rules for a table in which each row has a path.
struct PathColumns {
  let layouts: LayoutBuilder

  private var table: TableSample { layouts.table }

  func evidence(in column: Int) -> PathSyntax.Evidence? {
    PathSyntax.detect(
      in: table.rows.filter { !$0[column].isEmpty && !$0[0].hasPrefix("#") }.map { $0[column] },
      stated: layouts.options.pathSeparator)
  }

  /// The column of paths that are made of words, or else of codes. Dates and links look like paths too, but don't
  /// list their parents.
  func find(ofWords: Bool) throws -> [Placement] {
    let found = table.examined.prefix(30).filter { table[$0].isFull && isOfWords($0) == ofWords }
      .compactMap(placement)
    guard
      let best = found.first(where: { !ofWords && table[$0.structure.columns[0]].isUnique })
        ?? found.first
    else { return [] }
    return try codes(in: best).map { [$0] } ?? LeafColumn(layouts: layouts).placements(best)
  }

  private func placement(in column: Int) -> Placement? {
    guard let evidence = evidence(in: column), evidence.isConvincing else { return nil }
    let isNamed = table[column].field.isPath && evidence.shared > 0
    let isArrow = evidence.syntax.separator.contains(">") && evidence.shared > 0
    let isLineage = evidence.isLineage && !table[column].holdsNumbers
    let isBesideNumbers =
      table.header.isEmpty && evidence.syntax.isUsual && evidence.shared > 0
      && table[column].values.allSatisfy { $0.contains(where: \.isLetter) || $0 == "." }
      && (table.width == 2 || table.examined.allSatisfy { $0 == column || table[$0].holdsNumbers })
    // Amounts such as 10 and 10.0 list their "parents" too.
    let isClosed =
      evidence.isClosed
      && (table[column].holdsWords || table[column].distinct.count * 2 > table.rows.count)
    guard isNamed || isArrow || isLineage || isBesideNumbers || isClosed else { return nil }
    let isTitled = ["wbs", "outline", "outlinenumber", "taxon"].contains(table[column].field.key)
    let areDecimals = table[column].holdsNumbers && !table[column].field.isCode
    // `du` gives each path once, after its size, and starts them all alike.
    let isOfSizes =
      isBesideNumbers && table.width == 2 && column == 1 && table[0].holdsNumbers
      && table[column].isUnique
      && evidence.syntax.separator == "/"
      && Set(table[column].values.map { $0.prefix { $0 != "/" } }).count == 1
    let basis: Proposal.Basis =
      isNamed || isArrow || isTitled || isOfSizes
      ? .stated : isClosed && !areDecimals ? .telling : .likely
    return Placement(.path(column: column, syntax: evidence.syntax), basis)
  }

  /// Whether a column holds words, and not codes such as `see 1.2`.
  private func isOfWords(_ column: Int) -> Bool {
    let values = table[column].values
    let coded = values.count { value in
      value.lastIndex(of: ".").map { Int(value[$0...].dropFirst()) != nil } == true
    }
    return table[column].holdsWords
      && (coded * 2 <= values.count || !values.allSatisfy { $0.contains(" ") })
  }

  /// Paths such as `1.2.3` as codes, if they have no names, or some lack their parent. No step then stands for a node.
  private func codes(in placement: Placement) throws -> Placement? {
    guard case .path(let column, let syntax) = placement.structure, syntax.separator == ".",
      case let layout = try layouts.layout(placement).layout, layout.id == nil
    else { return nil }
    let areBare =
      layout.name == nil && table[column].values.allSatisfy { !$0.contains(where: \.isLetter) }
    guard areBare || layout.pathsAreCodes, case let codes = Set(table.allValues(in: column)),
      areBare
        || codes.contains(where: { code in
          code.dropLast().lastIndex(of: ".").map {
            !codes.contains(String(code[..<$0])) && !codes.contains(String(code[...$0]))
          } == true
        })
    else { return nil }
    return Placement(
      .codes(parts: .mark(UInt8(ascii: "."))), placement.basis, id: column, name: layout.name)
  }
}

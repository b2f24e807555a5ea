import Espalier

/// The rules for a table in which each row names its parent.
struct ParentColumns {
  private struct Pair {
    let id: Int
    let parent: Int
    /// The share of the parents that are ids.
    let fit: Double
    /// How well the title suits the ids.
    let rank: Int
  }

  let table: TableSample
  let options: SourceReader

  /// The columns that are called parents, each with the ids that it fits best. `resolving` picks those
  /// whose values are ids, or else the others.
  func named(resolving: Bool) throws -> [Placement] {
    let givenID = try table.stated(options.idColumn)
    let given = try table.stated(options.parentColumn)
    // The columns of an export. What follows them is data, whatever it is called.
    if table.header.starts(with: ["id", "parent", "name"]), givenID == nil, given == nil,
      table.shareOfParents(in: 1, foundIn: 0) ?? 1 == 1
    {
      return resolving ? [placement(id: 0, parent: 1, .stated)] : []
    }
    let named = Array(table.examined.filter { table[$0].field.isParent && $0 != givenID }.prefix(8))
    // Beside PPID, PID is the id.
    let parents =
      given.map { [$0] }
      ?? named.filter { column in
        !named.contains { table[$0].field.key == "p" + table[column].field.key }
      }
    let ids =
      givenID.map { [$0] } ?? (table.header.isEmpty && given != 0 ? [0] : Array(table.examined))
    let (pairs, isClear) = best(ids: ids, parents: parents)
    guard let first = pairs.first else {
      guard given != nil else { return [] }
      throw EspalierError(
        .invalidInput, "cannot tell which field holds the id (\(table.columnList))",
        remedies: [.set(.idColumn)])
    }
    // A slip in letter case is a fault, and no sign that the column is data.
    let ownNames = Set(table[first.id].values.map { $0.lowercased() })
    let resolves =
      given != nil || first.fit > 0
      || table[first.parent].parents.contains { ownNames.contains($0.lowercased()) }
      || first.rank > 3 && table[first.id].isUnique
    guard resolves == resolving else { return [] }
    // A column called "Manager" whose values are no row's id may be data.
    let basis: Proposal.Basis =
      resolves || !table[first.parent].field.isSuperior ? .stated : .likely
    return pairs.map { pair in
      let placement = placement(id: pair.id, parent: pair.parent, basis)
      return isClear ? placement : placement.opened
    }
  }

  /// The columns of any name whose values are nearly all ids of other rows. `exactly` picks those of which that holds
  /// without exception, and that are no mere numbers under a header, or else the others.
  func referring(exactly: Bool) throws -> [Placement] {
    let ids =
      try table.stated(options.idColumn).map { [$0] }
      ?? table.examined.prefix(8).filter { table[$0].distinct.count * 20 >= table.rows.count * 19 }
    return ids.flatMap { id in
      table.examined.prefix(60).compactMap { parent -> Placement? in
        let column = table[parent]
        guard parent != id, column.field.nameRank == 0,
          let share = table.shareOfParents(in: parent, foundIn: id), share > 0
        else { return nil }
        let selves = table.rows.count { $0[parent] == $0[id] }
        // One missing parent may stand for the top.
        let isWhole = share == 1 || Set(column.parents).subtracting(table[id].distinct).count == 1
        let links = Int(share * Double(column.parents.count) + 0.5) - selves
        let isExact =
          isWhole && selves <= 1 && (table.header.isEmpty ? id == 0 : !table[id].holdsNumbers)
        guard isWhole || share >= 0.9, links > 0, links >= selves, isExact == exactly,
          let basis = basis(id: id, parent: parent, links: links)
        else { return nil }
        return placement(
          id: id, parent: parent, selves > 1 && !column.field.hintsAtParent ? .likely : basis)
      }
    }
  }

  /// How unlikely it is that a column refers to the ids by chance, as small numbers do to ids that count up.
  private func basis(id: Int, parent: Int, links count: Int) -> Proposal.Basis? {
    let parents = table[parent].parents
    guard !table[parent].field.hintsAtParent else { return .telling }
    // Pairs and chains, as of spouses or of steps, never branch.
    let branches = Set(parents).count < parents.count
    guard table[id].holdsNumbers else {
      return branches && count * 2 >= table.rows.count ? .telling : .likely
    }
    let places = Dictionary(table.rows.enumerated().map { (Double($1[id]), $0) }) { first, _ in
      first
    }
    let links = table.rows.enumerated().compactMap { row, record in
      Double(record[parent]).flatMap { places[$0] }.map { (row: row, parent: $0) }
    }
    let backward = links.count { $0.parent <= $0.row }
    guard
      table.header.isEmpty && id == 0
        || backward * 2 >= links.count && parents.count < table.rows.count
    else { return nil }
    let reach = links.map(\.parent).max() ?? 0
    let isScattered = reach * 2 > table.rows.count && reach >= 2 * Set(parents).count
    let isTelling =
      table.header.isEmpty && parent == id + 1 && table.width <= 3
      || isScattered && Set(parents).count > 2
    return isTelling && backward * 10 >= links.count * 9 ? .telling : .likely
  }

  /// Whether parents go by their names, and some rows share one, but only leaves under different parents. Nothing is
  /// then in doubt.
  func hasHarmlessNamesakes(_ layout: TableLayout) -> Bool {
    guard layout.hasNamesForIDs, let id = layout.id, let parent = layout.parent, !table[id].isUnique
    else { return false }
    let shared = Dictionary(grouping: table.rows) { $0[id] }.filter { $0.value.count > 1 }
    return table[id].holdsWords
      && shared.allSatisfy { name, rows in
        !table[parent].distinct.contains(name) && Set(rows.map { $0[parent] }).count == rows.count
      }
  }

  private func placement(id: Int, parent: Int, _ basis: Proposal.Basis) -> Placement {
    let hasDecimals = table.hasDecimalParents(in: parent, forIDsIn: id)
    return Placement(.parent(column: parent, hasDecimals: hasDecimals), basis, id: id)
  }

  /// The best pair, or the few between which the titles and the values don't decide.
  private func best(ids: [Int], parents: [Int]) -> (pairs: [Pair], isClear: Bool) {
    // A column that repeats itself is the id only if it is called so.
    let pairs = parents.flatMap { parent in
      ids.filter { $0 != parent && (ids.count == 1 || !parents.contains($0)) }.map { id in
        Pair(
          id: id, parent: parent, fit: table.shareOfParents(in: parent, foundIn: id) ?? 0,
          rank: table[id].field.idRank(parent: table[parent].field))
      }
    }.filter {
      $0.rank > 0 || ids.count == 1 || table.width == 2 || table[$0.id].isUnique || $0.fit > 0.5
    }
    .sorted { ($0.rank, $0.fit) > ($1.rank, $1.fit) }
    let bestFit = pairs.map(\.fit).max() ?? 0
    guard let named = pairs.first, let best = pairs.first(where: { $0.fit >= bestFit / 2 }) else {
      return ([], true)
    }
    // Numbers can fit a column of row numbers by chance, so they don't overrule a well-named id, which may just lack
    // some parents, or have them further down.
    if named.fit < bestFit / 2, table[named.id].holdsNumbers, table[named.parent].holdsNumbers {
      if best.rank == 0, named.rank > 1 { return ([named], true) }
      if best.rank < 2 || table.rows.count * 2 >= TableSample.size {
        return ([best, named], false)
      }
    }
    let rivals = pairs.filter { rival in
      (rival.rank, rival.fit) == (best.rank, best.fit)
        && table.rows.contains {
          $0[rival.id] != $0[best.id] || $0[rival.parent] != $0[best.parent]
        }
    }
    return ([best] + rivals.prefix(3), rivals.isEmpty)
  }
}

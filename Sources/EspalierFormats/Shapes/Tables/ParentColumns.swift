import Espalier

/// Tells a table's id and parent columns by their names, and checks that by their values.
struct ParentColumns {
  struct Pair {
    let id: Int
    let parent: Int
    /// The share of the parents that are ids.
    let fit: Double
    let rank: Int
  }

  let table: TableSample
  let options: ShapeOptions

  /// Finds the id and parent columns, or returns nil if no column looks like a parent.
  func find() throws -> Pair? {
    let statedID = try table.stated(options.idColumn)
    let statedParent = try table.stated(options.parentColumn)
    guard !table.header.isEmpty else { return headerless(id: statedID ?? 0, parent: statedParent) }
    // The columns of an export. What follows them is data, whatever it is called.
    if table.header.starts(with: ["id", "parent", "name"]), statedID == nil, statedParent == nil,
      table.shareOfParents(in: 1, foundIn: 0) ?? 1 == 1
    {
      return Pair(id: 0, parent: 1, fit: 1, rank: 4)
    }
    let fields = table.fields
    let named = Array(fields.indices.filter { fields[$0].isParent && $0 != statedID }.prefix(8))
    // Beside PPID, PID is the id.
    let parents =
      statedParent.map { [$0] }
      ?? named.filter { column in !named.contains { fields[$0].key == "p" + fields[column].key } }
    let ids = statedID.map { [$0] } ?? Array(table.examined)
    return parents.isEmpty ? byValues(ids: ids) : try best(ids: ids, parents: parents)
  }

  /// The pair of a table without a header. It is nil unless exactly one column holds parents, and the first
  /// row is tied to the rest, as a header would not be.
  private func headerless(id: Int, parent stated: Int?) -> Pair? {
    let parents =
      stated.map { [$0] }
      ?? table.examined.filter { $0 != id && table.shareOfParents(in: $0, foundIn: id) ?? 0 >= 0.5 }
    guard parents.count == 1, let parent = parents.first,
      let first = table.rows.first, stated != nil || !isSpread(id)
    else { return nil }
    let isTied =
      first[parent].isEmpty || TreeSource.isPlaceholder(parent: first[parent])
      || first[parent] == first[id]
      || table.rows.dropFirst().contains {
        $0[parent] == first[id] || [$0[id], $0[parent]].contains(first[parent])
      }
    return isTied ? Pair(id: id, parent: parent, fit: 1, rank: 0) : nil
  }

  /// Whether most of a column's cells are blank or repeat another, as those of a level do.
  private func isSpread(_ column: Int) -> Bool {
    Set(table.values(in: column)).count * 2 < table.rows.count
  }

  /// Finds a parent column with an unknown name by its values, unless they are numbers, which fit by chance.
  /// All of them must be ids, but for one that may stand for the top.
  private func byValues(ids: [Int]) -> Pair? {
    let pairs = ids.prefix(8).filter { table.isUnique($0) && !table.holdsNumbers($0) }.flatMap {
      id in
      let known = Set(table.values(in: id))
      return table.examined.filter { parent in
        let values = Set(table.values(in: parent))
        return parent != id && table.fields[parent].nameRank == 0 && !table.fields[parent].isOwnID
          && table.rows.contains { $0[parent] != $0[id] && known.contains($0[parent]) }
          && values.subtracting(known).count <= 1 && table.rows.count { $0[parent] == $0[id] } <= 1
      }.map { Pair(id: id, parent: $0, fit: 1, rank: 0) }
    }
    return pairs.count == 1 ? pairs[0] : nil
  }

  private func best(ids: [Int], parents: [Int]) throws -> Pair {
    let pairs = parents.flatMap { parent in
      ids.filter { $0 != parent && (ids.count == 1 || !parents.contains($0)) }.map { id in
        Pair(
          id: id, parent: parent, fit: table.shareOfParents(in: parent, foundIn: id) ?? 0,
          rank: table.fields[id].idRank(parent: table.fields[parent]))
      }
    }
    // A column that repeats itself is the id only if it is called so.
    let plausible = pairs.filter {
      $0.rank > 0 || ids.count == 1 || table.width == 2 || table.isUnique($0.id) || $0.fit > 0.9
    }
    let ranked = try credible(plausible).sorted { ($0.rank, $0.fit) > ($1.rank, $1.fit) }
    guard let best = ranked.first else { throw table.unsure("the id", option: .idColumn) }
    for rival in ranked.dropFirst() where (rival.rank, rival.fit) == (best.rank, best.fit) {
      let differs = table.rows.contains {
        $0[rival.id] != $0[best.id] || $0[rival.parent] != $0[best.parent]
      }
      guard differs else { continue }
      throw rival.id == best.id
        ? table.unsure("the parent", option: .parentColumn)
        : table.unsure("the id", option: .idColumn)
    }
    return best
  }

  /// The pairs whose values fit. But numbers can fit a column of row numbers by chance, so they
  /// don't overrule a well-named id, which may just lack some parents, or have them further down.
  private func credible(_ pairs: [Pair]) throws -> [Pair] {
    guard let named = pairs.max(by: { ($0.rank, $0.fit) < ($1.rank, $1.fit) }),
      let bestFit = pairs.lazy.map(\.fit).max()
    else { return [] }
    let fitting = pairs.filter { $0.fit >= bestFit / 2 }
    guard named.rank > 0, named.fit < bestFit / 2, table.holdsNumbers(named.id),
      table.holdsNumbers(named.parent)
    else { return fitting }
    let rivalRank = fitting.lazy.map(\.rank).max() ?? 0
    if rivalRank == 0, named.rank > 1 { return [named] }
    guard rivalRank > 1, table.rows.count < TableSample.size / 2 else {
      throw table.unsure("the id", option: .idColumn)
    }
    return fitting
  }
}

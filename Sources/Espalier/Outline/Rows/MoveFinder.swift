/// Pairs the old rows of each moved subtree with its new ones.
///
/// They are the same rows in the same order, but for what has changed inside the subtree.
struct MoveFinder {
  /// The rows that something takes up in each state, if it is visible there.
  private typealias Extents = (old: Range<Int>?, new: Range<Int>?)

  let old: RowLocator
  let new: RowLocator
  let writes: RecentWrites

  func moves() throws -> [RowChanges.Move] {
    let moved = writes.reshaped.subtracting(writes.replaced)
    guard !moved.isEmpty else { return [] }
    let changed =
      try writes.reshaped.map { try extents(of: $0, RowLocator.extent) }
      + writes.extended.map { try extents(of: $0, RowLocator.rows) }
    var finder = try OpeningFinder(old: old.open, new: new.open, writes: writes)
    return try moved.flatMap { key -> [RowChanges.Move] in
      guard case (let before?, let after?) = try extents(of: key, RowLocator.extent),
        try old.open.connection.nodes.id(of: key) == new.open.connection.nodes.id(of: key)
      else { return [] }
      let ownRow = [RowChanges.Move(from: before.prefix(1), to: after.lowerBound)]
      guard before.count > 1, after.count > 1, !writes.isSummary else { return ownRow }
      let holes =
        try changed + finder.cuts(under: key).map { try extents(of: $0.key, RowLocator.rows) }
      return Self.pair(
        Self.rows(in: before, without: holes.compactMap(\.old)),
        with: Self.rows(in: after, without: holes.compactMap(\.new))) ?? ownRow
    }
  }

  private func extents(of key: Int64, _ rows: (RowLocator) -> (Int64) throws -> Range<Int>?) throws
    -> Extents
  {
    (
      try old.open.existingState(of: key).flatMap { _ in try rows(old)(key) },
      try new.open.existingState(of: key).flatMap { _ in try rows(new)(key) }
    )
  }

  /// A subtree's rows, without those of the holes that lie under its top.
  private static func rows(in extent: Range<Int>, without holes: [Range<Int>]) -> [Range<Int>] {
    RowChanges.subtract(
      RowChanges.merge(holes.filter { $0.lowerBound > extent.lowerBound }), from: [extent])
  }

  /// Pairs two lists of rows in order, or returns nil if a max level has left them unequal.
  private static func pair(_ before: [Range<Int>], with after: [Range<Int>]) -> [RowChanges.Move]? {
    var moves: [RowChanges.Move] = []
    var targets = after[...]
    for var rows in before {
      while !rows.isEmpty {
        guard let target = targets.popFirst() else { return nil }
        moves.append(RowChanges.Move(from: rows.prefix(target.count), to: target.lowerBound))
        if target.count > rows.count {
          targets.insert(target.dropFirst(rows.count), at: targets.startIndex)
        }
        rows = rows.dropFirst(target.count)
      }
    }
    return targets.isEmpty ? moves : nil
  }
}

import EspalierSQLite

/// Works out row changes from what was touched between two states of an outline.
///
/// A row stays unless it is in a subtree that was added, moved or removed, or is under a node that
/// opened or closed. So those subtrees' old rows are the removed ones, and their new rows the
/// inserted ones.
struct OutlineDiff {
  private let old: RowLocator
  private let new: RowLocator
  private let writes: RecentWrites
  private var removed: [Range<Int>] = []
  private var inserted: [Range<Int>] = []
  private var updated: [Range<Int>] = []
  /// Nodes whose rows, with those of their ancestors, are in `updated`.
  private var updatedPaths: Set<Int64> = []

  /// The changes between two states. If only marks were written, `old` may be on the connection that wrote
  /// them: it is then asked about the nodes that it remembers or that kept their tallies, and never for row
  /// numbers.
  static func changes(from old: RowLocator, to new: RowLocator, writes: RecentWrites) throws
    -> RowChanges
  {
    var writes = writes
    for above in writes.changesShape ? try old.open.path(to: old.root.node.key) : []
    where writes.reshaped.remove(above.node.key) != nil {
      // Under another parent the root may inherit other flags, and one that was removed is another node.
      guard !writes.replaced.contains(above.node.key),
        try new.open.existingState(of: above.node.key)?.node.parent == above.node.parent
      else { return RowChanges(replacing: old.count, with: new.count) }
    }
    var diff = OutlineDiff(old: old, new: new, writes: writes)
    try diff.addOpenings()
    try diff.addReshapings()
    try diff.addSelections()
    for key in writes.edited where try new.open.existingState(of: key) != nil {
      try writes.editsAncestors ? diff.updatePath(to: key) : diff.update(key)
    }
    if writes.editsEveryRow { diff.updated.append(0..<new.count) }
    return RowChanges(
      removed: diff.removed, inserted: diff.inserted, updated: diff.updated,
      moved: try MoveFinder(old: old, new: new, writes: writes).moves(), count: new.count)
  }

  private mutating func addOpenings() throws {
    guard writes.marks.contains(where: { $0.flag == .open }) else { return }
    var finder = try OpeningFinder(old: old.open, new: new.open, writes: writes)
    let cuts = try finder.cuts(under: new.root.node.key)
    var placed: [(rows: Range<Int>, cut: OpeningFinder.Cut)] = []
    for cut in cuts {
      try update(cut.key)
      if let rows = try new.rows(under: cut.key) { placed.append((rows, cut)) }
    }
    var growth = 0
    for (rows, cut) in placed.sorted(by: { $0.rows.lowerBound < $1.rows.lowerBound }) {
      inserted.append(rows)
      if writes.changesShape {
        removed.append(try old.rows(under: cut.key) ?? 0..<0)
      } else {
        let oldCount = cut.shown.map(old.innerRows) ?? 0
        removed.append(Range(start: rows.lowerBound - growth, count: oldCount))
        growth += rows.count - oldCount
      }
    }
  }

  private mutating func addReshapings() throws {
    for key in writes.reshaped {
      if let was = try old.open.existingState(of: key) {
        removed.append(try old.extent(of: key) ?? 0..<0)
        try updatePath(to: was.node.parent)
      }
      if let now = try new.open.existingState(of: key) {
        inserted.append(try new.extent(of: key) ?? 0..<0)
        try updatePath(to: now.node.parent)
      }
    }
    for key in writes.extended where try new.open.existingState(of: key) != nil {
      try updatePath(to: key)
      try addAppendedChildren(of: key)
    }
  }

  /// Inserts the rows of appended children: all that follows the last old child, if that has stayed in place.
  private mutating func addAppendedChildren(of key: Int64) throws {
    guard let rows = try new.rows(under: key),
      // A node that is new itself, or is in a subtree that came and went, is covered already.
      try old.open.existingState(of: key) != nil,
      try !old.open.path(to: key).contains(where: { writes.reshaped.contains($0.node.key) })
    else { return }
    guard let last = try old.open.connection.nodes.child(of: key),
      !writes.reshaped.contains(last.key), let kept = try new.extent(of: last.key)
    else {
      removed.append(try old.rows(under: key) ?? 0..<0)
      return inserted.append(rows)
    }
    inserted.append(Range(start: kept.upperBound, count: rows.upperBound - kept.upperBound))
  }

  private mutating func addSelections() throws {
    let marks = writes.marks.filter { $0.flag == .selected }
    guard !marks.isEmpty else { return }
    let root = new.root.node.key
    let overRoot = Set(try new.open.path(to: root).map(\.node.key))
    for mark in marks {
      try updatePath(to: mark.node)
      guard mark.reach == .below else { continue }
      updated.append(try new.rows(under: overRoot.contains(mark.node) ? root : mark.node) ?? 0..<0)
    }
  }

  /// Updates the rows of a node and its ancestors, whose checks and child counts a change under them can alter.
  private mutating func updatePath(to key: Int64) throws {
    var next = key
    while next != 0, updatedPaths.insert(next).inserted,
      let state = try new.open.existingState(of: next)
    {
      try update(next)
      next = state.node.parent
    }
  }

  private mutating func update(_ key: Int64) throws {
    if let row = try new.index(of: key), row >= 0 { updated.append(row..<row + 1) }
  }
}

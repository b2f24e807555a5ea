/// Works out row changes from the marks that were written between two states of an outline.
///
/// It finds the outermost nodes that opened or closed. Only their rows come and go.
struct OutlineDiff {
  /// How many nodes without a new mark it looks at, before it replaces whole ranges instead.
  private static let searchBudget: Int = 32

  private let old: FlagReader
  private let new: RowLocator
  /// For each node, its children that have a new mark on or under them.
  private var touchedChildren: [Int64: [Int64]] = [:]
  private var budget: Int = searchBudget
  /// Nodes, visible in both states, whose rows are replaced, with how many there were.
  private var cuts: [(key: Int64, oldCount: Int)] = []
  private var updated: [Range<Int>] = []

  /// `old` is asked only about nodes, never about row numbers, so it may be a reader that
  /// remembers the state before a write on the same connection.
  static func changes(
    from old: FlagReader, to new: RowLocator, marks: [ChangeLog.Entry]
  ) throws -> RowChanges {
    var diff: OutlineDiff = OutlineDiff(old: old, new: new)
    try diff.trace(marks.lazy.filter { $0.flag == .open }.map(\.node))
    try diff.findCuts()
    return try diff.ranges()
  }

  private mutating func trace(_ nodes: some Sequence<Int64>) throws {
    var seen: Set<Int64> = Set(minimumCapacity: 48)
    for var key in nodes {
      while key != 0, seen.insert(key).inserted {
        let parent: Int64 = try new.open.state(of: key).node.parent
        touchedChildren[parent, default: []].append(key)
        key = parent
      }
    }
  }

  /// Descends through the nodes that are open in both states.
  private mutating func findCuts() throws {
    var pending: [Int64] = [new.root.node.key]
    while let key: Int64 = pending.popLast() {
      let before: FlagState = try old.state(of: key)
      guard let suspects: [Int64] = try suspects(before, try new.open.state(of: key)) else {
        cuts.append((key, before.innerRows))
        continue
      }
      for child in suspects {
        let was: FlagState = try old.state(of: child)
        guard was.node.isBranch else { continue }
        if try was.isOn != new.open.state(of: child).isOn {
          cuts.append((child, was.shownRows))
          if let row: Int = try new.index(of: child) { updated.append(row..<row + 1) }
        } else if was.isOn {
          pending.append(child)
        }
      }
    }
  }

  /// The children on or under which a flag may differ, or nil if there are too many.
  private mutating func suspects(_ before: FlagState, _ after: FlagState) throws -> [Int64]? {
    let touched: [Int64] = touchedChildren[before.node.key] ?? []
    guard before.passedDown != after.passedDown else { return touched }
    let others: [FlagState]
    if before.passedDown.isOn == after.passedDown.isOn {
      // Only a child whose own marks were in force can have changed.
      others = try old.children(
        of: before, newerThan: before.passedDown, limit: budget + touched.count + 1)
    } else if before.node.subtree.height <= 1, before.node.subtree.lazies == 0 {
      others = []
    } else if before.node.tiers == 0 {
      others = try old.branches(under: before)
    } else {
      return nil
    }
    let extra: Set<Int64> = Set(others.lazy.map(\.node.key)).subtracting(touched)
    guard extra.count <= budget else { return nil }
    budget -= extra.count
    return touched + extra.sorted()
  }

  private func ranges() throws -> RowChanges {
    let placed: [(rows: Range<Int>, oldCount: Int)] = try cuts.compactMap { cut in
      try new.rows(under: cut.key).map { ($0, cut.oldCount) }
    }
    var removed: [Range<Int>] = []
    var growth: Int = 0
    for cut in placed.sorted(by: { $0.rows.lowerBound < $1.rows.lowerBound }) {
      removed.append(Range(start: cut.rows.lowerBound - growth, count: cut.oldCount))
      growth += cut.rows.count - cut.oldCount
    }
    return RowChanges(
      removed: removed, inserted: placed.map(\.rows), updated: updated, count: new.count)
  }
}

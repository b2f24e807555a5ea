/// Finds the outermost nodes that opened or closed between two states, from the marks written.
struct OpeningFinder {
  /// A node, visible in both states, whose rows are to be replaced.
  struct Cut {
    let key: Int64
    /// Its old state, if it showed its children.
    let shown: FlagState?
  }

  private let old: FlagReader
  private let new: FlagReader
  private let reshaped: Set<Int64>
  /// For each node, its children that have a new mark on or under them.
  private var markedChildren: [Int64: [Int64]] = [:]
  /// How many more nodes without a new mark it looks at, before it cuts whole branches instead.
  private var budget: Int = 32

  init(old: FlagReader, new: FlagReader, writes: RecentWrites) throws {
    self.old = old
    self.new = new
    reshaped = writes.reshaped
    try trace(writes.marks.filter { $0.flag == .open }.map(\.node))
  }

  /// Finds the cuts, by descending through the nodes that are open in both states and have stayed in place.
  mutating func cuts(under root: Int64) throws -> [Cut] {
    var cuts: [Cut] = []
    var pending = [root]
    while let key = pending.popLast() {
      let before = try old.state(of: key)
      guard let suspects = try suspects(before, try new.state(of: key)) else {
        cuts.append(Cut(key: key, shown: before))
        continue
      }
      for child in suspects where !reshaped.contains(child) {
        guard let was = try old.existingState(of: child), was.node.parent == key, was.node.isBranch
        else { continue }
        if try was.isOn != new.state(of: child).isOn {
          cuts.append(Cut(key: child, shown: was.isOn ? was : nil))
        } else if was.isOn {
          pending.append(child)
        }
      }
    }
    return cuts
  }

  private mutating func trace(_ nodes: [Int64]) throws {
    var seen: Set<Int64> = Set(minimumCapacity: 48)
    for var key in nodes {
      while key != 0, seen.insert(key).inserted {
        let parent = try new.state(of: key).node.parent
        markedChildren[parent, default: []].append(key)
        key = parent
      }
    }
  }

  /// The children on or under which a flag may differ, or nil if there are too many.
  private mutating func suspects(_ before: FlagState, _ after: FlagState) throws -> [Int64]? {
    let marked = markedChildren[before.node.key] ?? []
    guard before.passedDown != after.passedDown else { return marked }
    let others: [FlagState]
    if before.passedDown.isOn == after.passedDown.isOn {
      // Only a child whose own marks were in force can have changed.
      others = try old.children(
        of: before, newerThan: before.passedDown, limit: budget + marked.count + 1)
    } else if before.node.subtree.height <= 1, before.node.subtree.lazies == 0 {
      others = []
    } else if before.node.tiers == 0 {
      others = try old.branches(under: before)
    } else {
      return nil
    }
    let extra = Set(others.lazy.map(\.node.key)).subtracting(marked)
    guard extra.count <= budget else { return nil }
    // Following a single open branch down is what an accordion does, however deep it is.
    budget -= max(extra.count - 1, 0)
    return marked + extra.sorted()
  }
}

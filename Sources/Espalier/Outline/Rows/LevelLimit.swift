/// The rows that a max level hides, which the cached counts include. To find them it visits only the open
/// branches that reach past that level.
struct LevelLimit {
  /// A child, and the rows that are hidden under it and the siblings before it.
  private typealias Cut = (position: Int64, hiddenSoFar: Int)

  /// The level of the nodes that show as leaves, counted from the anchor.
  let lastLevel: Int
  /// The cuts under each parent, in order.
  private var cuts: [Int64: [Cut]] = [:]

  init(under root: FlagState, maxLevel: Int, tallies: TallyRepository) throws {
    lastLevel = root.level + maxLevel
    var tall = [root]
    var next = 0
    while next < tall.count {
      let parent = tall[next]
      next += 1
      guard parent.level + 1 < lastLevel else { continue }
      let height = lastLevel - parent.level
      let children =
        try parent.passedDown.isOn
        ? tallies.children(of: parent.node.key, atLeastAsHighAs: height)
        : tallies.children(of: parent.node.key, newerThan: parent.passedDown)
      // Backwards, since the whole list is then gone through from its end.
      tall += children.map { parent.child($0.node, tally: $0.tally) }
        .filter { $0.isOn && $0.node.subtree.height >= height }.sorted {
          $0.node.position > $1.node.position
        }
    }
    for state in tall.dropFirst().reversed() {
      let before = cuts[state.node.parent]?.last?.hiddenSoFar ?? 0
      let hidden = state.innerRows - innerRows(of: state)
      cuts[state.node.parent, default: []].append((state.node.position, before + hidden))
    }
  }

  /// The rows under a visible node that is open.
  func innerRows(of state: FlagState) -> Int {
    guard state.level + 1 < lastLevel else {
      return state.level < lastLevel ? state.node.subtree.children : 0
    }
    return state.innerRows - hiddenRows(under: state.node.key, before: .max)
  }

  /// The number of hidden rows under the children that come before a position.
  func hiddenRows(under parent: Int64, before position: Int64) -> Int {
    guard let cuts = cuts[parent] else { return 0 }
    return cuts[..<cuts.partitionIndex { $0.position >= position }].last?.hiddenSoFar ?? 0
  }
}

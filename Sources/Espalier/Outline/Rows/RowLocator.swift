/// Turns nodes into row numbers and back, by the cached counts.
final class RowLocator {
  private static let largeBranch: Int = 5_000

  let open: FlagReader
  /// The node whose children are level 1. It shows them whether or not it is open.
  let root: FlagState
  private let limit: LevelLimit?
  /// The row numbers found so far, with nil for a node that is known to be hidden.
  @exclusivity(unchecked) private var indexes: [Int64: Int?]

  init(open: FlagReader, root: FlagState, limit: LevelLimit?) {
    self.open = open
    self.root = root
    self.limit = limit
    indexes = Dictionary(minimumCapacity: 48)
    indexes[root.node.key] = -1
  }

  static var miscount: EspalierError { .damaged("the cached counts don't match the rows") }

  var count: Int { max(innerRows(of: root), 0) }

  /// The rows under a visible node that is open. It reads nothing.
  func innerRows(of state: FlagState) -> Int { limit?.innerRows(of: state) ?? state.innerRows }

  /// The node's row number: -1 for the root, and nil if it is hidden or outside the outline.
  ///
  /// - Complexity: O(depth × log siblings)
  func index(of key: Int64) throws -> Int? {
    var unknown: [FlagState] = []
    var state = try open.state(of: key)
    while indexes[state.node.key] == nil, !state.node.isAnchor {
      unknown.append(state)
      state = try open.state(of: state.node.parent)
    }
    var index = indexes[state.node.key] ?? nil
    for child in unknown.reversed() {
      index = try index.flatMap {
        showsChildren(state) ? try $0 + 1 + offset(of: child, in: state) : nil
      }
      indexes[child.node.key] = .some(index)
      state = child
    }
    return index
  }

  /// The visible rows under a node, or nil if it is hidden.
  func rows(under key: Int64) throws -> Range<Int>? {
    guard let index = try index(of: key) else { return nil }

    let state = try open.state(of: key)
    return Range(start: index + 1, count: showsChildren(state) ? innerRows(of: state) : 0)
  }

  /// A node's own row and the rows under it, or nil if it has no row.
  func extent(of key: Int64) throws -> Range<Int>? {
    guard key != root.node.key else { return nil }
    return try rows(under: key).map { $0.lowerBound - 1..<$0.upperBound }
  }

  /// The nodes from the root down to a row, which must exist.
  ///
  /// - Complexity: O(depth × log siblings)
  func path(toRow row: Int) throws -> [FlagState] {
    var path = [root]
    var index = -1
    while let last = path.last, index < row {
      guard path.count <= Limits.depth else { throw Self.miscount }
      let (child, offset) = try child(
        of: last, holding: row - index - 1, countingRows: showsGrandchildren(last))
      index += 1 + offset
      indexes[child.node.key] = index
      path.append(child)
    }
    return path
  }

  /// A node's child by its place among its siblings, whether it is visible or not.
  func child(of parent: FlagState, at ordinal: Int) throws -> FlagState? {
    guard ordinal >= 0, ordinal < parent.node.subtree.children else { return nil }
    return try child(of: parent, holding: ordinal, countingRows: false).child
  }

  /// The row numbers of level 1.
  func topRows() throws -> [Int] {
    var rows: [Int] = []
    var next = 0
    guard showsGrandchildren(root) else { return Array(0..<count) }

    try scan(
      SiblingRange(parent: root.node.key, tier: 0), in: root, countingRows: true,
      hasMarks: root.hasLiveMarksInside
    ) { entry in
      rows.append(next)
      next += entry.count
      return true
    }
    return rows
  }

  private func showsChildren(_ state: FlagState) -> Bool {
    (state.isOn || state.node.key == root.node.key) && state.level < limit?.lastLevel ?? .max
  }

  private func showsGrandchildren(_ state: FlagState) -> Bool {
    state.level + 1 < limit?.lastLevel ?? .max
  }

  private func hiddenRows(in parent: FlagState, before position: Int64) -> Int {
    limit?.hiddenRows(under: parent.node.key, before: position) ?? 0
  }

  /// The rows between a parent and its child.
  private func offset(of child: FlagState, in parent: FlagState) throws -> Int {
    let place = try open.place(of: child.node, in: parent.node)
    guard showsGrandchildren(parent) else { return place.children }
    let unmarked =
      (parent.passedDown.isOn ? place.size : place.children)
      - hiddenRows(in: parent, before: child.node.position)

    guard parent.hasLiveMarksInside else { return unmarked }
    return try place.before.reduce(unmarked) {
      try $0 + open.tallies.sumOfDeltas(in: $1, newerThan: parent.passedDown)
    }
  }

  /// The child that holds the `target`th row under `parent`, or is its `target`th child, and how
  /// many of those come before it.
  private func child(
    of parent: FlagState, holding target: Int, countingRows: Bool
  ) throws -> (child: FlagState, offset: Int) {
    var range = SiblingRange(parent: parent.node.key, tier: parent.node.tiers)
    var offset = 0
    var hasMarks = countingRows && parent.hasLiveMarksInside
    for tier in (0...parent.node.tiers).reversed() {
      var isFound = false
      try scan(range.inTier(tier), in: parent, countingRows: countingRows, hasMarks: hasMarks) {
        entry in
        guard !isFound else {
          range.end = entry.position
          return false
        }
        isFound = target < offset + entry.count
        if isFound {
          range.start = entry.position
          hasMarks = entry.hasMarks
        } else {
          offset += entry.count
        }
        return !isFound || tier > 0
      }
      guard isFound else { throw Self.miscount }
    }
    return (try open.child(of: parent, at: range.start), offset)
  }

  /// Visits a range's entries in order, with their rows or children, while `body` returns true.
  private func scan(
    _ range: SiblingRange, in parent: FlagState, countingRows: Bool, hasMarks: Bool,
    while body: ((position: Int64, count: Int, hasMarks: Bool)) throws -> Bool
  ) throws {
    // Most windows pass through the same few large branches, so their lists are kept.
    let isKept =
      parent.node.subtree.size > Self.largeBranch
      && (range.tier == parent.node.tiers || range.tier > 0)
    var deltas = hasMarks ? try open.deltas(in: range, under: parent, keeping: isKept)[...] : []
    func visit(_ block: Block, hidden: Int) throws -> Bool {
      let delta = deltas.first?.position == block.position ? deltas.removeFirst().delta : nil
      let unmarked = countingRows && parent.passedDown.isOn ? block.size : block.children
      return try body((block.position, unmarked + (delta ?? 0) - hidden, delta != nil))
    }
    let hidesRows = countingRows && hiddenRows(in: parent, before: .max) > 0
    guard hidesRows || isKept else {
      return try open.connection.blocks.scan(range) { try visit($0, hidden: 0) }
    }
    let blocks = try open.entries(in: range)
    for (index, block) in blocks.enumerated() {
      let end = index + 1 < blocks.count ? blocks[index + 1].position : range.end
      let hidden =
        hidesRows
        ? hiddenRows(in: parent, before: end) - hiddenRows(in: parent, before: block.position) : 0
      guard try visit(block, hidden: hidden) else { return }
    }
  }
}

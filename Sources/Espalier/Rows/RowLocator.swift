/// Turns nodes into row numbers and back: by counts alone, or from a list where there is a max level.
final class RowLocator {
  let open: FlagReader
  /// The node whose children are level 1. It shows them whether or not it is open.
  let root: FlagState
  private let list: RowList?
  /// Nil for a node that is known to be hidden.
  private var indexes: [Int64: Int?]

  init(open: FlagReader, root: FlagState, list: RowList?) {
    self.open = open
    self.root = root
    self.list = list
    indexes = Dictionary(minimumCapacity: 48)
    indexes[root.node.key] = -1
  }

  static var miscount: EspalierError { .damaged("the cached counts don't match the rows") }

  var count: Int { list?.count ?? max(root.innerRows, 0) }

  /// Whether it keeps its answers once its connection has written other marks.
  var isListed: Bool { list != nil }

  /// The node's row number: -1 for the root, and nil if it is hidden or outside the outline.
  ///
  /// - Complexity: O(depth × log siblings)
  func index(of key: Int64) throws -> Int? {
    if let list { return key == root.node.key ? -1 : list.index(of: key) }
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
    if let list { return index + 1..<list.end(ofRow: index) }
    let state = try open.state(of: key)
    return Range(start: index + 1, count: showsChildren(state) ? state.innerRows : 0)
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
    if let list { return Array(try open.path(to: list.key(atRow: row)).dropFirst(root.level)) }
    var path = [root]
    var index = -1
    while let last = path.last, index < row {
      guard path.count <= Limits.depth else { throw Self.miscount }
      let (child, offset) = try child(of: last, holding: row - index - 1, countingRows: true)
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
    if let list {
      while next < list.count {
        rows.append(next)
        next = list.end(ofRow: next)
      }
      return rows
    }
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
    state.isOn || state.node.key == root.node.key
  }

  /// The rows between a parent and its child.
  private func offset(of child: FlagState, in parent: FlagState) throws -> Int {
    let place = try open.place(of: child.node, in: parent.node)
    let unmarked = parent.passedDown.isOn ? place.size : place.children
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
          (range.start, hasMarks) = (entry.position, entry.hasMarks)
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
    var deltas =
      hasMarks ? try open.tallies.deltas(in: range, newerThan: parent.passedDown)[...] : []
    try open.connection.blocks.scan(range) { block in
      let delta = deltas.first?.position == block.position ? deltas.removeFirst().delta : nil
      let unmarked = countingRows && parent.passedDown.isOn ? block.size : block.children
      return try body((block.position, unmarked + (delta ?? 0), delta != nil))
    }
  }
}

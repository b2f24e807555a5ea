/// Turns nodes into row numbers and back, by counts alone.
final class RowLocator {
  /// A node on the way to a row, and its row number.
  typealias Step = (state: FlagState, index: Int)

  let open: FlagReader
  /// The node whose children are level 1. It shows them whether or not it is open.
  let root: FlagState
  private let blocks: BlockRepository
  /// Nil for a node that is known to be hidden.
  private var indexes: [Int64: Int?]

  init(open: FlagReader, root: Int64) throws {
    self.open = open
    self.root = try open.state(of: root)
    blocks = BlockRepository(connection: open.connection)
    indexes = Dictionary(minimumCapacity: 48)
    indexes[root] = -1
  }

  var count: Int { max(root.innerRows, 0) }

  /// The node's row number: -1 for the root, and nil if it is hidden or outside the outline.
  ///
  /// - Complexity: O(depth × log siblings)
  func index(of key: Int64) throws -> Int? {
    var unknown: [FlagState] = []
    var state: FlagState = try open.state(of: key)
    while indexes[state.node.key] == nil, !state.node.isAnchor {
      unknown.append(state)
      state = try open.state(of: state.node.parent)
    }
    var index: Int? = indexes[state.node.key] ?? nil
    for child in unknown.reversed() {
      index = try index.flatMap {
        showsChildren(state) ? try $0 + 1 + offset(of: child, in: state) : nil
      }
      indexes[child.node.key] = .some(index)
      state = child
    }
    return index
  }

  /// The visible rows under a node.
  func rows(under key: Int64) throws -> Range<Int>? {
    guard let index: Int = try index(of: key) else { return nil }
    let state: FlagState = try open.state(of: key)
    return Range(start: index + 1, count: showsChildren(state) ? state.innerRows : 0)
  }

  /// The nodes from the root down to a row, which must exist.
  ///
  /// - Complexity: O(depth × log siblings)
  func path(toRow row: Int) throws -> [Step] {
    var path: [Step] = [(root, -1)]
    while let last: Step = path.last, last.index < row {
      guard path.count <= Limits.depth else { throw Self.miscount }
      let found: (position: Int64, offset: Int) = try child(
        of: last.state, holding: row - last.index - 1)
      path.append(
        (try open.child(of: last.state, at: found.position), last.index + 1 + found.offset))
    }
    return path
  }

  static var miscount: EspalierError { .damaged("the cached counts don't match the rows") }

  private func showsChildren(_ state: FlagState) -> Bool {
    state.isOn || state.node.key == root.node.key
  }

  /// The rows between a parent and its child.
  private func offset(of child: FlagState, in parent: FlagState) throws -> Int {
    let place: SiblingPlaces.Place = try open.place(of: child.node, in: parent.node)
    let unmarked: Int = parent.passedDown.isOn ? place.size : place.children
    guard parent.hasLiveMarksInside else { return unmarked }
    return try place.before.reduce(unmarked) {
      try $0 + open.tallies.sumOfDeltas(in: $1, newerThan: parent.passedDown)
    }
  }

  /// The child whose rows hold the `target`th row under `parent`, and the rows before that child.
  private func child(of parent: FlagState, holding target: Int) throws -> (Int64, Int) {
    var start: Int64 = Block.start
    var end: Int64 = .max
    var offset: Int = 0
    var hasMarks: Bool = parent.hasLiveMarksInside
    for tier in (0...parent.node.tiers).reversed() {
      let range: SiblingRange = SiblingRange(
        parent: parent.node.key, tier: tier, start: start, end: end)
      var deltas: ArraySlice<(position: Int64, delta: Int)> =
        hasMarks ? try open.tallies.deltas(in: range, newerThan: parent.passedDown)[...] : []
      var isFound: Bool = false
      try blocks.scan(range) { block in
        guard !isFound else {
          end = block.position
          return false
        }
        var rows: Int = parent.passedDown.isOn ? block.size : block.children
        hasMarks = deltas.first?.position == block.position
        if hasMarks { rows += deltas.removeFirst().delta }
        isFound = target < offset + rows
        if isFound { start = block.position } else { offset += rows }
        return !isFound || tier > 0
      }
      guard isFound else { throw Self.miscount }
    }
    return (start, offset)
  }
}

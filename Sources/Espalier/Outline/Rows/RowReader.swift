import EspalierSQLite

/// Reads a range of rows: it seeks the first, and walks from there.
struct RowReader {
  /// What the rows under a node need to know of it.
  private struct Parent {
    let id: NodeID?
    /// The selection mark that its children inherit.
    let selection: MarkValue
    var mayBeMixed: Bool = true
  }

  /// The number of rows past which the plain walk is the faster one for reading a whole outline.
  static let plainWalkThreshold: Int = 1_000

  /// The open lazy nodes among the rows read and their ancestors.
  private(set) var lazyNodes: [Int64] = []

  private let root: FlagState
  private let selection: FlagReader
  private let walks: WalkRepository
  private let mode: SelectionMode
  private let maxLevel: Int
  private let loads: Loads
  private let summedKeys: [String]
  private var nextIndex: Int = 0
  /// The ancestors of the next row, from the one that the current walk started under.
  private var parents: [Parent] = []

  init(snapshot: Snapshot, root: FlagState, loads: Loads) throws {
    summedKeys = try snapshot.summedKeys()
    self.root = root
    self.loads = loads
    selection = snapshot.keptReader(.selected)
    walks = snapshot.walks
    mode = snapshot.version.settings.selection
    maxLevel = snapshot.version.settings.maxLevel ?? Limits.depth + 1
  }

  /// Reads the first rows, which needs no counts.
  mutating func readFirst(_ count: Int, body: (Row) throws -> Void) throws {
    try start(under: root)
    try walks.walk(under: root, from: Block.start, depth: maxLevel, limit: count) {
      try body(row(for: $0, under: root))
    }
  }

  /// Reads a range of rows, which must lie within the outline.
  mutating func read(_ range: Range<Int>, by locator: RowLocator, body: (Row) throws -> Void) throws
  {
    guard !range.isEmpty else { return }
    nextIndex = range.lowerBound
    if range.count == locator.count, range.count > Self.plainWalkThreshold {
      if root.node.isLazy { lazyNodes.append(root.node.key) }
      try start(under: root)
      try walks.walkAll(under: root, depth: maxLevel) { try body(row(for: $0, under: root)) }
    } else {
      try readWindow(range, by: locator, body: body)
    }
    guard nextIndex == range.upperBound else { throw RowLocator.miscount }
  }

  /// Finishes the first row's sibling list, then that of each ancestor, until it has enough.
  private mutating func readWindow(
    _ range: Range<Int>, by locator: RowLocator, body: (Row) throws -> Void
  ) throws {
    let path = try locator.path(toRow: range.lowerBound)
    lazyNodes += path.dropLast().filter(\.node.isLazy).map(\.node.key)
    for level in path.indices.dropLast().reversed() where nextIndex < range.upperBound {
      let parent = path[level]
      guard try locator.rows(under: parent.node.key)?.contains(nextIndex) == true else { continue }
      let isFirstWalk = level == path.count - 2
      let position = path[level + 1].node.position &+ (isFirstWalk ? 0 : 1)
      try start(under: parent)
      try walks.walk(
        under: parent, from: position, depth: maxLevel - level, limit: range.upperBound - nextIndex
      ) { try body(row(for: $0, under: parent)) }
    }
  }

  private mutating func start(under parent: FlagState) throws {
    let key = parent.node.key
    let id = parent.node.isAnchor ? nil : try selection.connection.nodes.id(of: key)
    let isUnmarked = try selection.state(of: root.node.key).hasLiveMarksInside == false
    parents = [
      Parent(
        id: id,
        selection: try selection.state(of: isUnmarked ? root.node.key : key).passedDown)
    ]
  }

  private mutating func row(for visit: WalkRepository.Visit, under top: FlagState) throws -> Row {
    guard visit.depth >= 1, visit.depth <= parents.count else { throw RowLocator.miscount }
    parents.removeLast(parents.count - visit.depth)
    let parent = parents[visit.depth - 1]
    var check: Row.Check = parent.selection.isOn ? .on : .off
    var passedDown = parent.selection
    if visit.newestSelection > parent.selection {
      let entry = try selection.tallies.entry(key: visit.key)
      let state = FlagState(node: entry.node, tally: entry.tally, inherited: passedDown, level: 0)
      check = try selection.check(of: state, in: mode, mayBeMixed: parent.mayBeMixed)
      passedDown = state.passedDown
    }
    let level = top.level - root.level + visit.depth
    let isLeaf = level == maxLevel || (visit.children == 0 && !visit.isLazy)
    let isExpanded = visit.isOpen && !isLeaf
    if isExpanded {
      parents.append(Parent(id: visit.id, selection: passedDown, mayBeMixed: check == .mixed))
    }
    if isExpanded, visit.isLazy { lazyNodes.append(visit.key) }
    defer { nextIndex += 1 }
    var row = Row(
      index: nextIndex, id: visit.id, name: visit.name, parent: parent.id, level: level,
      isLeaf: isLeaf, isExpanded: isExpanded, check: check, childCount: visit.children,
      data: visit.data, loadState: loads.state(of: visit.id, isLazy: visit.isLazy),
      sums: try ViewSums.amounts(in: visit.sums, keys: summedKeys))
    if !summedKeys.isEmpty, root.node.subtree.lazies > 0 {
      row.isPartial = try selection.tallies.entry(key: visit.key).node.subtree.lazies > 0
    }
    return row
  }
}

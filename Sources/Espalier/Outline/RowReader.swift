import EspalierSQLite

/// Reads a range of rows: it seeks the first by counts, and walks from there.
struct RowReader {
  /// What the rows under a node need to know of it.
  private struct Parent {
    let id: NodeID?
    /// The selection mark that its children inherit.
    let selection: MarkValue
  }

  /// The plain walk is the faster one for reading a whole outline of more rows than this.
  static let plainWalkThreshold: Int = 1_000

  private let locator: RowLocator
  private let selection: FlagReader
  private let walks: WalkRepository
  private var nextIndex: Int = 0
  /// The ancestors of the next row, from the one that the current walk started under.
  private var parents: [Parent] = []

  init(locator: RowLocator, selection: FlagReader) {
    self.locator = locator
    self.selection = selection
    walks = WalkRepository(connection: selection.connection, profile: selection.tallies.set.profile)
  }

  /// The range must lie within the outline.
  mutating func read(_ range: Range<Int>, body: (Row) throws -> Void) throws {
    guard !range.isEmpty else { return }
    nextIndex = range.lowerBound
    if range.count == locator.count, range.count > Self.plainWalkThreshold {
      try start(under: locator.root)
      let root: FlagState = locator.root
      try walks.walkAll(under: root) { try body(row(for: $0, under: root)) }
    } else {
      try readWindow(range, body: body)
    }
    guard nextIndex == range.upperBound else { throw RowLocator.miscount }
  }

  /// Finishes the first row's sibling list, then that of each ancestor, until it has enough.
  private mutating func readWindow(_ range: Range<Int>, body: (Row) throws -> Void) throws {
    let path: [RowLocator.Step] = try locator.path(toRow: range.lowerBound)
    for depth in path.indices.dropLast().reversed() where nextIndex < range.upperBound {
      let parent: FlagState = path[depth].state
      guard nextIndex <= path[depth].index + parent.innerRows else { continue }
      let isFirstWalk: Bool = depth == path.count - 2
      let position: Int64 = path[depth + 1].state.node.position &+ (isFirstWalk ? 0 : 1)
      try start(under: parent)
      try walks.walk(under: parent, from: position, limit: range.upperBound - nextIndex) {
        try body(row(for: $0, under: parent))
      }
    }
  }

  private mutating func start(under parent: FlagState) throws {
    let key: Int64 = parent.node.key
    let id: NodeID? =
      parent.node.isAnchor ? nil : try NodeRepository(connection: selection.connection).id(of: key)
    parents = [Parent(id: id, selection: try selection.state(of: key).passedDown)]
  }

  private mutating func row(for visit: WalkRepository.Visit, under top: FlagState) throws -> Row {
    guard visit.depth >= 1, visit.depth <= parents.count else { throw RowLocator.miscount }
    parents.removeLast(parents.count - visit.depth)
    let parent: Parent = parents[visit.depth - 1]
    var check: Row.Check = parent.selection.isOn ? .on : .off
    var passedDown: MarkValue = parent.selection
    if visit.newestSelection > parent.selection {
      let (node, tally): TallyRepository.Entry = try selection.tallies.entry(key: visit.key)
      let state: FlagState = FlagState(node: node, tally: tally, inherited: passedDown, level: 0)
      (check, passedDown) = (Self.check(state), state.passedDown)
    }
    if visit.isOpen { parents.append(Parent(id: visit.id, selection: passedDown)) }
    defer { nextIndex += 1 }
    return Row(
      index: nextIndex, id: visit.id, name: visit.name, parent: parent.id,
      level: top.level - locator.root.level + visit.depth,
      isLeaf: visit.children == 0 && !visit.isLazy, isExpanded: visit.isOpen, check: check,
      childCount: visit.children, data: visit.data)
  }

  private static func check(_ state: FlagState) -> Row.Check {
    switch state.selectedTips {
    case 0: .off
    case state.node.subtree.tips: .on
    default: .mixed
    }
  }
}

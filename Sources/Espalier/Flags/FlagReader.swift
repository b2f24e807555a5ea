import EspalierSQLite

/// Reads one flag along paths of the tree, and remembers what it has read. It keeps answering
/// for the nodes that it knows after their tallies are rewritten, so it stands for one moment.
final class FlagReader {
  let tallies: TallyRepository
  @exclusivity(unchecked) private var states: [Int64: FlagState]
  private var childKeys: [BlockKey: Int64] = [:]
  private var deltas: [SiblingRange: [TallyRepository.Delta]] = [:]
  private let nodeCache: NodeCache

  init(
    connection: Connection, set: MarkSet, nodeCache: NodeCache = NodeCache(),
    capacity: Int = 48
  ) {
    self.nodeCache = nodeCache
    tallies = TallyRepository(connection: connection, set: set)
    states = Dictionary(minimumCapacity: capacity)
  }

  /// A reader for the same tree, once these states have been written.
  init(following earlier: FlagReader, written: [FlagState]) {
    tallies = earlier.tallies
    states = Dictionary(uniqueKeysWithValues: written.lazy.map { ($0.node.key, $0) })
    nodeCache = earlier.nodeCache
  }

  var connection: Connection { tallies.connection }
  var knownCount: Int { states.count }

  /// A node's state. It costs a read for the node, and for each ancestor that is not known yet.
  func state(of key: Int64) throws -> FlagState {
    if let known = states[key] { return known }
    var unknown = try climb(from: key, until: { states[$0] != nil }, reading: entry(key:))
    let top = try NodeRepository.existing(unknown.popLast())
    var state =
      states[top.node.parent]?.child(top.node, tally: top.tally)
      ?? FlagState(anchor: top.node, tally: top.tally)
    states[state.node.key] = state
    for entry in unknown.reversed() { state = adopt(entry, under: state) }
    return state
  }

  /// Reads many nodes and their ancestors, a generation at a time.
  func learn(_ keys: [Int64]) throws {
    // Too few to share a statement are as well read when they are needed.
    guard keys.count >= BatchStatement.size else { return }
    var entries: [TallyRepository.Entry] = []
    var asked = Set(keys)
    var wanted = keys
    while !wanted.isEmpty {
      let found = try tallies.entries(keys: wanted)
      entries += found
      wanted = found.map(\.parent).filter { $0 != 0 && asked.insert($0).inserted }.sorted()
    }
    // A parent is larger than its child. Any that this passes over is read when it is needed.
    let sizes = entries.map(\.node.subtree.size)
    for index in sizes.indices.sorted(by: { sizes[$0] > sizes[$1] }) {
      let entry = entries[index]
      states[entry.node.key] =
        entry.node.isAnchor
        ? FlagState(anchor: entry.node, tally: entry.tally)
        : states[entry.parent]?.child(entry.node, tally: entry.tally)
    }
  }

  /// A node's state, or nil if this snapshot has no such node.
  func existingState(of key: Int64) throws -> FlagState? {
    try states[key] != nil || connection.nodes.exists(key) ? state(of: key) : nil
  }

  /// Follows a path from the anchor for as long as its nodes have tallies, and returns the last.
  func descend(_ path: [NodeRecord], endingIn lastTally: Tally?) throws -> FlagState? {
    var last: FlagState?
    for node in path {
      guard
        let tally = try (node.key == path.last?.key ? lastTally : nil) ?? tallies.tally(for: node)
      else { break }
      last =
        last?.child(node, tally: tally)
        ?? FlagState(anchor: node, tally: tally)
      states[node.key] = last
    }
    return last
  }

  /// Forgets all but the largest quarter of the nodes, if it knows more than `limit`.
  func forgetSmallBranches(past limit: Int) {
    if deltas.count > limit { deltas = [:] }
    guard states.count > limit else { return }
    let floor = states.values.map(\.node.subtree.size).sorted(by: >)[limit / 4]
    states = states.filter { $0.value.node.subtree.size > floor }
    childKeys = childKeys.filter { states[$0.value] != nil }
  }

  /// Answers with this state from now on, whatever is stored.
  func assume(_ state: FlagState) {
    states[state.node.key] = state
  }

  /// The node's ancestors from the anchor down, then the node.
  func path(to key: Int64) throws -> [FlagState] {
    var path = [try state(of: key)]
    while let last = path.last, !last.node.isAnchor { path.append(try state(of: last.node.parent)) }
    return path.reversed()
  }

  func child(of parent: FlagState, at position: Int64) throws -> FlagState {
    let place = BlockKey(parent: parent.node.key, tier: 0, position: position)
    if let known = childKeys[place].flatMap({ states[$0] }) { return known }
    let child = adopt(try tallies.entry(parent: parent.node.key, position: position), under: parent)
    childKeys[place] = child.node.key
    return child
  }

  func branches(under parent: FlagState) throws -> [FlagState] {
    try tallies.branches(under: parent.node.key).map { adopt($0, under: parent) }
  }

  /// The children that hold a mark newer than `floor`, on them or under them.
  func children(
    of parent: FlagState, newerThan floor: MarkValue, limit: Int = -1
  ) throws -> [FlagState] {
    guard parent.tally.inside > floor else { return [] }
    return try tallies.children(of: parent.node.key, newerThan: floor, limit: limit)
      .map { adopt($0, under: parent) }
  }

  /// Where the blocks that hold a node start, from tier 1 up.
  func blockStarts(of node: NodeRecord, in parent: NodeRecord) throws -> [Int64] {
    try nodeCache.blockStarts(of: node, in: parent, blocks: connection.blocks)
  }

  func place(of node: NodeRecord, in parent: NodeRecord) throws -> NodeCache.Place {
    try nodeCache.place(of: node, in: parent, blocks: connection.blocks)
  }

  func entries(in range: SiblingRange) throws -> [Block] {
    try nodeCache.entries(in: range, blocks: connection.blocks)
  }

  /// The deltas in force in a range of a node's children.
  func deltas(in range: SiblingRange, under parent: FlagState, keeping: Bool) throws
    -> [TallyRepository.Delta]
  {
    if let known = deltas[range] { return known }
    let found = try tallies.deltas(in: range, newerThan: parent.passedDown)
    if keeping { deltas[range] = found }
    return found
  }

  private func entry(key: Int64) throws -> TallyRepository.Entry {
    var entry: TallyRepository.Entry?
    let node = try nodeCache.record(key: key) {
      let read = try tallies.entry(key: key)
      entry = read
      return read.node
    }
    return try entry
      ?? TallyRepository.Entry(node: node, tally: tallies.tally(for: node) ?? Tally())
  }

  private func adopt(_ entry: TallyRepository.Entry, under parent: FlagState) -> FlagState {
    if let known = states[entry.node.key] { return known }
    let state = parent.child(entry.node, tally: entry.tally)
    states[entry.node.key] = state
    return state
  }
}

import EspalierSQLite

/// Brings the tallies in line with new marks, however many, writing each affected tally once.
///
/// It gathers the marked nodes and their ancestors, passes `below` marks down through them, and
/// passes the changes in count back up.
struct Recount {
  private struct Item {
    let old: FlagState
    var new: FlagState
    /// The parent's index in `items`, or nil for the anchor.
    let parent: Int?

    /// Whether its children inherit another mark than before, which voids their deltas.
    var isRebased: Bool { old.passedDown != new.passedDown }
  }

  private struct BlockChange {
    var delta: Int = 0
    var newest: MarkValue = .absent
    let floor: MarkValue
  }

  /// How many marks of a bulk recount are in memory with their ancestors at one time.
  private static let batchSize: Int = 4_000

  private let reader: FlagReader
  /// The nodes to recount, each after its parent.
  private var items: [Item] = []
  private var indexes: [Int64: Int] = [:]
  private var blockChanges: [BlockKey: BlockChange] = [:]

  /// Recounts for some marks, and returns a reader of the new state. `reader` goes on giving the old one.
  static func applying(
    _ marks: some Sequence<(key: Int64, value: MarkPair)>, after reader: FlagReader
  ) throws -> FlagReader {
    FlagReader(following: reader, written: try run(marks, after: reader).items.map(\.new))
  }

  static func apply(_ marks: some Sequence<(key: Int64, value: MarkPair)>, after reader: FlagReader)
    throws
  {
    _ = try run(marks, after: reader)
  }

  /// Recounts the path to a node whose subtree has changed.
  static func revisit(_ key: Int64, after reader: FlagReader) throws {
    try apply(CollectionOfOne((key: key, value: MarkPair())), after: reader)
  }

  private static func run(
    _ marks: some Sequence<(key: Int64, value: MarkPair)>, after reader: FlagReader
  ) throws -> Recount {
    var recount = Recount(reader: reader)
    recount.items.reserveCapacity(reader.knownCount)
    recount.indexes.reserveCapacity(reader.knownCount)
    for (key, pair) in marks {
      let index = try recount.include(key)
      recount.items[index].new.tally.marks.merge(pair)
    }
    try recount.passMarksDown()
    try recount.passCountsUp()
    return recount
  }

  /// Takes a node that has left its parent out of the counts. Its own tally is removed.
  static func withdraw(_ child: FlagState, after reader: FlagReader) throws {
    var recount = Recount(reader: reader)
    let parent = try recount.include(child.node.parent)
    try recount.passMarksDown()
    try recount.pass(-child.liveDelta, from: child, to: parent)
    try recount.passCountsUp()
    try reader.tallies.remove(for: child.node)
  }

  /// Counts a withdrawn node in at its new place, where it may inherit another mark.
  static func insert(_ former: FlagState, as node: NodeRecord, after reader: FlagReader) throws {
    var state = former
    state.node = node
    state.tally.delta = 0
    try reader.tallies.save(state.tally, parent: node.parent, position: node.position)
    reader.assume(state)
    try revisit(node.key, after: reader)
  }

  /// Computes the tallies of all of a tree's users afresh.
  static func rebuild(tree: Int64, on connection: Connection) throws {
    for profile in try connection.profiles.all(tree: tree) {
      try rebuild(profile, on: connection)
    }
  }

  /// Computes a profile's tallies afresh from its marks.
  static func rebuild(_ profile: Profile, flags: [Flag] = Flag.allCases, on connection: Connection)
    throws
  {
    for set in flags.map(profile.set) {
      try TallyRepository(connection: connection, set: set).removeAll()
      let marks = try connection.marks.marks(in: set, tree: profile.tree)
      try apply(marks, to: set.flag, of: profile, on: connection)
    }
  }

  /// Applies marks to a user's tree and to each of their views of it, but for a space that has had them.
  static func apply(
    _ marks: some Collection<(key: Int64, value: MarkPair)>, to flag: Flag, of profile: Profile,
    except done: KeySpace? = nil, on connection: Connection
  ) throws {
    guard !marks.isEmpty else { return }
    for space in try [.tree] + connection.views.all(of: profile).map(\.space) where space != done {
      try apply(
        inBatches: connection.views.marks(marks, in: space), set: profile.set(flag), on: connection)
    }
  }

  /// Applies any number of marks of one key space in bounded memory.
  static func apply(
    inBatches marks: some Sequence<(key: Int64, value: MarkPair)>, set: MarkSet,
    on connection: Connection
  ) throws {
    // Keys mostly follow preorder, so a batch in key order shares its ancestors.
    let marks = marks.sorted { $0.key < $1.key }
    for start in stride(from: 0, to: marks.count, by: batchSize) {
      let batch = marks[start...].prefix(batchSize)
      let reader = FlagReader(connection: connection, set: set, capacity: 2 * batch.count)
      try reader.learn(batch.map(\.key))
      try apply(batch, after: reader)
    }
  }

  private mutating func include(_ key: Int64) throws -> Int {
    var missing: [FlagState] = []
    var next = key
    while next != 0, indexes[next] == nil {
      let state = try reader.state(of: next)
      missing.append(state)
      next = state.node.parent
    }
    var index = indexes[next]
    for state in missing.reversed() { index = append(state, parent: index) }
    return try NodeRepository.existing(index)
  }

  private mutating func append(_ state: FlagState, parent: Int?) -> Int {
    indexes[state.node.key] = items.count
    items.append(Item(old: state, new: state, parent: parent))
    return items.count - 1
  }

  private mutating func passMarksDown() throws {
    var index = 0
    while index < items.count {
      defer { index += 1 }
      if let parent = items[index].parent {
        items[index].new.inherited = items[parent].new.passedDown
      }
      let item = items[index]
      items[index].new.tally.nested = item.isRebased ? 0 : item.old.liveNested
      // A fresh mark retires all that is under it. One with an old stamp has survivors to recount.
      guard item.isRebased, item.old.tally.inside > item.new.passedDown else { continue }
      try reader.tallies.zeroBlocks(under: item.old.node.key)
      for child in try reader.children(of: item.old, newerThan: item.new.passedDown)
      where indexes[child.node.key] == nil { _ = append(child, parent: index) }
    }
  }

  private mutating func passCountsUp() throws {
    let flag = reader.tallies.set.flag
    var added: [(tally: Tally, parent: Int64, position: Int64)] = []
    for index in items.indices.reversed() {
      items[index].new.tally.delta = items[index].new.computedDelta(for: flag)
      let item = items[index]
      let tally = item.new.tally
      let node = item.new.node
      if tally != item.old.tally, item.old.tally == Tally() {
        added.append((tally, node.parent, node.position))
      } else if tally != item.old.tally {
        try reader.tallies.save(
          tally, parent: node.parent, position: node.position,
          keepsMarks: tally.marks == item.old.tally.marks)
      }
      guard let parent = item.parent else { continue }
      let counted = items[parent].isRebased ? 0 : item.old.liveDelta
      try pass(item.new.tally.delta - counted, from: item.new, to: parent)
    }
    try reader.tallies.saveNew(added.sorted { ($0.parent, $0.position) < ($1.parent, $1.position) })
    for (block, change) in blockChanges {
      try reader.tallies.add(change.delta, newest: change.newest, to: block, floor: change.floor)
    }
  }

  private mutating func pass(_ change: Int, from child: FlagState, to parent: Int) throws {
    let newest = child.tally.newest
    items[parent].new.tally.nested += change
    items[parent].new.tally.inside = max(items[parent].new.tally.inside, newest)
    // Only rows are sought by offset, so selection needs no sums by block.
    guard reader.tallies.set.flag == .open else { return }
    let starts = try reader.blockStarts(of: child.node, in: items[parent].new.node)
    for (tier, start) in starts.enumerated() {
      let key = BlockKey(parent: child.node.parent, tier: tier + 1, position: start)
      var block = blockChanges[key] ?? BlockChange(floor: child.inherited)
      block.delta += change
      block.newest = max(block.newest, newest)
      blockChanges[key] = block
    }
  }
}

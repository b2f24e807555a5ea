import EspalierSQLite

/// Keeps sibling lists in shape as they are edited: blocks near their size, and room between
/// positions. The counts must be right beforehand, and are the same afterwards.
struct SiblingLists {
  let connection: Connection
  let tree: Int64
  let blockSize: Int

  private var blocks: BlockRepository { connection.blocks }
  private var tallies: TreeTallies { TreeTallies(connection: connection, tree: tree) }

  /// Splits a block that has doubled, and shares out one that has shrunk to a quarter.
  func rebalance(_ key: Int64, around position: Int64) throws {
    let parent = try connection.nodes.record(key: key)
    guard parent.subtree.children / 2 <= capacity(ofTier: parent.tiers + 1) else {
      return try recut(parent)
    }
    var enclosing: SiblingRange?
    for tier in stride(from: parent.tiers, through: 1, by: -1) {
      let (block, content) = try blocks.block(holding: position, parent: key, tier: tier)
      if block.children / 2 > capacity(ofTier: tier) {
        return try recut(content, throughTier: tier)
      }
      if block.children <= capacity(ofTier: tier) / 4 {
        return try enclosing.map { try recut($0, throughTier: tier) } ?? recut(parent)
      }
      enclosing = content
    }
  }

  /// Spreads out the smallest block around a position that is sparse enough. A larger block must
  /// be sparser, which keeps the amortised cost of crowding one spot logarithmic.
  func makeRoom(in key: Int64, after position: Int64) throws {
    let parent = try connection.nodes.record(key: key)
    for tier in stride(from: 1, through: parent.tiers, by: 1) {
      let (block, content) = try blocks.block(holding: position, parent: key, tier: tier)
      let isBounded = content.start != Block.start && content.end != .max
      let gap =
        isBounded ? (content.end &- content.start) / Int64(max(block.children, 1)) : Block.gap
      guard gap >= 1 << min(4 * tier, 16) else { continue }
      try spread(content.inTier(0), gap: gap)
      return try recut(content, throughTier: tier - 1)
    }
    try spread(SiblingRange(parent: key, tier: 0), gap: Block.gap)
    try recut(parent)
  }

  /// Gives some siblings each other's positions, so that they stand in this order.
  func reorder(_ siblings: [NodeRecord]) throws {
    guard let parent = siblings.first?.parent else { return }
    var moves: [Int64: Int64] = [:]
    for (node, position) in zip(siblings, siblings.map(\.position).sorted())
    where node.position != position {
      try NodeWriter(connection: connection).savePlace(
        parent: parent, position: position, key: node.key)
      moves[node.position] = position
    }
    try moveTallies(in: SiblingRange(parent: parent, tier: 0)) { moves[$0] ?? $0 }
    try recut(connection.nodes.record(key: parent))
  }

  /// How many children a block is cut to hold.
  private func capacity(ofTier tier: Int) -> Int {
    (0..<tier).reduce(1) { capacity, _ in min(capacity * blockSize, 1 << 40) }
  }

  private func spread(_ range: SiblingRange, gap: Int64) throws {
    let old = try blocks.entries(in: range).map(\.position)
    let first =
      range.start != Block.start
      ? range.start : range.end == .max ? 0 : range.end &- gap &* Int64(old.count)
    let new = old.indices.map { first &+ gap &* Int64($0) }
    try NodeWriter(connection: connection).reposition(in: range, to: new)
    try moveTallies(in: range) { new[Self.index(holding: $0, in: old)] }
  }

  private func moveTallies(in range: SiblingRange, to newPosition: (Int64) -> Int64) throws {
    let moved = try tallies.all(in: range)
    try tallies.remove(in: range)
    for (set, entries) in moved {
      for (position, tally) in entries {
        try TallyRepository(connection: connection, set: set)
          .save(tally, parent: range.parent, position: newPosition(position))
      }
    }
  }

  /// Cuts a whole list afresh, into as many tiers as it needs.
  private func recut(_ parent: NodeRecord) throws {
    let tiers = BlockRepository.tiers(forChildren: parent.subtree.children, blockSize: blockSize)
    let list = SiblingRange(parent: parent.key, tier: 0)
    for tier in stride(from: parent.tiers, to: tiers, by: -1) { try clear(list.inTier(tier)) }
    try NodeWriter(connection: connection).saveCounts(parent.subtree, tiers: tiers, key: parent.key)
    try recut(list, throughTier: tiers)
  }

  /// Cuts a stretch afresh, with every user's sums for its blocks.
  private func recut(_ range: SiblingRange, throughTier top: Int) throws {
    guard top > 0 else { return }
    for tier in 1...top { try clear(range.inTier(tier)) }
    let starts = try blocks.build(
      parent: range.parent, children: blocks.entries(in: range.inTier(0)), from: range.start,
      tiers: top, blockSize: blockSize
    ).map { $0.map(\.position) }
    for (set, entries) in try tallies.all(in: range.inTier(0)) where set.flag == .open {
      let reader = FlagReader(connection: connection, set: set)
      let floor = try reader.state(of: range.parent).passedDown
      for (position, tally) in entries {
        for (tier, starts) in starts.enumerated() where !starts.isEmpty {
          let block = BlockKey(
            parent: range.parent, tier: tier + 1,
            position: starts[Self.index(holding: position, in: starts)])
          try reader.tallies.add(
            tally.newest > floor ? tally.delta : 0, newest: tally.newest, to: block, floor: floor)
        }
      }
    }
  }

  private func clear(_ range: SiblingRange) throws {
    try blocks.remove(in: range)
    try tallies.remove(in: range)
  }

  /// The last of some ascending starts that is not past the position.
  private static func index(holding position: Int64, in starts: [Int64]) -> Int {
    max(starts.partitionIndex { $0 > position } - 1, 0)
  }
}

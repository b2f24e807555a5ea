/// Remembers nodes, and where they stand among their siblings, for as long as the tree is unchanged.
/// Actions keep passing through the same upper levels, and this is much of their work.
final class NodeCache {
  struct Place {
    /// The stretches of its sibling list that lie before the node, none of them empty.
    var before: [SiblingRange] = []
    /// The siblings in those stretches, and the nodes in their subtrees.
    var children: Int = 0
    var size: Int = 0
  }

  private static let capacity: Int = 8_192

  private var records: [Int64: NodeRecord] = [:]
  private var blockStarts: [Int64: [Int64]] = [:]
  private var places: [Int64: Place] = [:]
  private var entries: [SiblingRange: [Block]] = [:]

  func record(key: Int64, orRead read: () throws -> NodeRecord) rethrows -> NodeRecord {
    try Self.cached(key, in: &records, read: read)
  }

  /// Where the blocks that hold a node start, from tier 1 up.
  func blockStarts(of node: NodeRecord, in parent: NodeRecord, blocks: BlockRepository) throws
    -> [Int64]
  {
    guard parent.tiers > 0 else { return [] }
    return try Self.cached(node.key, in: &blockStarts) {
      try blocks.starts(holding: node.position, in: parent)
    }
  }

  func place(of node: NodeRecord, in parent: NodeRecord, blocks: BlockRepository) throws -> Place {
    guard parent.subtree.children > 1 else { return Place() }
    return try Self.cached(node.key, in: &places) {
      let bounds =
        try [node.position] + blockStarts(of: node, in: parent, blocks: blocks) + [Block.start]
      var place = Place()
      for tier in 0...parent.tiers where bounds[tier + 1] < bounds[tier] {
        let range = SiblingRange(
          parent: parent.key, tier: tier, start: bounds[tier + 1], end: bounds[tier])
        let sum = try blocks.sum(range)
        if sum.children > 0 { place.before.append(range) }
        place.children += sum.children
        place.size += sum.size
      }
      return place
    }
  }

  /// A range's entries, without their heights.
  func entries(in range: SiblingRange, blocks: BlockRepository) throws -> [Block] {
    try Self.cached(range, in: &entries, capacity: 1_024) {
      var found: [Block] = []
      try blocks.scan(range) {
        found.append($0)
        return true
      }
      return found
    }
  }

  private static func cached<Key, Value>(
    _ key: Key, in cache: inout [Key: Value], capacity: Int = capacity, read: () throws -> Value
  ) rethrows -> Value {
    if let known = cache[key] { return known }
    if cache.count >= capacity { cache.removeAll(keepingCapacity: true) }
    let value = try read()
    cache[key] = value
    return value
  }
}

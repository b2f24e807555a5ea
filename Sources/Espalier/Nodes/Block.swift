import EspalierSQLite

/// Sums over consecutive siblings. At tier 0 that is a single node.
struct Block: Equatable {
  /// The start of each tier's first block, so that any position falls in some block.
  static let start: Int64 = .min
  static let tierLimit: Int = 40
  /// The room left between siblings, so that an insert shifts none of them.
  static let gap: Int64 = 1 << 16

  var position: Int64
  var children: Int = 0
  var size: Int = 0
  var height: Int = 0

  mutating func add(_ other: Block) {
    children &+= other.children
    size &+= other.size
    height = max(height, other.height)
  }
}

extension Block {
  init(position: Int64, node: Subtree) {
    self.init(position: position, children: 1, size: node.size, height: node.height)
  }

  init(_ row: Statement) throws {
    self.init(
      position: row.int64(0), children: try row.count(1), size: try row.count(2),
      height: try row.count(3))
  }
}

/// A stretch of one tier of one sibling list, from `start` up to but not including `end`.
struct SiblingRange: Hashable {
  let parent: Int64
  let tier: Int
  var start: Int64 = Block.start
  var end: Int64 = .max

  func inTier(_ tier: Int) -> SiblingRange {
    SiblingRange(parent: parent, tier: tier, start: start, end: end)
  }
}

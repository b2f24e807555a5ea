import EspalierSQLite

/// Sums over a run of siblings. At tier 0 the run is a single node.
struct Block: Equatable {
  /// Where the first block of each tier starts, so that any position falls in some block.
  static let start: Int64 = .min
  static let tierLimit: Int = 40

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
}

/// A stretch of one tier of one sibling list, from `start` up to but not including `end`.
struct SiblingRange {
  let parent: Int64
  let tier: Int
  var start: Int64 = Block.start
  var end: Int64 = .max
}

/// Keeps long sibling lists cut into blocks, so that no count has to walk one.
struct BlockRepository {
  let connection: Connection

  static func tiers(forChildren count: Int, blockSize: Int) -> Int {
    var tiers: Int = 0
    var entries: Int = count
    while entries > blockSize {
      entries = (entries + blockSize - 1) / blockSize
      tiers += 1
    }
    return tiers
  }

  /// Writes the blocks over a whole sibling list that has none.
  func build(parent: Int64, children: some Sequence<Block>, tiers: Int, blockSize: Int) throws {
    var blocks: [Block] = Self.group(children, by: blockSize)
    for tier in stride(from: 1, through: tiers, by: 1) {
      for block in blocks { try save(block, parent: parent, tier: tier) }
      blocks = Self.group(blocks, by: blockSize)
    }
  }

  func save(_ block: Block, parent: Int64, tier: Int) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO block VALUES (?, ?, ?, ?, ?, ?)",
      parent, tier, block.position, block.children, block.size, block.height)
  }

  /// Where the block that holds a child starts in each tier, from tier 1 up.
  func starts(holding position: Int64, in parent: NodeRecord) throws -> [Int64] {
    try (0..<parent.tiers).map { tier in
      let start: Int64? = try connection.first(
        """
        SELECT position FROM block WHERE parent = ? AND tier = ? AND position <= ?
        ORDER BY position DESC LIMIT 1
        """, parent.key, tier + 1, position
      ) { $0.int64(0) }
      guard let start: Int64 = start else { throw EspalierError.damaged("a block is missing") }
      return start
    }
  }

  /// The children in a range, and the nodes in their subtrees.
  func sum(_ range: SiblingRange) throws -> (children: Int, size: Int) {
    let sql: SQL =
      range.tier == 0
      ? """
      SELECT count(*), sum(size) FROM node
      WHERE parent = ?1 AND position >= ?3 AND position < ?4
      """
      : """
      SELECT sum(children), sum(size) FROM block
      WHERE parent = ?1 AND tier = ?2 AND position >= ?3 AND position < ?4
      """
    return try connection.first(sql, range.parent, range.tier, range.start, range.end) {
      (try $0.count(0), try $0.count(1))
    } ?? (0, 0)
  }

  /// Visits a range's entries in order, without their heights, while `body` returns true.
  func scan(_ range: SiblingRange, while body: (Block) throws -> Bool) throws {
    let sql: SQL =
      range.tier == 0
      ? """
      SELECT position, 1, size FROM node
      WHERE parent = ?1 AND position >= ?3 AND position < ?4 ORDER BY position
      """
      : """
      SELECT position, children, size FROM block
      WHERE parent = ?1 AND tier = ?2 AND position >= ?3 AND position < ?4 ORDER BY position
      """
    try connection.scan(sql, range.parent, range.tier, range.start, range.end) {
      try body(Block(position: $0.int64(0), children: $0.count(1), size: $0.count(2)))
    }
  }

  /// All the blocks over a sibling list, tier by tier.
  func tiers(under parent: Int64) throws -> [[Block]] {
    var tiers: [[Block]] = []
    try connection.each(
      """
      SELECT tier, position, children, size, height FROM block WHERE parent = ?
      ORDER BY tier, position
      """, parent
    ) { row in
      if tiers.isEmpty || row.int(0) != tiers.count { tiers.append([]) }
      tiers[tiers.count - 1].append(
        Block(position: row.int64(1), children: row.int(2), size: row.int(3), height: row.int(4)))
    }
    return tiers
  }

  func count(tree: Int64) throws -> Int {
    Int(
      try connection.integer(
        "SELECT count(*) FROM block CROSS JOIN node ON node.key = block.parent WHERE node.tree = ?",
        tree))
  }

  func removeAll() throws {
    try connection.execute("DELETE FROM block")
  }

  private static func group(_ entries: some Sequence<Block>, by blockSize: Int) -> [Block] {
    var blocks: [Block] = []
    for (index, entry) in entries.enumerated() {
      if index % blockSize == 0 {
        blocks.append(Block(position: index == 0 ? Block.start : entry.position))
      }
      blocks[blocks.count - 1].add(entry)
    }
    return blocks
  }
}

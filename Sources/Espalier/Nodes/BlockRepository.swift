import EspalierSQLite

/// Keeps long sibling lists cut into blocks, so that no count has to walk one.
struct BlockRepository {
  private static let blocksInRange: SQL =
    "FROM block WHERE parent = ?1 AND tier = ?2 AND position >= ?3 AND position < ?4"
  private static let sumOfNodes: ForEachTable<SQL> = ForEachTable {
    "SELECT count(*), sum(size) \(nodesInRange(of: $0))"
  }
  private static let sumOfBlocks: SQL = "SELECT sum(children), sum(size) \(blocksInRange)"
  private static let nodeSizes: ForEachTable<SQL> = ForEachTable {
    "SELECT position, 1, size \(nodesInRange(of: $0)) ORDER BY position"
  }
  private static let blockSizes: SQL =
    "SELECT position, children, size \(blocksInRange) ORDER BY position"

  let connection: Connection

  static func tiers(forChildren count: Int, blockSize: Int) -> Int {
    var tiers = 0
    var entries = count
    while entries > blockSize {
      entries = (entries + blockSize - 1) / blockSize
      tiers += 1
    }
    return tiers
  }

  /// Writes the blocks over a stretch of siblings that has none, and returns them tier by tier.
  @discardableResult
  func build(
    parent: Int64, children: [Block], from start: Int64 = Block.start, tiers: Int, blockSize: Int
  ) throws -> [[Block]] {
    var built: [[Block]] = []
    for tier in stride(from: 1, through: tiers, by: 1) {
      built.append(Self.group(built.last ?? children, from: start, by: blockSize))
      for block in built[tier - 1] { try save(block, parent: parent, tier: tier) }
    }
    return built
  }

  /// The block that holds a position, and the stretch of the tier below that it sums.
  func block(holding position: Int64, parent: Int64, tier: Int) throws -> (
    block: Block, content: SiblingRange
  ) {
    let found = try connection.first(
      """
      SELECT position, children, size, height, (SELECT ifnull(min(position), ?4) FROM block
        WHERE parent = ?1 AND tier = ?2 AND position > ?3)
      FROM block WHERE parent = ?1 AND tier = ?2 AND position <= ?3 ORDER BY position DESC LIMIT 1
      """, parent, tier, position, Int64.max
    ) {
      (
        try Block($0),
        SiblingRange(parent: parent, tier: tier - 1, start: $0.int64(0), end: $0.int64(4))
      )
    }
    guard let found else { throw EspalierError.damaged("a block is missing") }
    return found
  }

  /// A range's entries in order.
  func entries(in range: SiblingRange) throws -> [Block] {
    try connection.all(
      range.tier == 0
        ? "SELECT position, 1, size, height \(Self.nodesInRange(of: .holding(range.parent))) ORDER BY position"
        : "SELECT position, children, size, height \(Self.blocksInRange) ORDER BY position",
      range.parent, range.tier, range.start, range.end, decode: Block.init)
  }

  func remove(in range: SiblingRange) throws {
    try connection.execute(
      "DELETE \(Self.blocksInRange)", range.parent, range.tier, range.start, range.end)
  }

  func save(_ block: Block, parent: Int64, tier: Int) throws {
    try connection.execute(
      "INSERT OR REPLACE INTO block (parent, tier, position, children, size, height) VALUES (?, ?, ?, ?, ?, ?)",
      parent, tier, block.position, block.children, block.size, block.height)
  }

  /// Where the block that holds a child starts in each tier, from tier 1 up.
  func starts(holding position: Int64, in parent: NodeRecord) throws -> [Int64] {
    try (0..<parent.tiers).map { tier in
      let start = try connection.first(
        """
        SELECT position FROM block WHERE parent = ? AND tier = ? AND position <= ?
        ORDER BY position DESC LIMIT 1
        """, parent.key, tier + 1, position
      ) { $0.int64(0) }
      guard let start else { throw EspalierError.damaged("a block is missing") }
      return start
    }
  }

  /// The children in a range, and the nodes in their subtrees.
  func sum(_ range: SiblingRange) throws -> (children: Int, size: Int) {
    let sql = range.tier == 0 ? Self.sumOfNodes[range.parent] : Self.sumOfBlocks
    return try connection.first(sql, range.parent, range.tier, range.start, range.end) {
      (try $0.count(0), try $0.count(1))
    } ?? (0, 0)
  }

  /// Visits a range's entries in order, without their heights, while `body` returns true.
  func scan(_ range: SiblingRange, while body: (Block) throws -> Bool) throws {
    let sql = range.tier == 0 ? Self.nodeSizes[range.parent] : Self.blockSizes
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

  func removeAll(under parent: Int64) throws {
    try connection.execute("DELETE FROM block WHERE parent = ?", parent)
  }

  private static func nodesInRange(of table: NodeTable) -> SQL {
    "FROM \(table.places) WHERE parent = ?1 AND position >= ?3 AND position < ?4"
  }

  /// Sums entries into blocks of even length, so that none starts out nearly empty.
  private static func group(_ entries: [Block], from start: Int64, by blockSize: Int) -> [Block] {
    let count = (entries.count + blockSize - 1) / blockSize
    return (0..<count).map { index in
      let members = entries[(index * entries.count / count)..<((index + 1) * entries.count / count)]
      return members.reduce(
        into: Block(position: index == 0 ? start : members[members.startIndex].position)
      ) { $0.add($1) }
    }
  }

  /// The position of a node's child at an index, which must be less than their number.
  func position(ofChild index: Int, in parent: NodeRecord) throws -> Int64 {
    var range = SiblingRange(parent: parent.key, tier: parent.tiers)
    var remaining = index
    for tier in (0...parent.tiers).reversed() {
      try scan(range.inTier(tier)) { block in
        range.start = block.position
        guard remaining >= block.children else { return false }
        remaining -= block.children
        return true
      }
    }
    return range.start
  }
}

extension RepositoryProvider {
  var blocks: BlockRepository { BlockRepository(connection: connection) }
}

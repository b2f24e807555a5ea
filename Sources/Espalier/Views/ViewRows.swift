import EspalierSQLite

/// Reads and writes what only the rows of a view have. Their places and counts are kept by a `NodeEditor`.
struct ViewRows {
  struct Row {
    let record: NodeRecord
    let sums: ViewSums
  }

  /// What a row is ordered by among its siblings: the view's sort, and then the stored order.
  struct Rank: Comparable {
    var spelling: [UInt8] = []
    let position: Int64

    static func < (left: Rank, right: Rank) -> Bool {
      left.spelling == right.spelling
        ? left.position < right.position : left.spelling.lexicographicallyPrecedes(right.spelling)
    }
  }

  private typealias Placed = (member: ViewWalk.Member, parent: Int64, position: Int64)

  private static let insert: BatchStatement = BatchStatement(
    row: "(\(SQL(repeating: "?", count: 11)))"
  ) {
    """
    INSERT OR FAIL INTO view_node (parent, position, key, children, size, leaves, lazies, height, tiers, lazy, sums)
    VALUES \($0)
    """
  }
  private static let byKey: SQL =
    "SELECT \(NodeRecord.columns), sums FROM \(NodeTable.view.places) WHERE key = ?"
  private static let rankByKey: SQL =
    "SELECT stored_position, name, data, sums FROM \(NodeTable.view.rows) WHERE key = ?"

  let queries: QueryRepository
  let space: KeySpace
  let rules: ViewRules
  let blockSize: Int

  private var connection: Connection { queries.connection }

  /// The row that stands for a node, if the view has one.
  func row(for key: Int64) throws -> Row? {
    try connection.first(Self.byKey, space.key(for: key)) {
      Row(
        record: try NodeRecord($0),
        sums: try ViewSums(unpacking: $0.blob(NodeRecord.columnCount), count: rules.sumCount))
    }
  }

  /// The rank of a node that has a row.
  func rank(of key: Int64) throws -> Rank {
    try NodeRepository.existing(
      connection.first(Self.rankByKey, space.key(for: key)) { row in
        var rank = Rank(position: row.int64(0))
        rules.spellText(name: row.bytes(1), data: row.bytes(2), into: &rank.spelling)
        guard rules.sortsBySum else { return rank }
        try rules.spellSum(
          ViewSums(unpacking: row.blob(3), count: rules.sumCount), into: &rank.spelling)
        return rank
      })
  }

  /// Visits the rows under a node's in order, with their packed sums.
  func forEachChild(of key: Int64, _ body: (NodeRecord, Bytes) throws -> Void) throws {
    try connection.each(
      "SELECT \(NodeRecord.columns), sums FROM \(NodeTable.view.places) WHERE parent = ? ORDER BY position",
      space.key(for: key)
    ) { try body(NodeRecord($0), $0.blob(NodeRecord.columnCount)) }
  }

  /// How many rows and blocks the view has.
  func counts() throws -> (rows: Int64, blocks: Int64) {
    let keys = space.keys
    return (
      try connection.integer(
        "SELECT count(*) FROM view_node WHERE key >= ? AND key < ?", keys.lowerBound,
        keys.upperBound),
      try connection.integer(
        "SELECT count(*) FROM block WHERE parent >= ? AND parent < ?", keys.lowerBound,
        keys.upperBound)
    )
  }

  func save(_ sums: ViewSums, for key: Int64) throws {
    try connection.execute(
      "UPDATE view_node SET sums = ? WHERE key = ?", sums.packed, space.key(for: key))
  }

  /// Adds one row, which is in no list and no counts yet. The anchor's is in place at once.
  func add(_ member: ViewWalk.Member) throws {
    let isAnchor = member.key == queries.tree.anchor
    try insert([(member, isAnchor ? 0 : NodeEditor.nowhere, isAnchor ? space.view : 0)])
  }

  /// Writes the rows of a subtree that has none, and returns its top, unless the view leaves that out.
  ///
  /// - Parameter didAdd: Is given the key in the tree of each node that has got a row.
  func build(
    from top: Int64, progress: (Int) throws -> Void = { _ in }, didAdd: (Int64) -> Void = { _ in }
  ) throws -> ViewWalk.Member? {
    var pending: [Placed] = []
    var walk = ViewWalk(rules: rules, queries: queries)
    let member = try walk.run(from: top, progress: progress) { parent, count, child in
      let parent = space.key(for: parent)
      var blocks: [Block] = []
      for index in 0..<count {
        let member = child(index)
        let position = Int64(index) * Block.gap
        didAdd(member.key)
        pending.append((member, parent, position))
        if count > blockSize { blocks.append(Block(position: position, node: member.subtree)) }
        guard pending.count == BatchStatement.size else { continue }
        try insert(pending)
        pending.removeAll(keepingCapacity: true)
      }
      try connection.blocks.build(
        parent: parent, children: blocks, tiers: tiers(forChildren: count), blockSize: blockSize)
    }
    try insert(pending)
    guard let member else { return nil }
    didAdd(top)
    try add(member)
    return member
  }

  private func tiers(forChildren count: Int) -> Int {
    BlockRepository.tiers(forChildren: count, blockSize: blockSize)
  }

  private func insert(_ rows: [Placed]) throws {
    try Self.insert.run(over: rows.indices, on: connection) { index, row in
      let (member, parent, position) = rows[index]
      let subtree = member.subtree
      row.append(parent)
      row.append(position)
      row.append(space.key(for: member.key))
      row.append(Int64(subtree.children))
      row.append(Int64(subtree.size))
      row.append(Int64(subtree.leaves))
      row.append(Int64(subtree.lazies))
      row.append(Int64(subtree.height))
      row.append(Int64(tiers(forChildren: subtree.children)))
      row.append(Int64(member.isLazy ? 1 : 0))
      row.append(member.sums)
    }
  }
}

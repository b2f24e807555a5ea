import EspalierSQLite

/// Recomputes a tree's cached shape, its subtree counts and blocks, from the adjacency alone.
struct ShapeAudit {
  /// A node whose subtree has been walked.
  private struct Finished {
    let key: Int64
    let position: Int64
    let stored: Subtree
    let tiers: Int
    var actual: Subtree
    var children: [Block] = []
  }

  let connection: Connection
  let tree: TreeRecord
  let name: String

  /// Lists the tree's wrong counts and blocks, and returns how many rows it reached, with the anchor.
  func check(into faults: FaultList) throws -> Int {
    var reached = 0
    var blockCount = 0
    try walk { node in
      reached += 1
      if node.stored != node.actual {
        try faults.add("\(place(node.key)) has the wrong counts for its subtree")
      }
      if zip(node.children, node.children.dropFirst()).contains(where: {
        $0.position == $1.position
      }) {
        try faults.add("\(place(node.key)) has two children in one position", repairable: false)
      }
      guard node.tiers != 0 else { return }
      let tiers = try connection.blocks.tiers(under: node.key)
      blockCount += tiers.joined().count
      if tiers.count != node.tiers || !zip(tiers, [node.children] + tiers).allSatisfy(Self.sumsUp) {
        try faults.add("\(place(node.key)) has the wrong blocks over its children")
      }
    }
    if try connection.blocks.count(tree: tree.key) != blockCount {
      faults.add("the tree \(quoted(name)) has blocks that belong to no sibling list")
    }
    return reached
  }

  /// Rebuilds the tree's counts and blocks. Its old blocks must have been removed.
  func repair(blockSize: Int) throws {
    // Counts are saved after the walk, since they are in the index that it reads.
    var wrong: [(key: Int64, subtree: Subtree, tiers: Int)] = []
    try walk { node in
      let tiers = BlockRepository.tiers(forChildren: node.actual.children, blockSize: blockSize)
      if node.stored != node.actual || node.tiers != tiers {
        wrong.append((node.key, node.actual, tiers))
      }
      guard tiers > 0 else { return }
      try connection.blocks.build(
        parent: node.key, children: node.children, tiers: tiers, blockSize: blockSize)
    }
    for node in wrong {
      try NodeWriter(connection: connection).saveCounts(
        node.subtree, tiers: node.tiers, key: node.key)
    }
  }

  /// Passes each node to `body`, after all that is under it.
  private func walk(_ body: (Finished) throws -> Void) throws {
    var path: [Finished] = []
    func finish(downTo level: Int) throws {
      while path.count > level, let node = path.popLast() {
        try body(node)
        guard !path.isEmpty else { continue }
        path[path.count - 1].actual.add(child: node.actual)
        path[path.count - 1].children.append(Block(position: node.position, node: node.actual))
      }
    }
    try connection.each(
      """
      WITH RECURSIVE walk (level, position, key, lazy, tiers, children, size, leaves, lazies, height)
      AS (
        SELECT 0, position, key, lazy, tiers, children, size, leaves, lazies, height
        FROM node WHERE key = ?1 AND parent IS NULL
        UNION ALL
        SELECT level + 1, node.position, node.key, node.lazy, node.tiers, node.children, node.size,
          node.leaves, node.lazies, node.height
        FROM walk CROSS JOIN node ON node.parent = walk.key
        WHERE node.tree = ?2 AND level < ?3
        ORDER BY 1 DESC, 2 LIMIT -1
      )
      SELECT * FROM walk
      """, tree.anchor, tree.key, Limits.depth
    ) { row in
      try finish(downTo: row.int(0))
      let stored = Subtree(
        children: row.int(5), size: row.int(6), leaves: row.int(7), lazies: row.int(8),
        height: row.int(9))
      path.append(
        Finished(
          key: row.int64(2), position: row.int64(1), stored: stored, tiers: row.int(4),
          actual: Subtree(isLazy: row.bool(3))))
    }
    try finish(downTo: 0)
  }

  /// Whether each block holds the sums of the entries from its position to the next block's.
  private static func sumsUp(blocks: [Block], entries: [Block]) -> Bool {
    guard blocks.first?.position == Block.start else { return false }
    var sums = blocks.map { Block(position: $0.position) }
    var index = 0
    for entry in entries {
      while index + 1 < sums.count, sums[index + 1].position <= entry.position { index += 1 }
      // A block above tier 1 must start where one of the blocks that it sums does.
      let isBlock = entries.first?.position == Block.start
      if isBlock, sums[index].children == 0, sums[index].position != entry.position { return false }
      sums[index].add(entry)
    }
    return sums == blocks
  }

  private func place(_ key: Int64) throws -> String {
    try FaultList.place(key, tree: name, on: connection)
  }
}

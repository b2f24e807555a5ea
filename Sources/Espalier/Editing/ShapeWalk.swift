import EspalierSQLite

/// Works out a tree's subtree counts and blocks from the adjacency alone.
struct ShapeWalk {
  /// A node whose subtree has been walked.
  struct Finished {
    let key: Int64
    let position: Int64
    let stored: Subtree
    let tiers: Int
    var actual: Subtree
    var children: [Block] = []
  }

  let connection: Connection
  let tree: TreeRecord

  /// Rebuilds the tree's counts and blocks.
  func repair(blockSize: Int) throws {
    try connection.execute(
      "DELETE FROM block WHERE (SELECT tree FROM node WHERE key = block.parent) = ?", tree.key)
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
  func walk(_ body: (Finished) throws -> Void) throws {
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
}

import EspalierSQLite

/// Compares a tree's cached shape, its subtree counts and blocks, with what the adjacency alone gives.
struct ShapeAudit {
  let connection: Connection
  let tree: TreeRecord
  let name: String

  /// Lists the tree's wrong counts and blocks, and returns how many rows it reached, with the anchor.
  func check(into faults: FaultList) throws -> Int {
    var reached = 0
    var blockCount = 0
    try ShapeWalk(connection: connection, tree: tree).walk { node in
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
      if tiers.count != node.tiers || !Self.sumUp(tiers, over: node.children) {
        try faults.add("\(place(node.key)) has the wrong blocks over its children")
      }
    }
    if try connection.blocks.count(tree: tree.key) != blockCount {
      faults.add("the tree \(quoted(name)) has blocks that belong to no sibling list")
    }
    return reached
  }

  /// Whether each tier of blocks sums the one below it, and the first some children.
  static func sumUp(_ tiers: [[Block]], over children: [Block]) -> Bool {
    zip(tiers, [children] + tiers).allSatisfy(sumsUp)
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

import EspalierSQLite

/// What some children contribute to their parent's counts. The default is no children.
struct ChildCounts {
  var children: Int = 0
  var size: Int = 0
  var leaves: Int = 0
  var lazies: Int = 0
  /// The height of the tallest, or -1.
  var height: Int = -1
}

extension ChildCounts {
  init(child: Subtree) {
    self.init(
      children: 1, size: child.size, leaves: child.leaves, lazies: child.lazies,
      height: child.height)
  }

  /// The counts of all the children of a node that is not lazy, and has some.
  init(childrenOf parent: Subtree) {
    self.init(
      children: parent.children, size: parent.size - 1, leaves: parent.leaves,
      lazies: parent.lazies, height: parent.height - 1)
  }
}

/// Passes a change among a node's children up through the blocks and the ancestors.
struct CountAdjuster {
  let connection: Connection

  /// Changes the counts above some children. Those that have left must be gone from the list already.
  ///
  /// Without `passingUp` only the parent changes. That does for a child that goes to another place in the same list.
  ///
  /// - Returns: The path from the anchor to `parent`, with its new counts.
  func adjust(
    under parent: Int64, at position: Int64, from old: ChildCounts, to new: ChildCounts,
    makingLazy isLazy: Bool? = nil, passingUp: Bool = true
  ) throws -> [NodeRecord] {
    var path = try connection.nodes.path(to: parent)
    var position = position
    var old = old
    var new = new
    for index in path.indices.reversed().prefix(passingUp ? .max : 1) {
      let before = path[index]
      var node = before
      if node.key == parent, let isLazy, node.isLazy != isLazy {
        node.isLazy = isLazy
        node.subtree.lazies += isLazy ? 1 : -1
      }
      try adjustBlocks(of: node, at: position, from: old, to: new)
      node.subtree.children += new.children - old.children
      node.subtree.size += new.size - old.size
      node.subtree.lazies += new.lazies - old.lazies
      node.subtree.leaves +=
        new.leaves - old.leaves + (node.isBranch ? 0 : 1) - (before.isBranch ? 0 : 1)
      node.subtree.height =
        try 1
        + tallest(
          was: node.subtree.height - 1, in: SiblingRange(parent: node.key, tier: node.tiers),
          from: old, to: new)
      if node.subtree.children == 0 { node.subtree.height = 0 }
      try NodeWriter(connection: connection).saveCounts(
        node.subtree, tiers: node.tiers, key: node.key)
      path[index] = node
      position = node.position
      old = ChildCounts(child: before.subtree)
      new = ChildCounts(child: node.subtree)
    }
    return path
  }

  /// Changes only a node's number of children, and returns the node.
  func addChildren(_ count: Int, under parent: Int64, at position: Int64) throws -> NodeRecord {
    var node = try connection.nodes.record(key: parent)
    try adjustBlocks(of: node, at: position, from: ChildCounts(), to: ChildCounts(children: count))
    node.subtree.children += count
    node.subtree.size = node.subtree.children + 1
    try NodeWriter(connection: connection).saveCounts(node.subtree, tiers: node.tiers, key: parent)
    return node
  }

  private func adjustBlocks(
    of parent: NodeRecord, at position: Int64, from old: ChildCounts, to new: ChildCounts
  ) throws {
    for tier in stride(from: 1, through: parent.tiers, by: 1) {
      let found = try connection.blocks.block(holding: position, parent: parent.key, tier: tier)
      var block = found.block
      block.children += new.children - old.children
      block.size += new.size - old.size
      block.height = try tallest(was: block.height, in: found.content, from: old, to: new)
      try connection.blocks.save(block, parent: parent.key, tier: tier)
    }
  }

  /// The height of a range's tallest entry after a change. The range is read only if that may have shrunk.
  private func tallest(
    was height: Int, in range: SiblingRange, from old: ChildCounts, to new: ChildCounts
  )
    throws -> Int
  {
    guard new.height < old.height, old.height >= height, height > 0 else {
      return max(height, new.height)
    }
    return try connection.blocks.entries(in: range).lazy.map(\.height).max() ?? 0
  }
}

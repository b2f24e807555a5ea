extension SourceComparison {
  /// Compares what is under one node, and reads no more of the tree. A listed node may be anywhere
  /// in it, and one that is listed as lazy keeps what it has. The children at positions before `start`
  /// play no part.
  init(
    source: TreeSource, under parent: Int64, from start: Int64, tree: TreeRecord,
    nodes: NodeRepository
  ) throws {
    let path = try nodes.path(to: parent)
    self.source = source
    depth = path.count - 1 + source.depth
    try Limits.checkDepth(depth)
    try LargeMemory.require(100 * source.records.count)
    matches = [Match](repeating: Match(), count: source.shape.slots.count)
    differences = [Differences](repeating: [], count: matches.count)
    matches[0].key = parent
    let above = Set(path.map(\.key))
    var listedInFull = [parent]
    for rank in matches.indices.dropFirst() {
      let listed = source.text(rank: rank)
      guard let stored = try nodes.stored(listed.id, tree: tree.key) else { continue }
      let node = stored.record
      guard !above.contains(node.key) else { throw source.listedUnderItself(rank: rank) }
      matches[rank] = Match(key: node.key, parent: node.parent, position: node.position)
      if !listed.saysTheSame(as: stored.text) { differences[rank].insert(.text) }
      if changesLaziness(of: stored, rank: rank) { differences[rank].insert(.laziness) }
      if !source.isLazy(rank: rank), node.subtree.children > 0 { listedInFull.append(node.key) }
    }
    let listed = Set(matches.map(\.key))
    while let key = listedInFull.popLast() {
      for child in try nodes.children(of: key, from: key == parent ? start : Block.start)
      where !listed.contains(child.key) {
        removed.append((child.key, key))
        if child.subtree.children > 0 { listedInFull.append(child.key) }
      }
    }
    findMoves()
  }

  private func changesLaziness(of stored: StoredNode, rank: Int) -> Bool {
    guard !source.isLazy(rank: rank) else {
      return source.records.isUnreadWhereLazy ? !stored.record.isLazy : stored.isPlainLeaf
    }
    let isListedBare = source.shape.subtree(of: rank).children == 0
    if isListedBare, source.records.tellsLaziness { return stored.loading != .plain }
    return stored.record.isLazy && (!isListedBare || stored.record.subtree.children > 0)
  }
}

extension BulkLoader {
  /// Makes the tree like the source: it writes the rows that differ, and then recounts every user.
  func replace(as comparison: SourceComparison, progress: (Double) throws -> Void) throws {
    for (key, _) in comparison.removed {
      try editor.journal.record(.reshaped, key, as: .removed)
      try writer.remove(key: key)
    }
    var addedKeys: [Int: Int64] = [:]
    for rank in comparison.matches.indices {
      try update(rank, as: comparison, addedKeys: &addedKeys)
      if rank % 16_384 == 0 { try progress(Double(rank) / Double(comparison.matches.count)) }
    }
    try Recount.rebuild(tree: editor.tree.key, on: connection)
  }

  private var writer: NodeWriter { editor.writer }

  /// Writes what differs in a node, and places its children. The node is in place, since parents come first.
  /// `addedKeys` holds the keys of new nodes by rank, from when they are placed until they are updated.
  private func update(_ rank: Int, as comparison: SourceComparison, addedKeys: inout [Int: Int64])
    throws
  {
    let differences = comparison.differences[rank]
    let subtree = source.shape.subtree(of: rank)
    let key = addedKeys.removeValue(forKey: rank) ?? comparison.matches[rank].key
    if differences.contains(.text) { try editor.setText(source.text(rank: rank), key: key) }
    if differences.contains(.laziness) {
      try writer.save(Loading(isLazy: source.isLazy(rank: rank)), key: key)
      try editor.journal.record(.extended, key, as: .changed)
    }
    let childrenDiffer =
      subtree.children > 0
      && source.shape.children(of: rank).contains {
        !comparison.differences[$0].isDisjoint(with: [.place, .counts])
      }
    guard childrenDiffer || differences.contains(.counts) else { return }
    let children = Array(source.shape.children(of: rank))
    let positions = comparison.positions(for: children)
    for (child, position) in zip(children, positions) {
      let match = comparison.matches[child]
      if match.key == 0 {
        addedKeys[child] = try writer.insert(
          source.text(rank: child), isLazy: source.record(rank: child).traits.contains(.lazy),
          tree: editor.tree.key, parent: key, position: position)
      } else if (match.parent, match.position) != (key, position) {
        try writer.savePlace(parent: key, position: position, key: match.key)
      }
      guard comparison.differences[child].contains(.place) else { continue }
      try editor.journal.record(
        .reshaped, addedKeys[child] ?? match.key, as: match.key == 0 ? .added : .moved)
    }
    let tiers = tiers(of: subtree)
    try writer.saveCounts(subtree, tiers: tiers, key: key)
    try connection.blocks.removeAll(under: key)
    try connection.blocks.build(
      parent: key,
      children: zip(children, positions).map {
        Block(position: $1, node: source.shape.subtree(of: $0))
      }, tiers: tiers, blockSize: editor.blockSize)
  }
}

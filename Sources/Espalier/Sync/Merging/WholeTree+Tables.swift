/// What the tables beside a log must hold for a tree.
extension WholeTree {
  typealias StatusRow = (key: NodeKey, status: MergeStatus, parent: NodeKey, above: NodeKey)

  var statusRows: [StatusRow] {
    traits.indices.compactMap { index in
      guard case let status = status(index), !status.isEmpty else { return nil }
      let above =
        status.contains(.textless) && shownParents[index] >= 0
        ? key(Int(shownParents[index])) : .top
      return (
        key(index), status, detail(index)?.parent ?? NodeKey(rank: Int(parents[index]) + 1), above
      )
    }
  }

  /// The nodes that must be linked to each source.
  var links: [(source: NodeKey, nodes: [NodeKey])] {
    let children = traits.indices.compactMap { index -> (source: NodeKey, node: NodeKey)? in
      guard traits[index].intersection([.exists, .held, .named]) == .exists,
        let detail = detail(index),
        detail.placeStamp > 0
      else { return nil }
      return (detail.parent, detail.key)
    }
    let all = children + removalParts.map { (source: NodeKey(.undo, $0.stamp), node: $0.node) }
    return Dictionary(grouping: all, by: \.source).map { ($0.key, $0.value.map(\.node)) }.sorted {
      $0.source < $1.source
    }
  }

  var unsettledKeys: [NodeKey] {
    traits.indices.filter { traits[$0].contains(isShown($0) ? .unsettledIfShown : .unsettledIfNot) }
      .map(key)
  }

  /// Whether each node of the base must be tracked.
  var mustTrack: [Bool] {
    var must = (0..<baseCount).map { detailIndexes[$0] != Self.none || !isShown($0) }
    for row in statusRows {
      for case let rank? in [row.key.rank, row.parent.rank] where rank <= baseCount {
        must[rank - 1] = true
      }
    }
    return must
  }

  /// Writes the statuses, the links and the nodes to settle.
  func writeTables(of synced: SyncedTree) throws {
    for row in statusRows {
      try synced.writeStatus(row.status, of: row.key, parent: row.parent, above: row.above)
    }
    for (source, nodes) in links { try synced.link(nodes, to: source) }
    try Settler(synced: synced).note(unsettledKeys)
  }
}

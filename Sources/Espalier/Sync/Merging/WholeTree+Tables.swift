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

  /// The hidden nodes that must be linked to each parent.
  var childLinks: [NodeKey: [NodeKey]] {
    var links: [NodeKey: [NodeKey]] = [:]
    for index in traits.indices where isLinkedToParent(index) {
      if let detail = detail(index) { links[detail.parent, default: []].append(detail.key) }
    }
    return links
  }

  /// Nodes from which `SyncedTree.nodes(inRemoval:)` finds all of each removal, by its undo's key.
  private var removalLinks: [NodeKey: [NodeKey]] {
    let parts = Dictionary(grouping: removalParts, by: \.stamp).mapValues { Set($0.map(\.index)) }
    var links: [NodeKey: [NodeKey]] = [:]
    for (stamp, indexes) in parts {
      let starts = indexes.compactMap { index -> Int? in
        guard isLinkedToParent(index), case let parent = Int(parents[index]), parent >= 0 else {
          return index
        }
        return indexes.contains(parent) ? nil : parent
      }
      links[NodeKey(.undo, stamp)] = Set(starts).map(key)
    }
    return links
  }

  private func isLinkedToParent(_ index: Int) -> Bool {
    traits[index].intersection([.exists, .held, .named]) == .exists
      && detail(index)?.placeStamp ?? 0 > 0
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
    for (source, nodes) in (Array(childLinks) + removalLinks).sorted(by: { $0.key < $1.key }) {
      try synced.link(nodes, to: source)
    }
    try Settler(synced: synced).note(unsettledKeys)
  }
}

import EspalierSQLite

/// Refuses a re-import whose ids would lose marks, or a synced tree's nodes, by what looks like a slip.
///
/// It starts from what the comparison has found, and reads marks only once ids are in doubt. So an
/// ordinary re-import pays next to nothing.
struct ImportGuard {
  let comparison: SourceComparison
  let tree: TreeRecord
  let treeName: String
  let isSynced: Bool
  let options: ImportOptions
  let user: String
  let connection: Connection

  func check() throws {
    try OnlyCopy.protect(
      from: "the import", force: options.force,
      wayOut: "keep the ids as text in the program that saved the file"
    ) { try respelledIDs() }
    try OnlyCopy.protect(
      from: "the import", force: options.force,
      wayOut: "check that the source and the tree belong together"
    ) { try emptiedSyncedTree() }
    try OnlyCopy.protect(
      from: "the import", force: options.force,
      wayOut: "clear the marks on and under those nodes first"
    ) { try marksAmongNamesakes() }
  }

  private func heldMarks() throws -> HeldMarks {
    try HeldMarks(tree: tree, importingUser: user, on: connection)
  }

  private func respelledIDs() throws -> [String] {
    var changes = try RespelledID.all(in: comparison, nodes: connection.nodes)
    if changes.contains(where: { !$0.isDamage }) {
      let marks = try heldMarks()
      let above = marks.ancestors()
      changes.removeAll {
        !$0.isDamage && marks.decisions[$0.key] == nil && !above.contains($0.key)
      }
    }
    guard let first = changes.first else { return [] }
    let ids = changes.count == 1 ? "whose id has" : "whose ids have"
    return [
      "replace \(counted(changes.count, "node")) \(ids) \(first.change), as \(quoted(first.old)) "
        + "has become \(quoted(first.new)), and leave any marks behind on the old ids"
    ]
  }

  private func emptiedSyncedTree() throws -> [String] {
    let count = comparison.removed.count
    guard isSynced, count > 0,
      try connection.nodes.record(key: comparison.matches[0].key).subtree.size - 1 == count
    else { return [] }
    let place = options.mode.parent.map { "under \(quoted($0)) in" } ?? "of"
    return [
      "remove every node \(place) the synced tree \(quoted(treeName)), for all who share it, since "
        + "the source has no id in common with its \(counted(count, "node"))"
    ]
  }

  private func marksAmongNamesakes() throws -> [String] {
    let families = try NamesakeCheck.families(in: comparison, nodes: connection.nodes)
    guard !families.isEmpty else { return [] }
    let check = NamesakeCheck(
      comparison: comparison, marks: try heldMarks(), connection: connection)
    let nodes = try families.flatMap(check.nodesThatLoseMarks)
    guard let first = nodes.first else { return [] }
    return [
      "pass marks from one node to another, since only their order tells apart the siblings called "
        + "\(quoted(first.name)), and they have changed (the marks are on or under "
        + "\(listed(nodes.map(\.id.text))))"
    ]
  }
}

extension SourceComparison {
  /// Visits the stored nodes that the source lacks, with their ids.
  func forEachRemoved(
    nodes: NodeRepository, _ body: (_ key: Int64, _ parent: Int64, _ id: NodeID) throws -> Void
  ) throws {
    let batchSize = 4_096
    for start in stride(from: 0, to: removed.count, by: batchSize) {
      let batch = removed[start...].prefix(batchSize)
      for (node, id) in zip(batch, try nodes.ids(of: batch.map(\.key))) {
        try body(node.key, node.parent, id)
      }
    }
  }
}

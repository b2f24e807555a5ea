import EspalierSQLite

/// The links, by which a merge finds the hidden nodes that may come back with a parent or by an undo.
extension SyncedTree {
  func link(_ nodes: [NodeKey], to source: NodeKey) throws {
    mayHave[.link] = true
    // So many still fit a row that shares its page.
    let most = 64
    for start in stride(from: 0, to: nodes.count, by: most) {
      try connection.execute(
        "INSERT OR IGNORE INTO tree_link (log, source, nodes) VALUES (?, ?, ?)", log.key, source,
        nodes[start...].prefix(most).flatMap(\.bytes))
    }
  }

  /// Links a hidden node to its parent, if it is hidden only for that one's doom, and the base doesn't say so.
  func linkToParent(_ node: SyncedNode) throws {
    guard let place = node.facts.place, place.stamp > 0, !node.facts.isNamed else { return }
    try link([node.key], to: place.parent)
  }

  func nodes(linkedTo source: NodeKey, limit: Int = -1) throws -> [NodeKey] {
    guard try has(.link) else { return [] }
    return try connection.all(
      "SELECT nodes FROM tree_link WHERE log = ? AND source = ? LIMIT ?", log.key, source, limit
    ) { try NodeKey.all(in: $0.blob(0)) }.flatMap { $0 }
  }

  /// The nodes that have a part of a removal whose top they are not, and perhaps others.
  ///
  /// Each is linked to the removal, or to a parent that is found in this way. The latter spares a joined store a
  /// second link for most nodes.
  func nodes(inRemoval stamp: Int64) throws -> [NodeKey] {
    var found = try nodes(linkedTo: NodeKey(.undo, stamp))
    var passed = Set(found)
    var next = 0
    while next < found.count {
      for child in try nodes(linkedTo: found[next]) where !passed.contains(child) {
        let entries = try node(child, keeping: false).log.entries
        guard entries.contains(where: { $0.isPartOfRemoval && $0.stamp == stamp }) else { continue }
        passed.insert(child)
        found.append(child)
      }
      next += 1
    }
    return found
  }

  /// The hidden children that share a node's doom, and perhaps other nodes.
  func hiddenChildren(of parent: NodeKey, limit: Int = -1) throws -> [NodeKey] {
    try nodes(linkedTo: parent, limit: limit) + trackedChildren(inBaseOf: parent, limit: limit)
  }

  func trackedChildren(inBaseOf parent: NodeKey, limit: Int = -1) throws -> [NodeKey] {
    guard let rank = parent.rank else { return [] }
    return try connection.all(
      "SELECT rank FROM base_node INDEXED BY base_node_by_parent WHERE log = ? AND parent = ? LIMIT ?",
      log.key, rank, limit
    ) { NodeKey(rank: $0.int(0)) }
  }
}

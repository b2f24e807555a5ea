import EspalierSQLite

/// Compares a synced tree's nodes, and the tables beside its log, with what the rules make of its base and its log.
struct RuleAudit {
  let synced: SyncedTree
  let faults: FaultList

  private var log: StoredTreeLog { synced.log }

  func check() throws {
    let base = SyncedBase(synced: synced)
    let whole: WholeTree
    let source: TreeSource
    do {
      whole = try WholeTree(of: synced, base: base.forEachRow)
      source = try whole.source(base: base.forEachRow).source
    } catch let error as EspalierError where error.code != .limitExceeded {
      return add("no longer gives its base, or has a malformed log")
    }
    var hasRowsPastEnd = false
    try log.scanRows(after: log.lastSequence()) { _ in
      hasRowsPastEnd = true
      return false
    }
    if hasRowsPastEnd || whole.newestStamp > log.newestStamp {
      add("has a clock or a log that is behind its changes")
    }
    if log.needsMending(now: log.now) {
      faults.add("the synced tree \(quoted(log.name)) has stamps over 100 years ahead of the clock")
    }
    if !whole.unsaved.isEmpty { add("still has entries or text that its log beats") }
    if whole.textBytes != log.size.text { add("has the wrong count of its text") }
    try compareNodes(with: source)
    try compareStatuses(with: whole)
    try checkLists(of: whole)
  }

  private func compareNodes(with source: TreeSource) throws {
    let nodes = synced.connection.nodes
    let comparison = try SourceComparison(source: source, tree: synced.tree, nodes: nodes)
    for (key, _) in comparison.removed {
      add("shows \(quoted(try nodes.id(of: key))), which should be hidden")
    }
    for rank in comparison.matches.indices.dropFirst() {
      let differences = comparison.differences[rank]
      guard !differences.isDisjoint(with: [.place, .text, .laziness]) else { continue }
      let id = quoted(source.id(rank: rank))
      if comparison.matches[rank].key == 0 {
        add("lacks \(id)")
      } else if differences.contains(.place) {
        add("has \(id) under the wrong parent, or out of order")
      } else {
        add("has the wrong name, data or laziness for \(id)")
      }
    }
  }

  private func compareStatuses(with whole: WholeTree) throws {
    let stored = try synced.connection.all(
      "SELECT node, status, parent, above FROM tree_status WHERE log = ? ORDER BY node", log.key
    ) { try ($0.nodeKey(0), MergeStatus(rawValue: $0.int(1)), $0.nodeKey(2), $0.nodeKey(3)) }
    if !stored.elementsEqual(whole.statusRows.sorted { $0.key < $1.key }, by: ==) {
      add("has the wrong conflicts")
    }
  }

  /// Looks for nodes that a later merge or settling would miss.
  private func checkLists(of whole: WholeTree) throws {
    let connection = synced.connection
    let hasChildren = try whole.childLinks.allSatisfy { parent, children in
      try Set(synced.nodes(linkedTo: parent)).isSuperset(of: children)
    }
    let hasRemovals = try Dictionary(grouping: whole.removalParts, by: \.stamp).allSatisfy {
      stamp, parts in
      try Set(synced.nodes(inRemoval: stamp)).isSuperset(of: parts.map { whole.key($0.index) })
    }
    if !hasChildren || !hasRemovals { add("has lost track of some removed nodes") }
    let tracked = Set(
      try connection.all("SELECT rank FROM base_node WHERE log = ?", log.key) { $0.int(0) })
    if whole.mustTrack.enumerated().contains(where: { $1 && !tracked.contains($0 + 1) }) {
      add("has not saved some rows of its base")
    }
    let waiting = try connection.all("SELECT node, count FROM unsettled WHERE log = ?", log.key) {
      (key: try $0.nodeKey(0), count: max($0.int(1), 1))
    }
    let keys = Set(waiting.map(\.key))
    let ranks = waiting.compactMap { item in item.key.rank.map { $0...$0 + item.count - 1 } }
      .united()
    if !whole.unsettledKeys.allSatisfy({
      $0.rank.map { ranks.covers($0...$0) } ?? keys.contains($0)
    }) {
      add("has text that it would never blank or supply")
    }
  }

  private func add(_ fault: String) {
    faults.add("the synced tree \(quoted(log.name)) \(fault)", repairable: false)
  }
}

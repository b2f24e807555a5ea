import EspalierSQLite

/// Compares a synced tree's nodes with what the rules make of its base and its log.
struct RuleAudit {
  let synced: SyncedTree
  let faults: FaultList

  func check() throws {
    let base: TreeSource
    do {
      base = try SyncedBase.read(
        chunks: synced.log.manifest().hashes.count, SyncedBase(synced: synced).chunk
      ).source
    } catch let error as EspalierError where error.code != .limitExceeded {
      return add("no longer gives its base")
    }
    var changes: [TreeChange] = []
    try synced.log.scan(after: 0) { sequence, change in
      if sequence > synced.log.lastSequence() || change.newestStamp > synced.log.clock.newest {
        add("has a clock or a log that is behind its changes")
      }
      try changes.requireRoomToAppend()
      changes.append(change)
      return true
    }
    let struck = try synced.connection.all("SELECT stamp FROM struck WHERE log = ?", synced.log.key)
    { $0.int64(0) }
    if Set(struck) != Set(changes.filter { $0.field == .removal }.flatMap(\.stamps)) {
      add("has other struck stamps than its removals list")
    }
    if TreeReplica(synced: synced).needsRestamping {
      faults.add(
        "the synced tree \(quoted(synced.log.name)) has stamps over 100 years ahead of the clock")
    }
    try compare(
      with: RuleModel(
        base: base, changes: changes, depthLimit: synced.transaction.tuning.mergeDepth))
  }

  private func compare(with model: RuleModel) throws {
    var mergeStatuses = Dictionary(
      uniqueKeysWithValues: try synced.connection.all(
        "SELECT id, standing FROM tracked_node WHERE log = ? AND standing <> 0", synced.log.key
      ) { (NodeID($0.string(0)), MergeStatus(rawValue: $0.int(1))) })
    var missing = model.verdicts.count(where: \.isShown)
    var previous: (parent: Int64, order: OrderKey, id: NodeID)?
    try synced.connection.nodes.scanFamilies(tree: synced.tree.key) { stored, parent in
      let id = stored.text.id
      guard let index = model.index(of: id), case let verdict = model.verdicts[index],
        verdict.isShown,
        case (let node, let contents) = model[index], let order = node.place?.order
      else { return add("shows \(quoted(id)), which should be hidden") }
      missing -= 1
      if NodeID(parent.text) != (verdict.parent == RuleModel.top ? .anchor : node.place?.parent) {
        add("has \(quoted(id)) under the wrong parent")
      }
      if let last = previous, last.parent == stored.record.parent,
        last.order == order ? id.precedes(last.id) : order < last.order
      {
        add("has \(quoted(id)) out of order")
      }
      previous = (stored.record.parent, order, id)
      if !contents.text(id: id).saysTheSame(as: stored.text)
        || contents.isLazy != stored.record.isLazy
      {
        add("has the wrong name, data or laziness for \(quoted(id))")
      }
      if mergeStatuses.removeValue(forKey: id) ?? []
        != node.mergeStatus(isDoomed: verdict.isDoomed, atTopFor: verdict.displacement)
      {
        add("has the wrong conflicts for \(quoted(id))")
      }
    }
    if missing > 0 { add("lacks \(counted(missing, "node"))") }
    if !mergeStatuses.isEmpty { add("has conflicts for nodes that it does not show") }
  }

  private func add(_ fault: String) {
    faults.add("the synced tree \(quoted(synced.log.name)) \(fault)", repairable: false)
  }
}

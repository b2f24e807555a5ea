/// Removals, and the ways back: undos, restores and purges.
extension EditRecorder: SharedEdits {
  func order(of id: NodeID) throws -> OrderKey? {
    try synced.order(of: id)
  }

  func moving(
    _ id: NodeID, under parent: Int64, to order: OrderKey, _ move: (NodeID?) throws -> Void
  ) throws {
    let key = try synced.key(of: id)
    let next = try nodes.firstChild(of: parent) { sibling in
      let node = try synced.node(inRow: sibling.key)
      return (node.facts.place?.order ?? order, node.key) >= (order, key)
    }
    formerOrder = order
    defer { formerOrder = nil }
    try move(next.map { try nodes.id(of: $0.key) })
  }

  /// Logs the removal of a shown node, and strikes every register of its held subtree.
  func remove(_ top: SyncedNode, row: Int64) throws {
    try pinStrays(leadingUpTo: top.key)
    leftAncestor = try doomedAncestor(of: top)
    noteLeaving(top)
    let stamp = try log.nextStamp()
    try synced.track(top)
    var ranks: [ClosedRange<Int>] = []
    var ids: [NodeID] = []
    try synced.scanSubtree(row) { rank, view in
      try synced.track(BaseRow(view), rank: rank)
      ranks.extend(to: rank)
    } others: {
      ids.append($0)
    }
    var unsettled: [NodeKey] = []
    for id in ids {
      var pending = [try synced.node(id)]
      while let node = pending.popLast() {
        let stamps = Set(node.log.entries.filter { $0.isWork && $0.stamp > 0 }.map(\.stamp))
        let slots =
          stamps.map { Entry.Slot(.strike, $0) }
          + (node.key == top.key ? [Entry.Slot(.removal)] : [])
        try synced.take(slots.map { try entry($0, stamp: stamp) }, into: node)
        try synced.setStatus([], of: node)
        try synced.linkToParent(node)
        if node.hasText { try synced.renewMemory(of: node) }
        strays?.remove(node.key)
        unsettled.append(node.key)
        let textless = try synced.childrenWithStatus(of: node.key).filter {
          $0.status.contains(.textless)
        }
        pending += try textless.map { try synced.node($0.key) }
      }
      if leftAncestor == nil { synced.trimCache() }
    }
    // Settling goes from the last, so the top goes first, and peers hear of the removal before its blanks.
    try Settler(synced: synced).note(unsettled.reversed(), ranks: ranks, step: author)
  }

  func restore(_ id: NodeID, removedAt time: Int64, saved: [SavedNode]) throws -> [(
    id: NodeID, count: Int
  )]? {
    try resolve()
    let top = try synced.node(id)
    guard !top.facts.isPurged else {
      throw EspalierError(.nodeNotFound, "\(quoted(id)) has been purged")
    }
    let isShown = try synced.record(of: top) != nil
    // Later removals rely on what one from before there were authors has struck, so that one stays.
    let removals = top.facts.naming.filter { $0.kind == .removal && $0.author.user != 0 }
    let newest = isShown || !saved.isEmpty ? nil : removals.last
    guard let removal = removals.last(where: { $0.author.time == time }) ?? newest else {
      let wasUndone = top.log.entries.contains { $0.kind == .removal && $0.author.time == time }
      return isShown && (wasUndone || saved.isEmpty) ? [] : nil
    }
    // Where an id has been added again since, only a new add brings back what it was.
    let isAnotherNode = isShown && top.log[Entry.Slot(.id)]?.stamp ?? 0 > removal.stamp
    guard try !isAnotherNode && !isOverwritten(saved, since: removal.stamp) else { return nil }
    if !isShown { try requireParent(of: top, called: id) }
    var keys: [NodeKey] = []
    for node in saved where try remember(node.text) {
      keys.append(try synced.key(of: node.text.id))
    }
    let undo = try entry(Entry.Slot(.undo, top.key.number), .node(top.key), stamp: removal.stamp)
    var merger = try TreeMerger(into: synced, fromElsewhere: false)
    try merger.merge(
      [TreeChange(node: NodeKey(.undo, removal.stamp), entries: [undo])], resolving: keys,
      isOwn: true)
    strays = nil
    return try merger.shownTops.sorted { $0.key < $1.key }.map {
      (try NodeRepository.existing(synced.node($0.key).id), $0.value)
    }
  }

  /// Refuses a user who is not known to own the tree, unless it is shared with nobody that this store knows of.
  func requireOwner() throws {
    let owner =
      log.name.utf8.contains(UInt8(ascii: "/")) ? String(log.name.prefix { $0 != "/" }) : user
    // Someone whom no hub has told of is bound by the others' roles, since it is their syncs that carry the purge.
    let roles = try log.role(of: user).map { [$0] } ?? log.members().compactMap(\.role)
    guard roles.isEmpty ? owner.isExactly(user) : roles.contains(.owner) else {
      throw EspalierError(
        .noAccess, "only an owner of \(quoted(log.name)) may purge its nodes; ask them")
    }
  }

  /// Logs final blanks for a node that is not shown and for those under it, and returns how many they are.
  func purge(_ id: NodeID) throws -> Int {
    try resolve()
    let top = try synced.node(id)
    guard top.facts.exists, !top.facts.isPurged else { return 0 }
    var children: [NodeKey: [NodeKey]] = [:]
    try log.scanRows { row in
      for entry in try row.entries() {
        if case .place(let parent, _) = entry.value {
          children[parent, default: []].append(row.node)
        }
      }
      return true
    }
    var changes: [TreeChange] = []
    var ranks: [ClosedRange<Int>] = []
    var pending = [(key: top.key, parent: top.facts.place?.parent)]
    var passed: Set<NodeKey> = []
    var count = 0
    while let (key, parent) = pending.popLast() {
      let node = try synced.node(key, keeping: false)
      guard node.facts.place?.parent == parent, try synced.record(of: node) == nil,
        passed.insert(key).inserted
      else { continue }
      if !node.facts.isPurged { count += 1 }
      let blanks = node.log.entries.filter { $0.isForgettable && ($0.stamp > 0 || key.rank == nil) }
      let stamp = blanks.map(\.stamp).max() ?? 0
      let purge = stamp > 0 ? [Entry(Entry.Slot(.purge), stamp: stamp, author: author)] : []
      changes.append(
        TreeChange(node: key, entries: blanks.map { $0.blanked(turn: Entry.finalTurn) } + purge))
      if let rank = key.rank { ranks.append(rank...rank) }
      pending += try ((children[key] ?? []) + synced.trackedChildren(inBaseOf: key)).map {
        ($0, key)
      }
    }
    changes += ranks.united().map {
      TreeChange(blanking: $0, turn: Entry.finalTurn, author: author)
    }
    var merger = try TreeMerger(into: synced, fromElsewhere: false)
    try merger.merge(changes)
    return count
  }

  /// Whether none of some nodes is shown, and the id of one has been added again after a stamp.
  private func isOverwritten(_ saved: [SavedNode], since stamp: Int64) throws -> Bool {
    var isAddedAgain = false
    for id in saved.lazy.map(\.text.id) {
      guard try nodes.key(of: id, tree: synced.tree.key) == nil else { return false }
      let added =
        try synced.node(synced.key(of: id), keeping: false).log[Entry.Slot(.id)]?.stamp ?? 0
      if added > stamp { isAddedAgain = true }
    }
    return isAddedAgain
  }

  private func requireParent(of node: SyncedNode, called id: NodeID) throws {
    guard let key = node.facts.place?.parent, key != .top, case let parent = try synced.node(key),
      parent.facts.exists, !parent.status.contains(.textless), try synced.record(of: parent) == nil
    else { return }
    throw EspalierError(
      .nodeNotFound,
      "the parent \(parent.id.map { quoted($0) + " " } ?? "")of \(quoted(id)) has been removed too; restore that first"
    )
  }

  /// Gives a node's memory the text that it lacks, as stand-ins which any better text replaces. Returns whether
  /// it lacked any.
  func remember(_ text: NodeText) throws -> Bool {
    synced.trimCache()
    let node = try synced.node(text.id)
    let values = Dictionary(Self.registers(for: text)) { first, _ in first }
    for register in node.log.textRegisters
    where register.isBlank && node.remembered[register.slot] == nil {
      if let value = values[register.slot] { node.remember(Entry(register.slot, value)) }
    }
    guard node.isMemoryChanged else { return false }
    try synced.save(node)
    return true
  }
}

extension WholeTree {
  /// Visits a base's rows in their order.
  typealias Base = ((_ rank: Int, BaseRow.View) throws -> Void) throws -> Void

  /// Reads a tree, and applies the rules to it.
  init(of synced: SyncedTree, base: Base) throws {
    let log = synced.log
    self.init(baseCount: log.arrivedCount)
    try LargeMemory.require(20 * baseCount)
    traits = [Traits](repeating: .untouched, count: baseCount)
    parents = [Int32](repeating: Self.none, count: baseCount)
    detailIndexes = parents
    // A row counts for at least about 70 bytes.
    let expected = min(max(log.size.total, 0) / 70, Int(log.lastSequence()))
    try LargeMemory.require(200 * expected)
    indexes.reserveCapacity(expected)
    details.reserveCapacity(expected)
    var ranked: [Int: [LogRow]] = [:]
    var ranges = RankRanges()
    var scattered: Set<NodeKey> = []
    try log.scanBodies { key, body, row in
      if let rank = key.rank {
        ranked[rank, default: []].append(try row())
      } else if key.kind != .hash {
        for entry in try row().entries() {
          newestStamp = max(newestStamp, entry.stamp)
          if entry.kind == .range { ranges.add(entry, at: key, nodeCount: baseCount) }
        }
      } else if let index = try appendNode(key) {
        if let removed = try standing(RemovedRow(body), of: key, in: synced), removed.place != nil {
          try add(removed, of: key, at: index)
        } else {
          try add(NodeLog(key: key, base: nil, rows: [row()]), at: index, in: synced)
        }
      } else {
        scattered.insert(key)
      }
    }
    if !scattered.isEmpty {
      let read = Set(scattered.compactMap { indexes[$0].map(Int.init) })
      removalParts.removeAll { read.contains($0.index) }
    }
    for key in scattered {
      let index = try Int(NodeRepository.existing(indexes[key]))
      try add(NodeLog(key: key, base: nil, rows: log.rows(of: key)), at: index, in: synced)
    }
    try read(base, ranked: ranked, ranges: ranges, in: synced)
    resolve(depthLimit: synced.transaction.tuning.mergeDepth)
  }

  private mutating func read(
    _ base: Base, ranked: [Int: [LogRow]], ranges: RankRanges, in synced: SyncedTree
  )
    throws
  {
    var turns = [Int32](repeating: 0, count: ranges.stretches.isEmpty ? 0 : baseCount)
    for (ranks, turn) in ranges.stretches { for rank in ranks { turns[rank - 1] = turn } }
    let addedIDs = Set(
      baseCount == 0 ? [] : looks.map { $0.text.id.text.withBytes { $0.quickHash() } })
    try base { rank, view in
      parents[rank - 1] = Int32(view.parent - 1)
      textBytes += try view.textBytes
      let turn = turns.isEmpty ? 0 : turns[rank - 1]
      let rows = ranked.isEmpty ? nil : ranked[rank]
      guard !view.isWhole || turn > 0 || rows != nil else {
        if !addedIDs.isEmpty, addedIDs.contains(view.id.quickHash()) {
          disown(NodeKey(hashing: view.id))
        }
        return
      }
      if turn == 1, let hash = try view.erasedID, try addErased(rank, rows: rows ?? [], in: synced)
      {
        if !addedIDs.isEmpty { disown(hash) }
        return
      }
      var log = try NodeLog(key: NodeKey(rank: rank), base: BaseRow(view), rows: rows ?? [])
      textBytes -= log.base?.textBytes ?? 0
      log.eraseBeatenBase()
      if turn > 0 { log.blankBase(turn: turn) }
      touchedRows[rank] = log.base
      if !addedIDs.isEmpty, let hash = log.base?.idHash { disown(hash) }
      try add(log, at: rank - 1, in: synced)
    }
  }

  /// Adds a node of the base whose text is erased, if the log has at most a removal of it. Returns whether it has.
  private mutating func addErased(_ rank: Int, rows: [LogRow], in synced: SyncedTree) throws -> Bool
  {
    let key = NodeKey(rank: rank)
    guard let row = rows.first else {
      traits[rank - 1] = .blank
      return try synced.readMemory(of: key).isEmpty
    }
    guard rows.count == 1,
      let removed = try standing(
        row.body.withUnsafeBufferPointer(RemovedRow.init), of: key, in: synced),
      removed.place == nil
    else { return false }
    traits[rank - 1] = [.blank, .named]
    newestStamp = max(newestStamp, removed.newestStamp)
    return true
  }

  /// A removed row, unless its removal may have been undone or the store remembers the node's text.
  private func standing(_ removed: RemovedRow?, of key: NodeKey, in synced: SyncedTree) throws
    -> RemovedRow?
  {
    guard let removed, try synced.tops(undoneAt: removed.removal).isEmpty,
      try synced.readMemory(of: key).isEmpty
    else { return nil }
    return removed
  }

  private mutating func add(_ removed: RemovedRow, of key: NodeKey, at index: Int) throws {
    let place = try NodeRepository.existing(removed.place)
    try set(Detail(key: key, parent: place.parent, placeStamp: place.stamp), at: index)
    traits[index] = removed.isTop ? [.blank, .named] : .blank
    newestStamp = max(newestStamp, removed.newestStamp)
    if !removed.isTop { removalParts.append((index, removed.removal)) }
  }

  /// Takes the text from a node whose id is that of a node of the base. No edit makes one.
  private mutating func disown(_ key: NodeKey) {
    guard let index = indexes[key].map(Int.init) else { return }
    traits[index].remove(.text)
    details[Int(detailIndexes[index])].look = Self.none
  }

  /// Adds a node, or puts it in the place of what was known of it.
  private mutating func add(_ log: NodeLog, at index: Int, in synced: SyncedTree) throws {
    let facts = try NodeFacts(log, undoneTops: synced.tops(undoneAt:))
    let memory = try synced.readMemory(of: log.key)
    let place = facts.place
    var detail = Detail(
      key: log.key, parent: place?.parent ?? .top, placeStamp: place?.stamp ?? 0,
      textBytes: log.textBytes)
    var found = Traits(facts)
    if log.hasText || !memory.isEmpty {
      let node = SyncedNode(log: log, facts: facts, remembered: memory)
      node.id = node.rememberedID
      if node.hasText, let place {
        try looks.requireRoomToAppend()
        detail.look = Int32(looks.count)
        looks.append((place.order, node.text, facts.isLazy))
        found.insert(.text)
      }
      if node.needsSettling(isShown: true) { found.insert(.unsettledIfShown) }
      if node.needsSettling(isShown: false) { found.insert(.unsettledIfNot) }
    }
    try set(detail, at: index)
    traits[index] = found
    newestStamp = max(newestStamp, log.newestStamp)
    for stamp in log.removalsFromAbove { removalParts.append((index, stamp)) }
    if log.needsSaving { unsaved.append(log) }
  }

  private mutating func set(_ detail: Detail, at index: Int) throws {
    textBytes += detail.textBytes
    guard detailIndexes[index] == Self.none else {
      textBytes -= details[Int(detailIndexes[index])].textBytes
      details[Int(detailIndexes[index])] = detail
      return
    }
    try details.requireRoomToAppend()
    detailIndexes[index] = Int32(details.count)
    details.append(detail)
  }

  /// Gives a node that is not in the base its index, or returns nil if it has one.
  private mutating func appendNode(_ key: NodeKey) throws -> Int? {
    try Limits.check("the tree's log", bytes: traits.count, limit: NodeKey.lastRank)
    if let known = indexes.updateValue(Int32(traits.count), forKey: key) {
      indexes[key] = known
      return nil
    }
    traits.append([])
    parents.append(Self.none)
    detailIndexes.append(Self.none)
    return traits.count - 1
  }
}

extension WholeTree.Traits {
  fileprivate init(_ facts: NodeFacts) {
    self = []
    if facts.exists { insert(.exists) }
    if facts.isNamed { insert(.named) }
    if facts.isPlaceStruck { insert(.placeStruck) }
    if facts.hasWork { insert(.work) }
    if facts.status(isDoomed: true, with: []).contains(.kept) { insert(.keptIfDoomed) }
  }
}

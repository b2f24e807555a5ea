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
    // A row counts for about 100 bytes.
    let expected = min(max(log.size.total, 0) / 100, Int(log.lastSequence()))
    try LargeMemory.require(200 * expected)
    indexes.reserveCapacity(expected)
    details.reserveCapacity(expected)
    var ranked: [Int: [LogRow]] = [:]
    var ranges = RankRanges()
    var scattered: Set<NodeKey> = []
    try log.scanRows { row in
      if let rank = row.node.rank {
        ranked[rank, default: []].append(row)
      } else if row.node.kind != .hash {
        for entry in try row.entries() {
          newestStamp = max(newestStamp, entry.stamp)
          if entry.kind == .range { ranges.add(entry, at: row.node, nodeCount: baseCount) }
        }
      } else if indexes[row.node] == nil {
        try add(NodeLog(key: row.node, base: nil, rows: [row]), isNew: true, in: synced)
      } else {
        scattered.insert(row.node)
      }
      return true
    }
    for key in scattered {
      try add(NodeLog(key: key, base: nil, rows: log.rows(of: key)), in: synced)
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
      baseCount == 0
        ? [] : details.compactMap { $0.look?.text.id.text.withBytes { $0.quickHash() } })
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
      var log = try NodeLog(key: NodeKey(rank: rank), base: BaseRow(view), rows: rows ?? [])
      textBytes -= log.base?.textBytes ?? 0
      log.eraseBeatenBase()
      if turn > 0 { log.blankBase(turn: turn) }
      touchedRows[rank] = log.base
      if !addedIDs.isEmpty, let hash = log.base?.idHash { disown(hash) }
      try add(log, in: synced)
    }
  }

  /// Takes the text from a node whose id is that of a node of the base. No edit makes one.
  private mutating func disown(_ key: NodeKey) {
    guard let index = indexes[key].map(Int.init) else { return }
    traits[index].remove(.text)
    details[Int(detailIndexes[index])].look = nil
  }

  /// Adds a node, or puts it in the place of what was known of it.
  private mutating func add(_ log: NodeLog, isNew: Bool = false, in synced: SyncedTree) throws {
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
        detail.look = (place.order, node.text, facts.isLazy)
        found.insert(.text)
      }
      if node.needsSettling(isShown: true) { found.insert(.unsettledIfShown) }
      if node.needsSettling(isShown: false) { found.insert(.unsettledIfNot) }
    }
    let index = try Int((isNew ? nil : self.index(of: log.key)) ?? appendNode(log.key))
    if detailIndexes[index] == Self.none {
      try details.requireRoomToAppend()
      detailIndexes[index] = Int32(details.count)
      details.append(detail)
    } else {
      textBytes -= details[Int(detailIndexes[index])].textBytes
      details[Int(detailIndexes[index])] = detail
    }
    traits[index] = found
    textBytes += detail.textBytes
    newestStamp = max(newestStamp, log.newestStamp)
    for stamp in log.removalsFromAbove { removalParts.append((log.key, stamp)) }
    if log.needsSaving { unsaved.append(log) }
  }

  private mutating func appendNode(_ key: NodeKey) throws -> Int32 {
    try Limits.check("the tree's log", bytes: traits.count, limit: NodeKey.lastRank)
    indexes[key] = Int32(traits.count)
    traits.append([])
    parents.append(Self.none)
    detailIndexes.append(Self.none)
    return Int32(traits.count - 1)
  }

  /// The shown nodes as a source, with the index of the node that each record is for.
  func source(base: Base) throws -> (source: TreeSource, indexes: [Int32]) {
    // Siblings are in their order if all nodes are: the base's by rank, and the others between them.
    let placed = traits.indices.filter { detailIndexes[$0] != Self.none && isShown($0) }
      .compactMap { index in
        detail(index)?.look.map { (order: $0.order, key: key(index), index: Int32(index)) }
      }
      .sorted { ($0.order, $0.key) < ($1.order, $1.key) }
    var order: [Int32] = []
    var rest = placed[...]
    for index in 0..<baseCount where detailIndexes[index] == Self.none && isShown(index) {
      while let next = rest.first, next.order.parts.first ?? 0 <= index + 1,
        (next.order, next.key) < (OrderKey([Int64(index + 1)]), key(index))
      {
        order.append(rest.removeFirst().index)
      }
      order.append(Int32(index))
    }
    order += rest.map(\.index)
    var numbers = [Int32](repeating: Self.none, count: traits.count)
    for (number, index) in order.enumerated() { numbers[Int(index)] = Int32(number) }
    let records = SourceRecords()
    records.hasExactIDs = true
    records.holdsMergedData = true
    records.unit = "node"
    func add(_ index: Int, id: Bytes, name: Bytes, data: Bytes, isLazy: Bool) throws {
      let parent = shownParents[index] < 0 ? nil : Int(numbers[Int(shownParents[index])])
      try records.add(
        id: id, under: parent, name: name, data: data, traits: isLazy ? .lazy : [], line: index + 1)
    }
    func addPlaced(before number: Int) throws {
      while records.count < number, case let index = Int(order[records.count]),
        let look = detail(index)?.look
      {
        try look.text.id.text.withBytes { id in
          try look.text.name.withBytes { name in
            try (look.text.data ?? "").withBytes {
              try add(index, id: id, name: name, data: $0, isLazy: look.isLazy)
            }
          }
        }
      }
    }
    try base { rank, row in
      guard detailIndexes[rank - 1] == Self.none, numbers[rank - 1] != Self.none else { return }
      try addPlaced(before: Int(numbers[rank - 1]))
      try add(rank - 1, id: row.id, name: row.name, data: row.data, isLazy: row.isLazy)
    }
    try addPlaced(before: order.count)
    return (try TreeSource(records, adoptingOrphans: false, allowingEmpty: true), order)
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

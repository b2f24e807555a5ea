import EspalierSQLite

/// Adapts a source to the tree that it is about to go into. An import and a diff both start here,
/// so that they agree.
struct SourceFitter {
  let tree: TreeRecord
  let synced: (any SharedNodes)?
  let connection: Connection

  private var nodes: NodeRepository { connection.nodes }

  /// The source as it goes under a node.
  func fit(_ source: TreeSource, under parent: Int64, replacing: Bool) throws -> TreeSource {
    guard source.records.traits.contains(.idFromNames) else { return source }
    var chooser = try PathIDChooser(
      source: source, under: parent, replacing: replacing, tree: tree, synced: synced,
      connection: connection)
    let ids = try chooser.changedIDs()
    guard !ids.isEmpty else { return source }
    return try TreeSource(source.copyOfRecords(changingIDs: ids), adoptingOrphans: false)
  }

  /// The source as it replaces the whole tree.
  func fit(_ source: TreeSource) throws -> TreeSource {
    let source = try keepingUnreadChildren(source)
    guard !source.records.tellsLaziness, try nodes.record(key: tree.anchor).subtree.lazies > 0
    else { return source }
    return source.keepingLazy(Set(try nodes.unloaded(tree: tree.key)))
  }

  /// Adds what is stored under each node whose children the source could not tell.
  private func keepingUnreadChildren(_ source: TreeSource) throws -> TreeSource {
    guard source.records.isUnreadWhereLazy, source.records.traits.contains(.lazy) else {
      return source
    }
    var pending: [(key: Int64, record: Int)] = []
    for rank in source.shape.slots.indices.dropFirst()
    where source.isLazy(rank: rank) && source.shape.subtree(of: rank).children == 0 {
      let stored = try nodes.stored(source.id(rank: rank), tree: tree.key)?.record
      if let stored, stored.subtree.children > 0 { pending.append((stored.key, rank - 1)) }
    }
    guard !pending.isEmpty else { return source }
    let records = try source.copyOfRecords()
    let listed = try source.makeIndex()
    while let parent = pending.popLast() {
      for child in try nodes.storedChildren(of: parent.key)
      where child.text.id.text.withBytes(listed.number) == nil {
        if child.record.subtree.children > 0 { pending.append((child.record.key, records.count)) }
        try records.add(
          child.text, under: NodeID(records[parent.record].id.text),
          traits: child.record.isLazy ? .lazy : [], line: records[parent.record].line)
      }
    }
    return try TreeSource(records, adoptingOrphans: false)
  }
}

extension TreeSource {
  /// Its records in tree order, with other ids at some ranks.
  fileprivate func copyOfRecords(changingIDs ids: [Int: NodeID] = [:]) throws -> SourceRecords {
    let copy = SourceRecords()
    copy.hasExactIDs = true
    copy.unit = records.unit
    copy.tellsLaziness = records.tellsLaziness
    copy.isUnreadWhereLazy = records.isUnreadWhereLazy
    for rank in shape.slots.indices.dropFirst() {
      let record = record(rank: rank)
      let parent = Int(shape.slots[rank].parentRank)
      try (ids[rank] ?? id(rank: rank)).text.withBytes { id in
        try copy.add(
          id: id, under: parent == 0 ? nil : parent - 1, name: record.name, data: record.data,
          traits: record.traits, line: record.line)
      }
    }
    return copy
  }
}

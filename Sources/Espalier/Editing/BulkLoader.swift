import EspalierSQLite

/// The editor's fast path: it writes a whole source's rows with their counts, as the source has
/// worked them out, and not one edit at a time.
///
/// Keys follow preorder, so that rows that are shown together are stored together.
struct BulkLoader {
  /// The part of the work that inserting is, before the ids are indexed.
  private static let insertShare: Double = 0.7

  /// The most nodes whose marks are looked up by id. For more, going through every mark is cheaper.
  private static let lookupLimit: Int = 2_000

  let editor: NodeEditor
  let source: TreeSource

  var connection: Connection { editor.connection }

  /// Refuses a source that can't be added under a node.
  static func check(
    _ source: TreeSource, under parent: Int64, tree: TreeRecord, nodes: NodeRepository
  ) throws {
    try Limits.checkDepth(nodes.path(to: parent).count - 1 + source.depth)
    for index in 0..<source.records.count {
      let record = source.records[index]
      guard try nodes.key(of: NodeID(record.id.text), tree: tree.key) != nil else { continue }
      throw EspalierError(
        .duplicateID,
        "\(source.records.place(record.line)): the tree has a node with the id \(quoted(record.id.text)) already; give each node its own id, or where ids come from names, another name"
      )
    }
  }

  /// Adds the source after a node's children.
  func append(under key: Int64, then loading: Loading, progress: (Double) throws -> Void = { _ in })
    throws
  {
    guard source.records.count > 0 else {
      return try editor.set(loading, key: key)
    }
    let last = try connection.nodes.child(of: key)
    let rewritten = try editor.observers.flatMap { try $0.willAppend(source, under: key) }
    let site = SourceRows.Site(
      parent: key, firstPosition: last.map { $0.position &+ Block.gap } ?? 0,
      lastKey: try connection.nodes.lastKey())
    try editor.journal.touches?.addNewKeys(from: site.key(ofRank: 1))
    if try connection.nodes.record(key: key).isLazy != loading.isPending, key != editor.tree.anchor
    {
      try editor.journal.record(.edited, key, as: .changed)
    }
    // Counts go first: changing a page that is in the log already makes SQLite redo its checksums.
    let parent = try editor.countInAdvance(
      ChildCounts(childrenOf: source.shape.subtree(of: 0)), under: key, at: site.firstPosition,
      then: loading)
    let ids = PackedIDs(source.shape.children(of: 0).lazy.map { source.record(rank: $0).id })
    try editor.journal.record(.extended, key, as: ids == nil ? .replaced : .added, children: ids)
    if last == nil {
      try NodeWriter(connection: connection).saveCounts(
        parent.subtree, tiers: tiers(of: parent.subtree), key: key)
    }
    // Ids come in no order, so sorting them once beats a growing index, unless most rows are old.
    let idIndex = source.records.count > max(site.lastKey, 10_000) ? try dropIDIndex() : nil
    try insertNodes(at: site) { try progress($0 * Self.insertShare) }
    try writeBlocks(fromRank: last == nil ? 0 : 1, at: site)
    try progress(Self.insertShare)
    if let idIndex { try connection.execute(script: "PRAGMA threads = 2; \(idIndex)") }
    for (rank, text) in rewritten {
      try NodeWriter(connection: connection).save(text, key: site.key(ofRank: rank))
    }
    try editor.lists.rebalance(key, around: site.firstPosition)
    if !editor.budget.isDeferring { try applyWaitingMarks(at: site) }
  }

  func tiers(of subtree: Subtree) -> Int {
    BlockRepository.tiers(forChildren: subtree.children, blockSize: editor.blockSize)
  }

  private func applyWaitingMarks(at site: SourceRows.Site) throws {
    guard source.records.count > Self.lookupLimit else {
      return try editor.applyWaitingMarks(
        to: (1...source.records.count).map {
          (NodeID(source.record(rank: $0).id.text), site.key(ofRank: $0))
        })
    }
    let tree = editor.tree.key
    for profile in try connection.profiles.all(tree: tree) {
      for set in Flag.allCases.map(profile.set) {
        let marks = try connection.marks.marks(in: set, tree: tree, keysAfter: site.lastKey)
        try Recount.apply(inBatches: marks, set: set, on: connection)
      }
    }
  }

  /// Drops the index of ids, and returns the statement that creates it again.
  private func dropIDIndex() throws -> String? {
    let definition = try connection.first(
      "SELECT sql FROM sqlite_schema WHERE name = 'node_by_id'"
    ) { $0.string(0) }
    try connection.execute(script: "DROP INDEX node_by_id")
    return definition
  }

  /// Inserts the rows. Those of a large source are gathered by a second thread, a stretch ahead.
  private func insertNodes(at site: SourceRows.Site, progress: (Double) throws -> Void) throws {
    let count = source.records.count
    let size = NodeInsert.rows(forTotal: count)
    var insert = try NodeInsert(
      rows: size, tree: editor.tree.key, on: connection)
    var rows = SourceRows(source: source, site: site, blockSize: editor.blockSize)
    var ready: SourceRows.Stretch? = rows.next()
    while let current = ready, let last = current.rows.last?.node.key {
      let stretch = current.rows
      defer { withExtendedLifetime(current) {} }
      func write() throws {
        for first in stride(from: 0, to: stretch.count, by: size) {
          let batch = stretch[first...].prefix(size)
          if batch.count < insert.rows {
            insert = try NodeInsert(rows: batch.count, tree: editor.tree.key, on: connection)
          }
          for (place, row) in batch.enumerated() {
            insert.bind(row.node, text: row.text, inRow: place)
          }
          try insert.run()
        }
      }
      if rows.isAtEnd {
        try write()
        ready = nil
      } else {
        try inBackground({ ready = rows.next() }, while: write)
      }
      guard connection.lastInsertedKey == last else {
        throw EspalierError.damaged("a node's key is impossibly large")
      }
      try progress(Double(last &- site.lastKey) / Double(count))
    }
  }

  private func writeBlocks(fromRank first: Int, at site: SourceRows.Site) throws {
    let shape = source.shape
    for rank in shape.slots.indices.dropFirst(first)
    where shape.subtree(of: rank).children > editor.blockSize {
      try connection.blocks.build(
        parent: site.key(ofRank: rank),
        children: shape.children(of: rank).enumerated().map {
          Block(position: site.position(ofChild: $0, under: rank), node: shape.subtree(of: $1))
        }, tiers: tiers(of: shape.subtree(of: rank)), blockSize: editor.blockSize)
    }
  }
}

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

  /// Where a source's nodes go.
  private struct Site {
    let parent: Int64
    /// The position of the first of the source's top nodes.
    let firstPosition: Int64
    /// The key that the new nodes' keys follow, by their rank.
    let lastKey: Int64

    func key(ofRank rank: Int) -> Int64 { rank == 0 ? parent : lastKey &+ Int64(rank) }

    func position(ofChild index: Int, under parentRank: Int) -> Int64 {
      (parentRank == 0 ? firstPosition : 0) &+ Int64(index) * Block.gap
    }
  }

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
    let site = Site(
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

  private func applyWaitingMarks(at site: Site) throws {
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

  private func insertNodes(at site: Site, progress: (Double) throws -> Void) throws {
    let count = source.records.count
    var insert = try NodeInsert(
      rows: min(count, NodeInsert.mostRows), tree: editor.tree.key, on: connection)
    var path = [(rank: 0, children: 0)]
    for (batch, first) in stride(from: 1, through: count, by: NodeInsert.mostRows).enumerated() {
      let rows = min(NodeInsert.mostRows, count - first + 1)
      if rows < insert.rows {
        insert = try NodeInsert(rows: rows, tree: editor.tree.key, on: connection)
      }
      for (rank, record) in zip(
        first...,
        source.records.fetch(source.shape.slots[first..<first + rows].lazy.map { Int($0.record) }))
      {
        let parent = Int(source.shape.slots[rank].parentRank)
        let subtree = source.shape.subtree(of: rank)
        while path[path.count - 1].rank != parent { path.removeLast() }
        let node = NodeRecord(
          key: site.key(ofRank: rank), parent: site.key(ofRank: parent),
          position: site.position(ofChild: path[path.count - 1].children, under: parent),
          subtree: subtree,
          tiers: tiers(of: subtree), isLazy: record.traits.contains(.lazy))
        insert.bind(node, text: record, inRow: rank - first)
        path[path.count - 1].children += 1
        if subtree.children > 0 { path.append((rank, 0)) }
      }
      try insert.run()
      guard connection.lastInsertedKey == site.key(ofRank: first + rows - 1) else {
        throw EspalierError.damaged("a node's key is impossibly large")
      }

      if batch % 256 == 0 { try progress(Double(first) / Double(count)) }
    }
  }

  private func writeBlocks(fromRank first: Int, at site: Site) throws {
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

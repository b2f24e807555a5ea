import EspalierSQLite

/// Adds a whole source after a node's children.
struct Grafter {
  /// For more nodes than this, going through every mark is cheaper than looking up each id.
  private static let lookupLimit: Int = 2_000

  let reshaper: Reshaper

  private var connection: Connection { reshaper.connection }

  static func check(
    _ source: TreeSource, under parent: Int64, tree: TreeRecord, nodes: NodeRepository
  ) throws {
    try Limits.checkDepth(nodes.path(to: parent).count - 1 + source.statistics.depth)
    for index in 0..<source.records.count {
      let record: SourceRecords.Record = source.records[index]
      guard try nodes.key(of: NodeID(record.id.text), tree: tree.key) != nil else { continue }
      throw EspalierError(
        .duplicateID,
        "\(source.records.place(record.line)): the tree has a node with the id \(quoted(record.id.text)) already; give each node its own id, or where ids come from names, another name"
      )
    }
  }

  /// The parent stops being lazy, unless there is a next page. A nil source adds no children.
  func graft(
    _ source: TreeSource?, under parent: Int64, nextPage: String?,
    progress: (Double) throws -> Void = { _ in }
  ) throws {
    let last: NodeRecord? = try NodeRepository(connection: connection).child(of: parent)
    let position: Int64 = last.map { $0.position &+ Block.gap } ?? 0
    // Counts go first: changing a page that is in the log already makes SQLite redo its checksums.
    let path: [NodeRecord] = try CountAdjuster(connection: connection).adjust(
      under: parent, at: position, from: Brood(),
      to: source.map { Brood(childrenOf: $0.shape.slots[0].subtree) } ?? Brood(),
      makingLazy: nextPage != nil)
    try NodeWriter(connection: connection).saveLoading(
      isLazy: nextPage != nil, pageToken: nextPage, key: parent)
    try reshaper.recount(along: path)
    if let source: TreeSource = source, let record: NodeRecord = path.last {
      try load(source, under: record, at: position, isFirst: last == nil, progress: progress)
    }
    try Journal(connection: connection).record(.extended, subject: parent, tree: reshaper.tree.key)
  }

  private func load(
    _ source: TreeSource, under parent: NodeRecord, at position: Int64, isFirst: Bool,
    progress: (Double) throws -> Void
  ) throws {
    if isFirst {
      let tiers: Int = BlockRepository.tiers(
        forChildren: parent.subtree.children, blockSize: reshaper.blockSize)
      try NodeWriter(connection: connection).saveCounts(
        parent.subtree, tiers: tiers, key: parent.key)
    }
    let lastKey: Int64 = try BulkLoader(
      connection: connection, source: source, tree: reshaper.tree.key, parent: parent.key,
      firstPosition: position, blockSize: reshaper.blockSize
    ).load(blockingTopNodes: isFirst, progress: progress)
    try reshaper.lists.rebalance(parent.key, around: position)
    guard source.records.count <= Self.lookupLimit else {
      return try applyWaitingMarks(toKeysAfter: lastKey)
    }
    try reshaper.applyWaitingMarks(
      to: (1...source.records.count).map {
        (NodeID(source.record(rank: $0).id.text), lastKey + Int64($0))
      })
  }

  private func applyWaitingMarks(toKeysAfter lastKey: Int64) throws {
    let tree = reshaper.tree.key
    for profile in try ProfileRepository(connection: connection).all(tree: tree) {
      for set in Flag.allCases.map(profile.set) {
        let marks = try MarkRepository(connection: connection).marks(
          in: set, tree: tree, keysAfter: lastKey)
        try Recount.apply(inBatches: marks, set: set, on: connection)
      }
    }
  }
}

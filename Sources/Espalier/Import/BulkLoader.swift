import EspalierSQLite

/// Writes the rows of a whole source under one parent, with the blocks inside it.
///
/// Keys follow preorder, so that rows that are shown together are stored together.
struct BulkLoader {
  private static let rowsPerInsert: Int = 64
  private static let columnCount: Int32 = 14
  /// The part of the work that inserting is, before the ids are indexed.
  private static let insertShare: Double = 0.7

  let connection: Connection
  let source: TreeSource
  let tree: Int64
  let parent: Int64
  /// The position of the first of the source's top nodes.
  let firstPosition: Int64
  let blockSize: Int

  /// Returns the key after which the new nodes' keys follow, by their rank.
  func load(blockingTopNodes: Bool, progress: (Double) throws -> Void) throws -> Int64 {
    let lastKey: Int64 = try NodeRepository(connection: connection).lastKey()
    // Ids come in no order, so sorting them once beats a growing index, unless most rows are old.
    let idIndex: String? = source.records.count > max(lastKey, 10_000) ? try dropIDIndex() : nil
    try insertNodes(afterKey: lastKey) { try progress($0 * Self.insertShare) }
    try writeBlocks(fromRank: blockingTopNodes ? 0 : 1, afterKey: lastKey)
    try progress(Self.insertShare)
    if let idIndex: String = idIndex {
      try connection.execute(script: "PRAGMA threads = 2; \(idIndex)")
    }
    return lastKey
  }

  /// Returns the statement that creates it again.
  private func dropIDIndex() throws -> String? {
    let definition: String? = try connection.first(
      "SELECT sql FROM sqlite_schema WHERE name = 'node_by_id'"
    ) { $0.string(0) }
    try connection.execute(script: "DROP INDEX node_by_id")
    return definition
  }

  private func insertNodes(afterKey lastKey: Int64, progress: (Double) throws -> Void) throws {
    let count: Int = source.records.count
    var insert: Statement = try insertStatement(rows: min(count, Self.rowsPerInsert))
    for (batch, first) in stride(from: 1, through: count, by: Self.rowsPerInsert).enumerated() {
      let rows: Int = min(Self.rowsPerInsert, count - first + 1)
      if rows < Self.rowsPerInsert { insert = try insertStatement(rows: rows) }
      // Records lie scattered in memory. Fetched in a loop of their own, their cache misses overlap.
      let records: [SourceRecords.Record] = source.shape.slots[first..<first + rows].map {
        source.records[Int($0.record)]
      }
      for (row, record) in records.enumerated() {
        bind(
          record, rank: first + row, afterKey: lastKey, to: insert,
          at: Int32(row) * Self.columnCount)
      }
      _ = try insert.step()
      insert.reset()
      if batch % 256 == 0 { try progress(Double(first) / Double(count)) }
    }
  }

  private func insertStatement(rows: Int) throws -> Statement {
    let row: SQL = "(\(SQL(repeating: "?", count: Int(Self.columnCount))))"
    // The whole transaction is rolled back on failure, so FAIL spares a journal for each statement.
    return try connection.prepare(
      """
      INSERT OR FAIL INTO node (key, parent, position, children, size, leaves, lazies, height,
        tiers, lazy, tree, id, name, data)
      VALUES \(SQL(repeating: row, count: rows))
      """)
  }

  private func bind(
    _ record: SourceRecords.Record, rank: Int, afterKey lastKey: Int64, to insert: Statement,
    at offset: Int32
  ) {
    let slot: SourceShape.Slot = source.shape.slots[rank]
    let subtree: Subtree = slot.subtree
    insert.bind(key(ofRank: rank, afterKey: lastKey), at: offset + 1)
    insert.bind(key(ofRank: Int(slot.parentRank), afterKey: lastKey), at: offset + 2)
    insert.bind(position(of: slot), at: offset + 3)
    insert.bind(Int64(subtree.children), at: offset + 4)
    insert.bind(Int64(subtree.size), at: offset + 5)
    insert.bind(Int64(subtree.leaves), at: offset + 6)
    insert.bind(Int64(subtree.lazies), at: offset + 7)
    insert.bind(Int64(subtree.height), at: offset + 8)
    insert.bind(Int64(tiers(of: subtree)), at: offset + 9)
    insert.bind(record.traits.contains(.lazy) ? 1 : 0, at: offset + 10)
    insert.bind(tree, at: offset + 11)
    insert.bind(borrowing: record.id, at: offset + 12)
    insert.bind(borrowing: record.name, at: offset + 13)
    if record.data.isEmpty {
      insert.bindNull(at: offset + 14)
    } else {
      insert.bind(borrowing: record.data, at: offset + 14)
    }
  }

  private func writeBlocks(fromRank first: Int, afterKey lastKey: Int64) throws {
    let slots: [SourceShape.Slot] = source.shape.slots
    for rank in slots.indices.dropFirst(first) where slots[rank].subtree.children > blockSize {
      try BlockRepository(connection: connection).build(
        parent: key(ofRank: rank, afterKey: lastKey),
        children: source.shape.children(of: rank).map {
          Block(position: position(of: slots[$0]), node: slots[$0].subtree)
        },
        tiers: tiers(of: slots[rank].subtree), blockSize: blockSize)
    }
  }

  private func key(ofRank rank: Int, afterKey lastKey: Int64) -> Int64 {
    rank == 0 ? parent : lastKey &+ Int64(rank)
  }

  private func tiers(of subtree: Subtree) -> Int {
    BlockRepository.tiers(forChildren: subtree.children, blockSize: blockSize)
  }

  private func position(of slot: SourceShape.Slot) -> Int64 {
    (slot.parentRank == 0 ? firstPosition : 0) &+ Int64(slot.siblingIndex) * Block.gap
  }
}

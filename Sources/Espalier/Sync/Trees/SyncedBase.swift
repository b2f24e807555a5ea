import EspalierSQLite

/// A synced tree's base. The store keeps no copy of it, but makes its chunks from the nodes.
struct SyncedBase {
  private typealias Link = (parent: Int64, position: Int64, key: Int64)

  private static let rowsOfSpan: SQL = """
    SELECT node.key, node.id, above.id, node.name, node.lazy, node.data
    FROM node CROSS JOIN node AS above ON above.key = node.parent
    WHERE node.key BETWEEN ?3 AND ?4 AND +node.tree = ?2
      AND NOT EXISTS (SELECT 1 FROM tracked_node WHERE log = ?1 AND id = node.id)
    UNION ALL
    SELECT rank + ?5, id, parent, name, lazy, data FROM tracked_node INDEXED BY tracked_by_rank
    WHERE log = ?1 AND rank BETWEEN ?3 - ?5 AND ?4 - ?5
    ORDER BY 1
    """

  let synced: SyncedTree

  private var connection: Connection { synced.connection }
  private var log: Int64 { synced.log.key }

  /// Makes the nodes that are there the base.
  func establish(progress: (Double) throws -> Void = { _ in }) throws {
    let count = try writeSpans()
    var chunk = BaseChunk()
    var rank = 0
    var bytes = 0
    var hashes: [String] = []
    var ends: [Int] = []
    try forEachNode(ranked: 1..<Int64(count) + 1) { line in
      guard line.data.count <= Limits.dataBytes else {
        throw EspalierError(
          .limitExceeded,
          "the data of \(quoted(line.id.text)) has \(line.data.count) bytes, and the limit for a base is \(Limits.dataBytes); remove some keys, or import into a tree that is synced already"
        )
      }
      chunk.append(line)
      rank += 1
      guard chunk.isFull || rank == count else { return }
      hashes.append(chunk.bytes.withUnsafeBufferPointer(SHA256.hex))
      ends.append(rank)
      bytes += chunk.bytes.count
      chunk = BaseChunk()
      try progress(Double(rank) / Double(count))
    }
    let manifest = BaseManifest(hashes: hashes, bytes: bytes)
    try manifest.check(origin: manifest.origin)
    try synced.log.setBase(manifest)
    try saveEnds(ends)
  }

  /// Writes the nodes of a base that has arrived into the tree, which must have none.
  func load(_ base: (source: TreeSource, ends: [Int]), progress: (Double) throws -> Void) throws {
    try saveSpan(
      firstKey: connection.nodes.lastKey() + 1, rank: 1, count: base.source.records.count)
    try saveEnds(base.ends)
    let editor = NodeEditor(tree: synced.tree, in: synced.transaction)
    try BulkLoader(editor: editor, source: base.source)
      .append(under: synced.tree.anchor, then: .plain, progress: progress)
  }

  /// Makes the chunk with a number from the nodes, or returns nil if there is no such chunk.
  func chunk(_ number: Int) throws -> String? {
    let found = try connection.first(
      """
      SELECT hash, (SELECT end_rank FROM base_chunk WHERE log = ?1 AND number = ?2 - 1), end_rank
      FROM base_chunk WHERE log = ?1 AND number = ?2
      """, log, number
    ) { (hash: $0.string(0), start: Int64(try $0.count(1)), end: Int64(try $0.count(2))) }
    guard let (hash, start, end) = found else { return nil }
    var chunk = BaseChunk()
    try forEachNode(ranked: start + 1..<max(start, end) + 1) { chunk.append($0) }
    // Its pages are read once, and a join in this process needs the memory.
    try connection.execute("PRAGMA shrink_memory")
    guard chunk.bytes.withUnsafeBufferPointer(SHA256.hex) == hash else {
      throw EspalierError.damaged(
        "the synced tree \(quoted(synced.log.name)) no longer gives its base")
    }
    return String(decoding: chunk.bytes, as: UTF8.self)
  }

  /// Reads a whole base, and refuses one that is no tree, or is not in tree order.
  static func read(chunks count: Int, _ chunk: (Int) throws -> String?) throws -> (
    source: TreeSource, ends: [Int]
  ) {
    try EspalierError.locating("the base") {
      let records = SourceRecords()
      records.hasExactIDs = true
      records.unit = "node"
      let ends = try (0..<count).map { number in
        try (chunk(number) ?? "").withBytes { text in
          try BaseChunk.read(text) {
            try records.add(
              id: $0.id, parent: $0.parent, name: $0.name, data: $0.data,
              traits: $0.isLazy ? .lazy : [],
              line: records.count + 1)
          }
        }
        return records.count
      }
      let source = try TreeSource(records, adoptingOrphans: false, allowingEmpty: true)
      guard source.shape.slots.indices.allSatisfy({ source.shape.slots[$0].record == $0 - 1 })
      else {
        throw EspalierError(.invalidInput, "its nodes are not in tree order")
      }
      return (source, ends)
    }
  }

  private func forEachNode(ranked ranks: Range<Int64>, _ body: (BaseChunk.Line) throws -> Void)
    throws
  {
    try connection.each(
      """
      SELECT first_key - rank, max(rank, ?2), min(rank + count, ?3) - 1
      FROM base_span INDEXED BY base_span_by_rank
      WHERE log = ?1 AND rank < ?3 AND rank >= (SELECT max(rank) FROM base_span WHERE log = ?1 AND rank <= ?2)
      ORDER BY rank
      """, log, ranks.lowerBound, ranks.upperBound
    ) { span in
      let offset = span.int64(0)
      try connection.each(
        Self.rowsOfSpan, log, synced.tree.key, span.int64(1) &+ offset, span.int64(2) &+ offset,
        offset
      ) {
        try body(
          BaseChunk.Line(
            id: $0.bytes(1), parent: $0.bytes(2), name: $0.bytes(3), isLazy: $0.bool(4),
            data: $0.bytes(5)))
      }
    }
  }

  /// Stores the spans of keys that follow tree order, and returns the number of nodes. It walks the tree in
  /// memory, which takes a quarter of a recursive CTE's time.
  private func writeSpans() throws -> Int {
    let count = try connection.nodes.record(key: synced.tree.anchor).subtree.size - 1
    try LargeMemory.require(2 * count * MemoryLayout<Link>.stride)
    var links: [Link] = []
    links.reserveCapacity(count)
    try connection.each(
      "SELECT parent, position, key FROM node WHERE +tree = ? AND +parent NOTNULL", synced.tree.key
    ) {
      links.append(($0.int64(0), $0.int64(1), $0.int64(2)))
    }
    links.sort { ($0.parent, $0.position) < ($1.parent, $1.position) }
    func children(of key: Int64) -> (parent: Int64, next: Int) {
      (key, links.partitionIndex { $0.parent >= key })
    }

    var path = [children(of: synced.tree.anchor)]
    var rank = 0
    var span: (firstKey: Int64, count: Int) = (0, 0)
    while let (parent, next) = path.popLast() {
      guard next < links.count, links[next].parent == parent else { continue }
      let key = links[next].key
      path.append((parent, next + 1))
      path.append(children(of: key))
      if key != span.firstKey + Int64(span.count) {
        try saveSpan(firstKey: span.firstKey, rank: rank - span.count + 1, count: span.count)
        span = (key, 0)
      }
      span.count += 1
      rank += 1
    }
    try saveSpan(firstKey: span.firstKey, rank: rank - span.count + 1, count: span.count)
    guard rank == links.count else { throw EspalierError.cyclicStore }
    return rank
  }

  private func saveSpan(firstKey: Int64, rank: Int, count: Int) throws {
    guard count > 0 else { return }
    try connection.execute(
      "INSERT INTO base_span (log, first_key, rank, count) VALUES (?, ?, ?, ?)", log, firstKey,
      rank, count)
  }

  private func saveEnds(_ ends: [Int]) throws {
    for (number, end) in ends.enumerated() {
      try connection.execute(
        "UPDATE base_chunk SET end_rank = ? WHERE log = ? AND number = ?", end, log, number)
    }
  }
}

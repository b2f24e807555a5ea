import EspalierSQLite

/// A synced tree's base. The store keeps no copy of it, but makes its chunks from the nodes.
struct SyncedBase {
  private typealias Link = (parent: Int64, position: Int64, key: Int64)

  /// Selects the spans of the log `?1` that hold the ranks from `?2` up to `?3`, cut to those.
  private static let spans: SQL = """
    SELECT first_key - rank, max(rank, ?2), min(rank + count, ?3) - 1
    FROM base_span INDEXED BY base_span_by_rank
    WHERE log = ?1 AND rank < ?3
      AND rank >= (SELECT ifnull(max(rank), 0) FROM base_span WHERE log = ?1 AND rank <= ?2)
    ORDER BY rank
    """

  let synced: SyncedTree

  private var connection: Connection { synced.connection }
  private var log: Int64 { synced.log.key }

  /// Makes the nodes that are there the base.
  func establish(progress: (Double) throws -> Void = { _ in }) throws {
    let count = try writeSpans()
    var chunk = BaseText()
    var rank = 0
    var hashes: [String] = []
    var ends: [Int] = []
    var bytes = 0
    try forEachLine(count: count) { line in
      guard line.data.count <= Limits.dataBytes else {
        throw EspalierError(
          .limitExceeded,
          "the data of \(quoted(line.id.text)) has \(line.data.count) bytes, and the limit for a base is \(Limits.dataBytes); remove some keys, or import into a tree that is synced already"
        )
      }
      chunk.append(line)
      rank += 1
      bytes += line.id.count + line.name.count + line.data.count
      guard chunk.isFull || rank == count else { return }
      hashes.append(chunk.bytes.withUnsafeBufferPointer(SHA256.hex))
      ends.append(rank)
      chunk = BaseText()
      try progress(Double(rank) / Double(count))
    }
    let manifest = BaseManifest(origin: BaseManifest.origin(of: hashes), ends: ends)
    try manifest.check()
    try synced.log.setBase(manifest)
    synced.log.arrivedCount = count
    synced.log.size += LogSize(text: bytes, total: bytes)
    try synced.log.save()
  }

  /// Makes the chunk with a number from the nodes and the tracked rows.
  func chunk(_ number: Int) throws -> [UInt8] {
    var packer = Packer(capacity: BaseManifest.chunkBytes)
    try forEachRow(in: synced.log.manifest().ranks(ofChunk: number)) { rank, row in
      row.pack(into: &packer, rank: rank)
    }
    return packer.bytes
  }

  /// Visits the rows that `chunk` gives.
  static func forEachRow(
    of manifest: BaseManifest, chunk: (Int) throws -> [UInt8],
    _ body: (Int, BaseRow.View) throws -> Void
  ) throws {
    for number in manifest.ends.indices {
      try BasePiece(firstRank: manifest.ranks(ofChunk: number).lowerBound, bytes: chunk(number))
        .forEachRow(body)
    }
  }

  func forEachRow(_ body: (Int, BaseRow.View) throws -> Void) throws {
    let manifest = try synced.log.manifest()
    for number in manifest.ends.indices {
      try forEachRow(in: manifest.ranks(ofChunk: number), body)
    }
  }

  /// Stores the spans for the ranks of some rows, whose keys follow one another. Nil is a row with no rank.
  func saveSpans(firstKey: Int64, ranks: some Sequence<Int?>) throws {
    var span: (firstKey: Int64, rank: Int, count: Int) = (0, 0, 0)
    for case (let key, let rank?) in zip(firstKey..., ranks) {
      if key != span.firstKey + Int64(span.count) || rank != span.rank + span.count {
        try saveSpan(firstKey: span.firstKey, rank: span.rank, count: span.count)
        span = (key, rank, 0)
      }
      span.count += 1
    }
    try saveSpan(firstKey: span.firstKey, rank: span.rank, count: span.count)
  }

  /// Visits the rows of some ranks in their order. Each is a tracked row, or else comes from its node.
  private func forEachRow(in ranks: Range<Int>, _ body: (Int, BaseRow.View) throws -> Void) throws {
    var tracked = try connection.all(
      "SELECT rank, body, id_hash FROM base_node WHERE log = ? AND rank >= ? AND rank < ? ORDER BY rank",
      log, ranks.lowerBound, ranks.upperBound
    ) { row in
      var packer = Packer()
      try BaseRow.View(stored: row.blob(1), idHash: row.blob(2), rank: row.int(0)).pack(
        into: &packer, rank: row.int(0))
      return BasePiece(firstRank: row.int(0), bytes: packer.bytes)
    }[...]
    var next = ranks.lowerBound
    func visitTracked() throws {
      while tracked.first?.firstRank == next {
        try tracked.removeFirst().forEachRow(body)
        next += 1
      }
    }
    try connection.each(Self.spans, log, ranks.lowerBound, ranks.upperBound) { span in
      let offset = span.int64(0)
      let first = span.int64(1) &+ offset
      try connection.each(
        """
        SELECT key - ?4, iif(parent >= ?2 AND parent < key, parent - ?4, \(SyncedTree.rank(of: "node.parent"))),
          id, name, lazy, data
        FROM node WHERE key BETWEEN ?2 AND ?3
        """, log, first, span.int64(2) &+ offset, offset
      ) { row in
        try visitTracked()
        guard row.int(0) == next else { return }
        let view = BaseRow.View(row, from: 1)
        guard (0..<next).contains(view.parent) else { return }
        try body(next, view)
        next += 1
      }
    }
    try visitTracked()
    // Its pages are read once, and a join in this process needs the memory.
    try connection.execute("PRAGMA shrink_memory")
    guard next == ranks.upperBound else {
      throw EspalierError.damaged(
        "the synced tree \(quoted(synced.log.name)) no longer gives its base")
    }
  }

  private func forEachLine(count: Int, _ body: (BaseText.Line) throws -> Void) throws {
    try connection.each(Self.spans, log, 1, count + 1) { span in
      try connection.each(
        """
        SELECT node.id, above.id, node.name, node.lazy, node.data
        FROM node CROSS JOIN node AS above ON above.key = node.parent WHERE node.key BETWEEN ? AND ?
        """, span.int64(1) &+ span.int64(0), span.int64(2) &+ span.int64(0)
      ) {
        try body(
          BaseText.Line(
            id: $0.bytes(0), parent: $0.bytes(1), name: $0.bytes(2), isLazy: $0.bool(3),
            data: $0.bytes(4)))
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
}

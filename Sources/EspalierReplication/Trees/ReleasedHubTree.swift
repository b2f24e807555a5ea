import EspalierBase

/// A tree as a hub of release 1.1 stored it, on a file or on PostgreSQL.
package struct ReleasedHubTree {
  private static let batchSize: Int = 5_000

  private let chunkCount: Int
  private let chunk: (Int) throws -> String
  private let forEachChange: ((ReleasedChange) throws -> Void) throws -> Void

  package init(
    chunkCount: Int, chunk: @escaping (Int) throws -> String,
    forEachChange: @escaping ((ReleasedChange) throws -> Void) throws -> Void
  ) {
    self.chunkCount = chunkCount
    self.chunk = chunk
    self.forEachChange = forEachChange
  }

  /// Writes the tree into empty tables, and returns false if its base is no tree.
  ///
  /// That hub checked only a base's hashes. No device can have such a base, or have joined it.
  ///
  /// - Parameter saveEnds: Stores the last rank of each chunk.
  package func convert(into tables: any LogTables, saveEnds: ([Int]) throws -> Void) throws -> Bool
  {
    var strikes = ReleasedStrikes()
    var ranks: [NodeID: Int] = [:]
    try forEachChange { change in
      strikes.add(change)
      for id in change.ids { ranks[id] = 0 }
    }
    guard let ends = try convertBase(into: tables, noting: &ranks) else { return false }
    try saveEnds(ends)
    func key(of id: NodeID) -> NodeKey {
      ranks[id].flatMap { $0 > 0 ? NodeKey(rank: $0) : nil } ?? NodeKey(hashing: id.text)
    }
    var batch: [TreeChange] = []
    var bytes = 0
    func flush() throws {
      var relay = RelayMerge(into: tables)
      try relay.merge(EntryGroups(batch))
      batch = []
      bytes = 0
    }
    try forEachChange { change in
      let entries = try change.entries(key: key)
      batch.append(
        TreeChange(node: key(of: change.node), entries: entries + strikes.strikes(of: entries)))
      bytes += batch[batch.count - 1].bytes
      if batch.count == Self.batchSize || bytes > SyncFormat.batchBytes { try flush() }
    }
    try flush()
    try tables.renumber()
    try tables.save()
    return true
  }

  /// Packs the base, and returns the ends of its chunks. It fills in the ranks of the ids that the log names.
  private func convertBase(into tables: any LogTables, noting ranks: inout [NodeID: Int]) throws
    -> [Int]?
  {
    var path: [(id: NodeID, rank: Int)] = [(.anchor, 0)]
    var ends: [Int] = []
    var rank = 0
    for number in 0..<chunkCount {
      let text = try chunk(number)
      let first = rank + 1
      var packer = Packer()
      let checked = try? text.withBytes { bytes in
        try BaseText.read(bytes) { line in
          let id = NodeID(line.id.text)
          while let last = path.last, !last.id.text.withBytes(line.parent.equals) {
            path.removeLast()
          }
          guard let parent = path.last?.rank else { throw Unpacker.malformed }
          rank += 1
          BaseRow.View(
            parent: parent, id: line.id, name: line.name, isLazy: line.isLazy, data: line.data
          )
          .pack(into: &packer, rank: rank)
          path.append((id, rank))
          if ranks[id] != nil { ranks[id] = rank }
        }
        return try BasePiece(firstRank: first, bytes: packer.bytes).checkedPieces(
          for: first..<rank + 1)
      }
      guard let checked else { return nil }
      try tables.write(checked.pieces)
      tables.size += checked.size
      ends.append(rank)
    }
    tables.arrivedCount = rank
    return ends
  }
}

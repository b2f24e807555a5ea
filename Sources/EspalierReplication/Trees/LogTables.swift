import EspalierBase

/// Where a tree's log and its packed base are stored, as one transaction sees them.
package protocol LogTables: AnyObject, TreeLog {
  var size: LogSize { get set }
  /// How many nodes of the base have arrived.
  var arrivedCount: Int { get set }
  var newestStamp: Int64 { get set }

  /// The rows of some keys, in any order.
  func rows(of keys: [NodeKey]) throws -> [LogRow]

  /// Moves the log's end on by one, and returns the number for the new row.
  func nextSequence() -> Int64

  /// Stores rows under their numbers, and deletes those that are empty.
  func write(changed: [LogRow], added: [LogRow]) throws

  /// The pieces of the base that hold any of some ranks, in their order.
  func pieces(holding ranks: ClosedRange<Int>) throws -> [BasePiece]

  func write(_ pieces: [BasePiece]) throws

  /// Makes every cursor into the log misfit, so that each peer exchanges all of it again.
  func renumber() throws

  /// Hears that text has gone, of which no trace is to stay in the files.
  func didForget()

  /// Stores the log's end and the properties above, after the last write.
  func save() throws
}

extension LogTables {
  package func chunk(_ number: Int) throws -> [UInt8] {
    try pieces(holding: ClosedRange(manifest().ranks(ofChunk: number))).flatMap(\.bytes)
  }

  package func title() throws -> String? {
    try NodeLog.title(in: rows(of: [.top]))
  }

  /// The first chunk that has yet to arrive.
  package func missingChunk() throws -> Int? {
    try manifest().chunk(after: arrivedCount)
  }

  /// Stores the chunk that is missing, and refuses a malformed one. Any other is ignored, as a repeat must be.
  package func add(chunk bytes: [UInt8], number: Int) throws {
    let ranks = try manifest().ranks(ofChunk: number)
    guard ranks.lowerBound == arrivedCount + 1 else { return }
    let checked = try EspalierError.locating("chunk \(number) of the base") {
      try BasePiece(firstRank: ranks.lowerBound, bytes: bytes).checkedPieces(for: ranks)
    }
    try write(checked.pieces)
    size += checked.size
    arrivedCount += ranks.count
    try save()
  }

  /// Writes what has changed for some keys, other than their rows of the base.
  package func write(_ nodes: inout [NodeLog], peerTag: Int64 = 0) throws {
    var changed: [LogRow] = []
    var added: [LogRow] = []
    for index in nodes.indices {
      let rows = nodes[index].save(peerTag: peerTag, nextSequence: nextSequence)
      changed += rows.changed
      added += rows.added
      size += rows.growth
    }
    try write(changed: changed, added: added)
  }

  package func needsMending(now: Int64) -> Bool {
    newestStamp > StampClock.mendingHorizon(now: now)
  }

  /// Mends the stamps that are far ahead, and returns the keys that had any.
  @discardableResult
  package func mendStamps(now: Int64) throws -> Set<NodeKey> {
    let horizon = StampClock.mendingHorizon(now: now)
    var keys: Set<NodeKey> = []
    var newest: Int64 = 0
    try scan(after: 0) { _, change in
      for entry in try change.entries() {
        if entry.newestStamp > horizon { keys.insert(change.node) }
        newest = max(newest, entry.mended(past: horizon).newestStamp)
      }
      return true
    }
    let mended = try rows(of: Array(keys)).map { old in
      var row = LogRow(
        sequence: old.sequence, node: old.node.mended(past: horizon), body: [], peerTag: old.peerTag
      )
      row.set(try old.entries().map { $0.mended(past: horizon) })
      size.total += row.bytes - old.bytes
      return row
    }
    try write(changed: mended, added: [])
    newestStamp = newest
    try renumber()
    try save()
    return Set(mended.map(\.node))
  }
}

import EspalierBase

/// Consecutive rows of a base, packed. A base travels in large ones, and a hub keeps it in small ones, so that
/// erasing a row rewrites little.
package struct BasePiece: Sendable {
  /// The size at which a hub ends one.
  private static let keptBytes: Int = 16 << 10

  package let firstRank: Int
  package var bytes: [UInt8]

  package init(firstRank: Int, bytes: [UInt8]) {
    self.firstRank = firstRank
    self.bytes = bytes
  }

  /// Visits the rows with their ranks.
  package func forEachRow(_ body: (_ rank: Int, BaseRow.View) throws -> Void) throws {
    try bytes.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      var rank = firstRank
      while !reader.isAtEnd {
        try body(rank, BaseRow.View(from: &reader, rank: rank))
        rank += 1
      }
    }
  }

  /// Checks that it holds well-formed rows with these ranks, and cuts it into pieces to keep.
  package func checkedPieces(for ranks: Range<Int>) throws -> (pieces: [BasePiece], size: LogSize) {
    try Limits.check("a chunk", bytes: bytes.count, limit: BaseManifest.largestChunk)
    var pieces: [BasePiece] = []
    var size = LogSize(text: 0, total: bytes.count)
    try bytes.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      var first = (rank: firstRank, offset: 0)
      for rank in ranks {
        let row = try BaseRow.View(from: &reader, rank: rank)
        try row.check()
        size.text += try row.textBytes
        guard reader.offset - first.offset >= Self.keptBytes || rank + 1 == ranks.upperBound else {
          continue
        }
        pieces.append(
          BasePiece(firstRank: first.rank, bytes: Array(reader.read(since: first.offset))))
        first = (rank + 1, reader.offset)
      }
      guard reader.isAtEnd else { throw Unpacker.malformed }
    }
    return (pieces, size)
  }

  /// Puts other rows in the place of those with their ranks.
  package mutating func replace(_ rows: [Int: BaseRow]) throws {
    var packer = Packer(capacity: bytes.count)
    try forEachRow { rank, view in
      if let row = rows[rank] {
        packer.add(raw: row.packed(rank: rank))
      } else {
        view.pack(into: &packer, rank: rank)
      }
    }
    bytes = packer.bytes
  }
}

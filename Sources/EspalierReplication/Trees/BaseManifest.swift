import EspalierBase

/// The hashes of the chunks of a *base*, which is a tree as it was when its sync was turned on.
package struct BaseManifest: Codable, Hashable, Sendable {
  /// The size of a full chunk, which ends with the first node that brings it this far.
  package static let chunkBytes: Int = 512 << 10
  /// The most bytes in a chunk: a full one and the largest node, with every byte of its text escaped.
  private static let largestChunk: Int =
    chunkBytes + Limits.dataBytes + 2 * Limits.nameBytes + 5 * Limits.idBytes
  package static let chunkLimit: Int = 32_768

  package let hashes: [String]
  /// The size of all the chunks.
  package let bytes: Int

  package init(hashes: [String], bytes: Int) {
    self.hashes = hashes
    self.bytes = bytes
  }

  /// The name of the base, which two trees must share in order to merge.
  package var origin: String { SHA256.hex(of: hashes.map { $0 + "\n" }.joined()) }

  package func check(origin expected: String) throws {
    guard hashes.count <= Self.chunkLimit, (0...hashes.count * Self.largestChunk).contains(bytes)
    else {
      throw EspalierError(
        .limitExceeded,
        "a base has at most \(Self.chunkLimit) chunks, of up to \(Self.largestChunk) bytes")
    }
    guard hashes.allSatisfy({ $0.utf8.count == 64 }), origin == expected else {
      throw EspalierError(.invalidInput, "the hashes of the base's chunks do not give its origin")
    }
  }

  /// Refuses a base that is larger than its manifest states, since a quota goes by the stated size.
  package static func check(arrived: Int64, stated: Int) throws {
    guard arrived <= stated else {
      throw EspalierError(.invalidInput, "the base is larger than its manifest says")
    }
  }

  package static func check(chunk text: String, hash: String) throws {
    try Limits.check("a chunk", bytes: text.utf8.count, limit: largestChunk)
    guard SHA256.hex(of: text) == hash else {
      throw EspalierError(.invalidInput, "a chunk of the base has the wrong hash; it was not taken")
    }
  }
}

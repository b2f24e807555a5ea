import EspalierBase

/// How a base is cut into the *chunks* in which it travels.
package struct BaseManifest: Codable, Hashable, Sendable {
  /// The size of a full chunk's text, which ends with the first node that brings it this far.
  package static let chunkBytes: Int = 512 << 10
  /// The most bytes in a packed chunk. Hashes in the place of short text can make one grow.
  package static let largestChunk: Int = 4 << 20
  package static let chunkLimit: Int = 32_768

  /// The name of the base, which two trees must share in order to merge.
  package let origin: String
  /// The last rank of each chunk.
  package let ends: [Int]

  package init(origin: String, ends: [Int]) {
    self.origin = origin
    self.ends = ends
  }

  /// The origin of a base whose chunks have these hashes.
  package static func origin(of hashes: [String]) -> String {
    SHA256.hex(of: hashes.map { $0 + "\n" }.joined())
  }

  package var nodeCount: Int { ends.last ?? 0 }

  /// The ranks in a chunk, or an error if none has that number.
  package func ranks(ofChunk number: Int) throws -> Range<Int> {
    guard ends.indices.contains(number) else {
      throw EspalierError(.invalidInput, "the base has no chunk \(number)")
    }
    return (number == 0 ? 0 : ends[number - 1]) + 1..<ends[number] + 1
  }

  /// The first chunk that is missing when so many nodes have arrived.
  package func chunk(after count: Int) -> Int? {
    ends.firstIndex { $0 > count }
  }

  package func check() throws {
    guard ends.count <= Self.chunkLimit, nodeCount <= NodeKey.lastRank else {
      throw EspalierError(.limitExceeded, "a base has at most \(Self.chunkLimit) chunks")
    }
    guard origin.utf8.count == 64, origin.allSatisfy(\.isHexDigit),
      zip([0] + ends, ends).allSatisfy(<)
    else {
      throw EspalierError(
        .invalidInput, "a manifest needs an origin of 64 hexadecimal digits, and rising ends")
    }
  }
}

import EspalierBase

/// What a synced tree's log knows a node by, and which says nothing of its id: its rank if it is in the
/// base, and otherwise a hash of its id.
///
/// The few entries that are about no node have keys of other kinds, so that all are found in one way.
package struct NodeKey: Hashable, Comparable, Sendable {
  /// What a key stands for. It is the key's first byte, which for a hash is 4 or more.
  package enum Kind: UInt8, Sendable {
    case rank, range, author, undo, hash
  }

  /// The parent of the top nodes.
  package static let top: NodeKey = NodeKey(rank: 0)
  /// The greatest rank.
  package static let lastRank: Int = Int(Int32.max) - 1

  /// An odd number that differs from run to run, so that nobody can choose keys that share a hash.
  private static let spread: UInt64 = .random(in: 0...UInt64.max) | 1

  private let high: UInt32
  private let low: UInt64

  package init(_ kind: Kind, _ number: Int64) {
    high = UInt32(kind.rawValue) << 24
    low = UInt64(truncatingIfNeeded: number)
  }

  package init(rank: Int) {
    self.init(.rank, Int64(rank))
  }

  /// The first 12 bytes of an id's SHA-256, with 4 added to a first byte that is less.
  package init(hashing id: Bytes) {
    let words = SHA256.words(of: id)
    let first = UInt32(Kind.hash.rawValue) << 24
    high = words[0] < first ? words[0] + first : words[0]
    low = UInt64(words[1]) << 32 | UInt64(words[2])
  }

  package init(hashing id: String) {
    self = id.withBytes(NodeKey.init(hashing:))
  }

  package init(bytes: Bytes) throws {
    var reader = Unpacker(bytes)
    try self.init(from: &reader)
    guard reader.isAtEnd else { throw Unpacker.malformed }
  }

  /// Reads keys that follow one another.
  package static func all(in bytes: Bytes) throws -> [NodeKey] {
    var reader = Unpacker(bytes)
    var keys: [NodeKey] = []
    while !reader.isAtEnd { keys.append(try NodeKey(from: &reader)) }
    return keys
  }

  init(from reader: inout Unpacker) throws {
    let first = try reader.byte()
    let isHash = first >= Kind.hash.rawValue
    high = try UInt32(first) << 24 | (isHash ? UInt32(reader.number(size: 3)) : 0)
    low = try reader.number(size: first >= Kind.undo.rawValue ? 8 : 4)
  }

  package var kind: Kind { Kind(rawValue: UInt8(high >> 24)) ?? .hash }

  /// The rank, the first rank of a range, an author's number, or the stamp of an undo.
  package var number: Int64 { Int64(truncatingIfNeeded: low) }

  /// The rank of a node of the base.
  package var rank: Int? { high == 0 && low > 0 ? Int(clamping: low) : nil }

  package var isNode: Bool { kind == .hash || rank != nil }

  /// Its bytes, which sort as keys do.
  package var bytes: [UInt8] {
    var packer = Packer(capacity: 12)
    pack(into: &packer)
    return packer.bytes
  }

  func pack(into packer: inout Packer) {
    if kind == .hash { packer.add(UInt64(high), size: 4) } else { packer.add(byte: kind.rawValue) }
    packer.add(low, size: kind == .hash || kind == .undo ? 8 : 4)
  }

  /// Hashes one word, which takes half of the time that two would.
  package func hash(into hasher: inout Hasher) {
    hasher.combine(low ^ UInt64(high) &* Self.spread)
  }

  package static func < (left: NodeKey, right: NodeKey) -> Bool {
    (left.high, left.low) < (right.high, right.low)
  }
}

import EspalierBase

/// Writes numbers and text in the packed form of a synced tree, which `docs/tree-messages.md` describes.
package struct Packer {
  package private(set) var bytes: [UInt8] = []

  package init(capacity: Int = 0) {
    bytes.reserveCapacity(capacity)
  }

  package mutating func add(byte: UInt8) {
    bytes.append(byte)
  }

  /// Adds a number in as few bytes as it needs: seven bits in each, the lowest first.
  mutating func add(number: UInt64) {
    var rest = number
    while rest >= 0x80 {
      bytes.append(UInt8(truncatingIfNeeded: rest) | 0x80)
      rest >>= 7
    }
    bytes.append(UInt8(truncatingIfNeeded: rest))
  }

  mutating func add(count: Int) {
    add(number: UInt64(count))
  }

  /// Adds a number that may be negative, with its sign in the lowest bit.
  package mutating func add(signed number: Int64) {
    add(number: UInt64(bitPattern: number << 1 ^ number >> 63))
  }

  /// Adds the lowest bytes of a number, the highest of them first.
  mutating func add(_ number: UInt64, size: Int) {
    for index in (0..<size).reversed() {
      bytes.append(UInt8(truncatingIfNeeded: number &>> UInt64(8 &* index)))
    }
  }

  package mutating func add(raw run: some Collection<UInt8>) {
    bytes.append(contentsOf: run)
  }

  /// Adds some bytes after their count.
  mutating func add(counted run: Bytes) {
    add(count: run.count)
    bytes.append(contentsOf: run)
  }

  mutating func add(text: String) {
    text.withBytes { add(counted: $0) }
  }
}

/// Reads what a `Packer` wrote, and throws where that is cut off or out of range.
package struct Unpacker {
  private let bytes: Bytes
  private(set) var offset: Int = 0

  package init(_ bytes: Bytes) {
    self.bytes = bytes
  }

  static var malformed: EspalierError {
    EspalierError(.invalidInput, "a packed part of a synced tree is cut off or malformed")
  }

  var isAtEnd: Bool { offset == bytes.count }

  package mutating func byte() throws -> UInt8 {
    guard offset < bytes.count else { throw Self.malformed }
    offset &+= 1
    return bytes[offset &- 1]
  }

  mutating func number() throws -> UInt64 {
    var number: UInt64 = 0
    var shift: UInt64 = 0
    while shift < 64 {
      let byte = try byte()
      number |= UInt64(byte & 0x7F) &<< shift
      guard byte >= 0x80 else { return number }
      shift &+= 7
    }
    throw Self.malformed
  }

  mutating func count(upTo limit: Int) throws -> Int {
    let number = try number()
    guard number <= UInt64(limit) else { throw Self.malformed }
    return Int(number)
  }

  package mutating func signed() throws -> Int64 {
    let number = try number()
    return Int64(bitPattern: number >> 1) ^ -Int64(number & 1)
  }

  mutating func number(size: Int) throws -> UInt64 {
    try raw(size).reduce(0) { $0 &<< 8 | UInt64($1) }
  }

  mutating func raw(_ count: Int) throws -> Bytes {
    guard count <= bytes.count &- offset else { throw Self.malformed }
    offset &+= count
    return bytes.part(offset &- count..<offset)
  }

  mutating func counted() throws -> Bytes {
    try raw(count(upTo: bytes.count))
  }

  mutating func text() throws -> String {
    try counted().text
  }

  /// What has been read since an earlier `offset`.
  func read(since start: Int) -> Bytes {
    bytes.part(start..<offset)
  }
}

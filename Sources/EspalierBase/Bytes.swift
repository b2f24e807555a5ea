import EspalierSystem

/// UTF-8 text that someone else owns.
@usableFromInline
package typealias Bytes = UnsafeBufferPointer<UInt8>

extension Bytes {
  @inlinable package static var empty: Bytes { Bytes(start: nil, count: 0) }

  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }

  @inlinable
  package func equals(_ other: Bytes) -> Bool {
    guard count == other.count else { return false }
    guard let left = baseAddress, let right = other.baseAddress else { return true }
    return memcmp(left, right, count) == 0
  }

  /// Whether it comes first, byte by byte.
  @inlinable
  package func precedes(_ other: Bytes) -> Bool {
    guard let left = baseAddress, let right = other.baseAddress else { return count < other.count }
    let order = memcmp(left, right, Swift.min(count, other.count))
    return order == 0 ? count < other.count : order < 0
  }

  /// The bytes in a range, numbered from 0.
  @inlinable
  package func part(_ range: Range<Int>) -> Bytes {
    Bytes(rebasing: self[range])
  }

  /// The eight bytes from an offset.
  @inlinable
  package func word(at offset: Int) -> UInt64 {
    UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: offset, as: UInt64.self)
  }

  @inlinable package var withoutOuterSpaces: Slice<Bytes> {
    var rest = drop { $0 == UInt8(ascii: " ") }
    while rest.last == UInt8(ascii: " ") { rest.removeLast() }
    return rest
  }

  /// The offset of the first byte from `start` that fails a test, or the end.
  @inlinable
  package func skipping(from start: Int, while test: (UInt8) -> Bool) -> Int {
    var index = start
    while index < count, test(self[index]) { index += 1 }
    return index
  }

  /// The character that starts at an offset, and the offset of its end.
  @inlinable
  package func scalar(at start: Int) -> (scalar: Unicode.Scalar, end: Int) {
    let lead = self[start]
    guard lead >= 0xC0 else { return (Unicode.Scalar(lead), start + 1) }
    let length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4
    let end = Swift.min(start + length, count)
    var value = UInt32(lead & (0x7F >> length))
    for next in start + 1..<end {
      guard self[next] & 0xC0 == 0x80 else { return ("\u{FFFD}", next) }
      value = value << 6 | UInt32(self[next] & 0x3F)
    }
    return (Unicode.Scalar(value) ?? "\u{FFFD}", end)
  }
}

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }

  @inlinable package var asciiLowercased: UInt8 {
    self &- UInt8(ascii: "A") < 26 ? self | 0x20 : self
  }
}

extension String {
  @inlinable
  package func withBytes<Value>(_ body: (Bytes) throws -> Value) rethrows -> Value {
    var text = self
    return try text.withUTF8(body)
  }
}

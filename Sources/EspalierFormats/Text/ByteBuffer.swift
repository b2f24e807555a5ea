import Espalier

/// Growing bytes. Unlike an array, it lends them without a closure.
package struct ByteBuffer: ~Copyable {
  private var storage: UnsafeMutablePointer<UInt8>
  private var capacity: Int
  package private(set) var count: Int = 0

  package init(capacity: Int = 256) {
    self.capacity = max(capacity, 1)
    storage = Self.allocate(self.capacity)
  }

  deinit {
    storage.deallocate()
  }

  /// The contents, which are valid until the next change.
  package var bytes: Bytes { Bytes(start: storage, count: count) }

  package mutating func removeAll() {
    count = 0
  }

  @inline(__always)
  package mutating func append(_ byte: UInt8) {
    reserve(1)
    storage[count] = byte
    count += 1
  }

  package mutating func append(_ bytes: Bytes) {
    guard let start = bytes.baseAddress else { return }
    reserve(bytes.count)
    (storage + count).update(from: start, count: bytes.count)
    count += bytes.count
  }

  package mutating func append(_ text: String) {
    text.withBytes { append($0) }
  }

  package mutating func append(_ number: Int) {
    if number < 0 { append(UInt8(ascii: "-")) }
    var unit: UInt = 1
    while unit <= number.magnitude / 10 { unit *= 10 }
    while unit > 0 {
      append(UInt8(ascii: "0") + UInt8(number.magnitude / unit % 10))
      unit /= 10
    }
  }

  mutating func overwrite(from offset: Int, with bytes: Bytes) {
    _ = UnsafeMutableBufferPointer(start: storage + offset, count: count - offset).update(
      fromContentsOf: bytes)
  }

  package mutating func removeLast(_ count: Int) {
    self.count -= count
  }

  mutating func removeFirst(_ count: Int) {
    self.count -= count
    storage.update(from: storage + count, count: self.count)
  }

  /// Makes room for bytes that come from input, or refuses them if there is no memory.
  @inline(__always)
  mutating func makeRoom(for extra: Int) throws {
    guard count + extra > capacity else { return }
    try LargeMemory.require(max(capacity * 2, count + extra))
    grow(by: extra)
  }

  /// Lets `fill` write up to `limit` bytes at the end, and keeps as many as it returns.
  mutating func append(
    upTo limit: Int, _ fill: (UnsafeMutablePointer<UInt8>) throws -> Int
  ) rethrows {
    reserve(limit)
    count += try fill(storage + count)
  }

  private static func allocate(_ capacity: Int) -> UnsafeMutablePointer<UInt8> {
    LargeMemory.allocate(capacity).bindMemory(to: UInt8.self, capacity: capacity)
  }

  @inline(__always)
  private mutating func reserve(_ extra: Int) {
    if count + extra > capacity { grow(by: extra) }
  }

  private mutating func grow(by extra: Int) {
    capacity = max(capacity * 2, count + extra)
    let larger = Self.allocate(capacity)
    larger.update(from: storage, count: count)
    storage.deallocate()
    storage = larger
  }
}

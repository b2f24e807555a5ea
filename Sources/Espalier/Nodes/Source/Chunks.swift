/// Bytes that are only added to, and never move.
struct Chunks: ~Copyable {
  struct Chunk {
    let start: UnsafeMutablePointer<UInt8>
    let capacity: Int
    /// The number of its first entry.
    let firstEntry: Int
    var size: Int = 0
  }

  private static let firstCapacity: Int = 1 << 16

  private(set) var all: [Chunk] = []
  private var entryCount: Int = 0
  private let capacity: Int

  init(of capacity: Int) {
    self.capacity = capacity
  }

  deinit {
    for chunk in all { chunk.start.deallocate() }
  }

  mutating func makeRoom(for size: Int) throws {
    guard all.last.map({ $0.size + size > $0.capacity }) ?? true else { return }
    let capacity = max(
      size, all.last.map { min(8 * $0.capacity, self.capacity) } ?? Self.firstCapacity)
    try LargeMemory.require(capacity)
    let start = LargeMemory.allocate(capacity).bindMemory(to: UInt8.self, capacity: capacity)
    all.append(Chunk(start: start, capacity: capacity, firstEntry: entryCount))
  }

  /// Lets `write` add an entry for which room has been made, and returns its offset in the last chunk.
  @discardableResult
  mutating func append(_ write: (inout UnsafeMutablePointer<UInt8>) -> Void) -> Int {
    let chunk = all[all.count - 1]
    var next = chunk.start + chunk.size
    write(&next)
    all[all.count - 1].size = next - chunk.start
    entryCount += 1
    return chunk.size
  }
}

extension Bytes {
  func write(to next: inout UnsafeMutablePointer<UInt8>) {
    guard let baseAddress else { return }
    next.update(from: baseAddress, count: count)
    next += count
  }
}

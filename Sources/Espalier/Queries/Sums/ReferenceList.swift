/// The distinct texts by which numbers refer to nodes, each with its row of numbers.
struct ReferenceList {
  struct Entry {
    /// Where its text ends.
    fileprivate let end: Int
    let row: Int32
    /// The first line of a file that has it, or 0.
    let line: UInt32
  }

  private(set) var entries: [Entry] = []
  private var text: [UInt8] = []
  private var capacity: Int = 0
  private var index: TextIndex = TextIndex(capacity: 1)

  func reference(_ number: Int) -> String { withText(of: number, \.text) }

  func number(of reference: Bytes) -> Int? {
    index.find(reference.quickHash()) { withText(of: $0, reference.equals) }
  }

  /// Adds a reference that it lacks.
  mutating func add(_ reference: Bytes, row: Int32, line: Int) throws {
    if entries.count == capacity { try grow() }
    if case let size = text.count + reference.count, size > text.capacity {
      try LargeMemory.require(2 * size)
      text.reserveLargeCapacity(2 * size)
    }
    text += reference
    index.insert(entries.count, hash: reference.quickHash())
    entries.append(Entry(end: text.count, row: row, line: UInt32(clamping: line)))
  }

  private func withText<Value>(of number: Int, _ body: (Bytes) -> Value) -> Value {
    let range = (number == 0 ? 0 : entries[number - 1].end)..<entries[number].end
    return text.withUnsafeBufferPointer { body($0.part(range)) }
  }

  private mutating func grow() throws {
    guard capacity < 1 << 30 else {
      throw EspalierError(.limitExceeded, "one sum takes at most \(capacity) different nodes")
    }
    capacity = max(4 * capacity, 1_024)
    try LargeMemory.require(24 * capacity)
    entries.reserveLargeCapacity(capacity)
    index = TextIndex(capacity: capacity)
    for number in entries.indices {
      index.insert(number, hash: withText(of: number) { $0.quickHash() })
    }
  }
}

/// Runs of bytes in one buffer, which come and go at its end. That spares an allocation for each.
struct ByteStack {
  /// All the runs, followed by the bytes of the next so far.
  var bytes: [UInt8] = []
  private var ends: [Int] = []

  var count: Int { ends.count }

  subscript(index: Int) -> ArraySlice<UInt8> { bytes[range(of: index)] }

  /// Makes a run of the bytes that have been appended since the last.
  mutating func endRun() throws {
    try ends.requireRoomToAppend()
    if bytes.count > bytes.capacity / 2, ends.count % 4_096 == 0 {
      try LargeMemory.require(2 * bytes.capacity)
    }
    ends.append(bytes.count)
  }

  mutating func removeAll(from index: Int) {
    ends.removeLast(count - index)
    bytes.removeLast(bytes.count - (ends.last ?? 0))
  }

  /// The indexes of the runs from one on, in the order of their bytes. Equal ones keep theirs.
  func sortedIndexes(from first: Int) -> [Int] {
    bytes.withUnsafeBufferPointer { all in
      (first..<count).sorted { all.part(range(of: $0)).precedes(all.part(range(of: $1))) }
    }
  }

  private func range(of index: Int) -> Range<Int> {
    (index == 0 ? 0 : ends[index - 1])..<ends[index]
  }
}

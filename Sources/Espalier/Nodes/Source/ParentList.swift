/// The ids that a source's records name as their parents. They are dropped once the records are linked.
final class ParentList {
  enum Entry {
    case id(Bytes)
    /// The index of an earlier record.
    case record(Int)
  }

  @exclusivity(unchecked) private var chunks: Chunks = Chunks(of: 1 << 20)

  /// The number of parts that can be gone through side by side.
  var partCount: Int { chunks.all.count }

  func append(_ parent: Entry) throws {
    let (number, text): (Int, Bytes) =
      switch parent {
      case .id(let id): (id.count << 1, id)
      case .record(let index): (index << 1 | 1, .empty)
      }
    try chunks.makeRoom(for: Varint.maxSize + text.count)
    chunks.append {
      Varint.write(number, to: &$0)
      text.write(to: &$0)
    }
  }

  func forEach(inPart part: Int, _ body: (_ child: Int, _ parent: Entry) throws -> Void) rethrows {
    let chunk = chunks.all[part]
    var next = chunk.start
    var child = chunk.firstEntry
    while next < chunk.start + chunk.size {
      let number = Varint.read(from: &next)
      let count = number & 1 == 0 ? number >> 1 : 0
      try body(
        child, number & 1 == 0 ? .id(Bytes(start: next, count: count)) : .record(number >> 1))
      next += count
      child += 1
    }
  }
}

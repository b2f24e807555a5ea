/// The text of every node of a source, packed: a `String` for each field would take five times the
/// memory. One thread fills it, and it is shared only once it is part of a `TreeSource`, which never
/// changes it.
///
/// A record is its traits, four varints and its text. The varints are its line, counted from its group's,
/// and the lengths of its id, name and data. Data that many nodes have is kept once, and named by number.
package final class SourceRecords: @unchecked Sendable {
  /// One node's fields, valid for as long as the records are.
  package struct Record {
    package let id: Bytes
    package let name: Bytes
    package let data: Bytes
    package let traits: SourceTraits
    package let line: Int
  }

  private static let chunkSize: Int = 8 << 20
  private static let groupSize: Int = 64
  private static let sharedLimit: Int = 1_000

  @exclusivity(unchecked) private var chunks: Chunks = Chunks(of: SourceRecords.chunkSize)
  /// For each record, where it starts in its chunk.
  @exclusivity(unchecked) private var offsets: [UInt32] = []
  /// The chunk and the line of each group's first record.
  @exclusivity(unchecked) private var groups: [(chunk: Int32, line: UInt32)] = []
  @exclusivity(unchecked) private var shared: [Bytes] = []
  @exclusivity(unchecked) private var sharedIndex: TextIndex?
  @exclusivity(unchecked) private(set) var parents: ParentList = ParentList()
  /// The traits that any of the records has.
  @exclusivity(unchecked) package private(set) var traits: SourceTraits = []

  /// What the numbers in messages count. A source that is not text has no lines.
  package var unit: String = "line"
  /// Whether a node without the trait is known not to be lazy. Most files have no way to say.
  package var tellsLaziness: Bool = true
  /// Whether a lazy node is one whose children could not be read, so that the stored ones are to stay.
  package var isUnreadWhereLazy: Bool = false

  /// The ids that the source lists as deleted.
  package var deletedIDs: [NodeID] = []

  /// Whether only an empty parent stands for the top.
  var hasExactIDs: Bool = false
  /// Whether the data is a store's own, and so needs no check of its size.
  @exclusivity(unchecked) var holdsMergedData: Bool = false

  private let requiresIDs: Bool

  package init(requiresIDs: Bool = true) {
    self.requiresIDs = requiresIDs
  }

  package var count: Int { offsets.count }

  package subscript(index: Int) -> Record {
    let start = start(of: index)
    return record(index, at: start, traits: start.pointee)
  }

  /// Reads scattered records. Their first bytes are read in a loop of their own, so that cache misses overlap.
  func fetch(_ indexes: some Collection<Int>) -> [Record] {
    let starts = indexes.map(start) as [UnsafeMutablePointer<UInt8>]
    return zip(indexes, zip(starts, starts.map(\.pointee))).map {
      record($0, at: $1.0, traits: $1.1)
    }
  }

  @inline(__always)
  private func start(of index: Int) -> UnsafeMutablePointer<UInt8> {
    var chunk = Int(groups[index / Self.groupSize].chunk)
    while chunk + 1 < chunks.all.count, chunks.all[chunk + 1].firstEntry <= index { chunk += 1 }
    return chunks.all[chunk].start + Int(offsets[index])
  }

  @inline(__always)
  private func record(_ index: Int, at start: UnsafeMutablePointer<UInt8>, traits: UInt8) -> Record
  {
    var next = start + 1
    let line =
      groups[index / Self.groupSize].line &+ UInt32(truncatingIfNeeded: Varint.read(from: &next))
    let id = Varint.read(from: &next)
    let name = Varint.read(from: &next)
    let data = Varint.read(from: &next)
    return Record(
      id: Bytes(start: next, count: id), name: Bytes(start: next + id, count: name),
      data: data & 1 == 1 ? shared[data >> 1] : Bytes(start: next + id + name, count: data >> 1),
      traits: SourceTraits(rawValue: traits), line: Int(line))
  }

  func place(_ line: Int) -> String { "\(unit) \(line)" }

  /// Visits the id that each record names as its parent. A `TreeSource`'s records name none.
  package func forEachParent(_ body: (_ child: Int, _ parent: Bytes) throws -> Void) rethrows {
    for part in 0..<parents.partCount {
      try parents.forEach(inPart: part) { child, parent in
        switch parent {
        case .id(let id): try body(child, id)
        case .record(let index): try body(child, self[index].id)
        }
      }
    }
  }

  func forgetParents() {
    parents = ParentList()
  }

  /// Adds a node whose text is known to be UTF-8, and whose data to be compact JSON or empty.
  package func add(
    id: Bytes, parent: Bytes, name: Bytes, data: Bytes, traits: SourceTraits, line: Int
  ) throws {
    try add(Record(id: id, name: name, data: data, traits: traits, line: line), under: .id(parent))
  }

  /// Adds such a node under the record with an index, or with nil at the top.
  package func add(
    id: Bytes, under parent: Int?, name: Bytes, data: Bytes, traits: SourceTraits, line: Int
  ) throws {
    try add(
      Record(id: id, name: name, data: data, traits: traits, line: line),
      under: parent.map { .record($0) } ?? .id(.empty))
  }

  package func removeAll() {
    chunks = Chunks(of: Self.chunkSize)
    offsets = []
    groups = []
    shared = []
    sharedIndex = nil
    parents = ParentList()
    traits = []
  }

  func add(_ text: NodeText, under parent: NodeID, traits: SourceTraits, line: Int) throws {
    try text.id.text.withBytes { id in
      try parent.text.withBytes { parent in
        try text.name.withBytes { name in
          try (text.data ?? "").withBytes { data in
            try add(id: id, parent: parent, name: name, data: data, traits: traits, line: line)
          }
        }
      }
    }
  }

  private func add(_ record: Record, under parent: ParentList.Entry) throws {
    try EspalierError.locating(place(record.line)) {
      try Limits.checkNode(
        idBytes: requiresIDs ? record.id.count : max(record.id.count, 1),
        nameBytes: record.name.count,
        dataBytes: 0)
      if !holdsMergedData { try Limits.checkMergedData(record.data) }
      if case .id(let id) = parent {
        try Limits.check("the parent's id", bytes: id.count, limit: Limits.idBytes)
      }
      guard count < Int32.max - 1 else {
        throw EspalierError(.limitExceeded, "one source holds at most \(count) nodes")
      }
    }
    try offsets.requireRoomToAppend()
    try chunks.makeRoom(
      for: 4 * Varint.maxSize + record.id.count + record.name.count + record.data.count)
    // Nothing may fail after this, or the two lists would be out of step.
    try parents.append(parent)
    append(record)
  }

  private func append(_ record: Record) {
    let line = UInt32(clamping: record.line)
    if count % Self.groupSize == 0 { groups.append((Int32(chunks.all.count - 1), line)) }
    let linesOn = line &- groups[groups.count - 1].line
    let hash = record.data.isEmpty ? 0 : record.data.quickHash()
    let number =
      record.data.isEmpty ? nil : sharedIndex?.find(hash) { shared[$0].equals(record.data) }
    let data = number == nil ? record.data : .empty
    let offset = chunks.append { next in
      next.pointee = record.traits.rawValue
      next += 1
      Varint.write(Int(linesOn), to: &next)
      Varint.write(record.id.count, to: &next)
      Varint.write(record.name.count, to: &next)
      Varint.write(number.map { $0 << 1 | 1 } ?? data.count << 1, to: &next)
      record.id.write(to: &next)
      record.name.write(to: &next)
      data.write(to: &next)
    }
    offsets.append(UInt32(offset))
    traits.formUnion(record.traits)
    guard !data.isEmpty, shared.count < Self.sharedLimit else { return }
    if sharedIndex == nil { sharedIndex = TextIndex(capacity: Self.sharedLimit) }
    sharedIndex?.insert(shared.count, hash: hash)
    shared.append(self[count - 1].data)
  }
}

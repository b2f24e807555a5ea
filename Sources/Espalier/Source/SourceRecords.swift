/// The text of every node of a source, packed into large chunks: a `String` for each field would
/// take three times the memory. One thread fills it, and it is shared only once it is part of a
/// `TreeSource`, which never changes it.
package final class SourceRecords: @unchecked Sendable {
  struct Header {
    let line: UInt32
    let nameBytes: UInt32
    let dataBytes: UInt32
    let idBytes: UInt16
    let parentBytes: UInt16
    let traits: SourceTraits
  }

  /// One node's fields, valid for as long as the records are.
  package struct Record {
    private let start: UnsafeRawPointer
    private let header: Header

    fileprivate init(at start: UnsafeRawPointer) {
      self.start = start
      header = start.loadUnaligned(as: Header.self)
    }

    package var line: Int { Int(header.line) }
    package var traits: SourceTraits { header.traits }
    package var id: Bytes { field(after: 0, count: Int(header.idBytes)) }
    package var parent: Bytes { field(after: id.count, count: Int(header.parentBytes)) }
    package var name: Bytes { field(after: id.count + parent.count, count: Int(header.nameBytes)) }
    package var data: Bytes {
      field(after: id.count + parent.count + name.count, count: Int(header.dataBytes))
    }

    private func field(after offset: Int, count: Int) -> Bytes {
      let first = start + MemoryLayout<Header>.size + offset
      return Bytes(start: first.assumingMemoryBound(to: UInt8.self), count: count)
    }
  }

  private static let firstChunkSize: Int = 1 << 20
  private static let chunkSize: Int = 16 << 20

  private var chunks: [UnsafeMutableRawPointer] = []
  private var free: UnsafeMutableRawBufferPointer = .init(start: nil, count: 0)
  private var starts: [UnsafeRawPointer] = []
  /// The traits that any of the records has.
  private(set) var traits: SourceTraits = []

  /// What the numbers in messages count. A source that is not text has no lines.
  package var unit: String = "line"
  /// Whether a node without the trait is known not to be lazy. A file has no way to say.
  package var tellsLaziness: Bool = true

  /// Whether only an empty parent stands for the top.
  var hasExactIDs: Bool = false
  /// Whether data may be past its limit, as that of several devices together may.
  var holdsMergedData: Bool = false

  private let requiresIDs: Bool

  package init(requiresIDs: Bool = true) {
    self.requiresIDs = requiresIDs
  }

  deinit {
    for chunk in chunks { chunk.deallocate() }
  }

  package var count: Int { starts.count }

  package subscript(index: Int) -> Record { Record(at: starts[index]) }

  func place(_ line: Int) -> String { "\(unit) \(line)" }

  /// Adds a node whose text is known to be UTF-8, and whose data to be compact JSON or empty.
  package func add(
    id: Bytes, parent: Bytes, name: Bytes, data: Bytes, traits: SourceTraits, line: Int
  ) throws {
    try EspalierError.locating(place(line)) {
      try Limits.checkNode(
        idBytes: requiresIDs ? id.count : max(id.count, 1), nameBytes: name.count,
        dataBytes: holdsMergedData ? 0 : data.count)
      try Limits.check("the parent's id", bytes: parent.count, limit: Limits.idBytes)
      guard count < Int32.max - 1 else {
        throw EspalierError(.limitExceeded, "one source holds at most \(count) nodes")
      }
    }
    try starts.requireRoomToAppend()
    try append(id: id, parent: parent, name: name, data: data, traits: traits, line: line)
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

  private func append(
    id: Bytes, parent: Bytes, name: Bytes, data: Bytes, traits: SourceTraits, line: Int
  ) throws {
    let header = Header(
      line: UInt32(clamping: line), nameBytes: UInt32(name.count), dataBytes: UInt32(data.count),
      idBytes: UInt16(id.count), parentBytes: UInt16(parent.count), traits: traits)
    let start = try allocate(
      MemoryLayout<Header>.size + id.count + parent.count + name.count + data.count)
    start.storeBytes(of: header, as: Header.self)
    var next = start + MemoryLayout<Header>.size
    func copy(_ field: Bytes) {
      guard let first = field.baseAddress else { return }
      next.copyMemory(from: first, byteCount: field.count)
      next += field.count
    }
    copy(id)
    copy(parent)
    copy(name)
    copy(data)
    starts.append(start)
    self.traits.formUnion(traits)
  }

  private func allocate(_ size: Int) throws -> UnsafeMutableRawPointer {
    if let start = free.baseAddress, size <= free.count {
      free = UnsafeMutableRawBufferPointer(start: start + size, count: free.count - size)
      return start
    }
    let capacity = max(size, chunks.isEmpty ? Self.firstChunkSize : Self.chunkSize)
    try LargeMemory.require(capacity)
    let chunk = LargeMemory.allocate(capacity)
    chunks.append(chunk)
    free = UnsafeMutableRawBufferPointer(start: chunk + size, count: capacity - size)
    return chunk
  }
}

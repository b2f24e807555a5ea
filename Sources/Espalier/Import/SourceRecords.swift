/// The text of every node of a source, packed into large chunks: a `String` for each field would
/// take three times the memory.
final class SourceRecords: @unchecked Sendable {
  struct Header {
    let line: UInt32
    let nameBytes: UInt32
    let dataBytes: UInt32
    let idBytes: UInt16
    let parentBytes: UInt16
    let traits: SourceTraits
  }

  /// One node's fields, valid for as long as the records are.
  struct Record {
    private let start: UnsafeRawPointer
    private let header: Header

    fileprivate init(at start: UnsafeRawPointer) {
      self.start = start
      header = start.loadUnaligned(as: Header.self)
    }

    var line: Int { Int(header.line) }
    var traits: SourceTraits { header.traits }
    var id: Bytes { field(after: 0, count: Int(header.idBytes)) }
    var parent: Bytes { field(after: id.count, count: Int(header.parentBytes)) }
    var name: Bytes { field(after: id.count + parent.count, count: Int(header.nameBytes)) }
    var data: Bytes {
      field(after: id.count + parent.count + name.count, count: Int(header.dataBytes))
    }

    private func field(after offset: Int, count: Int) -> Bytes {
      let first: UnsafeRawPointer = start + MemoryLayout<Header>.size + offset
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

  deinit {
    for chunk in chunks { chunk.deallocate() }
  }

  var count: Int { starts.count }

  subscript(index: Int) -> Record { Record(at: starts[index]) }

  /// The fields must be within the limits.
  func append(id: Bytes, parent: Bytes, name: Bytes, data: Bytes, traits: SourceTraits, line: Int) {
    let header: Header = Header(
      line: UInt32(clamping: line), nameBytes: UInt32(name.count), dataBytes: UInt32(data.count),
      idBytes: UInt16(id.count), parentBytes: UInt16(parent.count), traits: traits)
    let start: UnsafeMutableRawPointer = allocate(
      MemoryLayout<Header>.size + id.count + parent.count + name.count + data.count)
    start.storeBytes(of: header, as: Header.self)
    var next: UnsafeMutableRawPointer = start + MemoryLayout<Header>.size
    func copy(_ field: Bytes) {
      guard let first: UnsafePointer<UInt8> = field.baseAddress else { return }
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

  private func allocate(_ size: Int) -> UnsafeMutableRawPointer {
    if let start: UnsafeMutableRawPointer = free.baseAddress, size <= free.count {
      free = UnsafeMutableRawBufferPointer(start: start + size, count: free.count - size)
      return start
    }
    let capacity: Int = max(size, chunks.isEmpty ? Self.firstChunkSize : Self.chunkSize)
    let chunk: UnsafeMutableRawPointer = LargeMemory.allocate(capacity)
    chunks.append(chunk)
    free = UnsafeMutableRawBufferPointer(start: chunk + size, count: capacity - size)
    return chunk
  }
}

/// What a source says about a node besides its text.
package struct SourceTraits: OptionSet, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) {
    self.rawValue = rawValue
  }

  package static let expanded: SourceTraits = SourceTraits(rawValue: 1)
  package static let selected: SourceTraits = SourceTraits(rawValue: 2)
  package static let lazy: SourceTraits = SourceTraits(rawValue: 4)
}

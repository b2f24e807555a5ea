import Dispatch
import Espalier
import EspalierSystem

/// Bytes that are written once, and then read mostly in order. Many of them go to a temporary file that has no
/// name, so that only the part in use takes memory. Where there is no room for that, they stay in memory.
final class Spool {
  private static let memoryLimit: Int = 16 << 20
  private static let pieceSize: Int = 1 << 20

  /// What follows the part that is in the file.
  @exclusivity(unchecked) var tail: ByteBuffer
  @exclusivity(unchecked) private(set) var spooledCount: Int = 0
  @exclusivity(unchecked) private var tailLimit: Int
  /// The end of the spooled part, while another thread writes it.
  private var leaving: ByteBuffer = ByteBuffer()
  private let writing: DispatchGroup = DispatchGroup()
  private let hasFailed: Locked<Bool> = Locked(false)
  private var file: Int32?

  private var mapping: UnsafeMutableRawPointer?

  init(inMemory: Bool = false) {
    tail = ByteBuffer()
    tailLimit = inMemory ? .max : Self.memoryLimit
  }

  init(holding bytes: consuming ByteBuffer) {
    tail = bytes
    tailLimit = .max
  }

  deinit {
    writing.wait()
    closeFile()
  }

  var count: Int { spooledCount + tail.count }

  /// All the bytes, once the spool is finished.
  var bytes: Bytes {
    mapping.map { Bytes(start: $0.assumingMemoryBound(to: UInt8.self), count: spooledCount) }
      ?? tail.bytes
  }

  @inline(__always)
  func makeRoom(for extra: Int) throws {
    if tail.count >= tailLimit { try spoolTail() }
    try tail.makeRoom(for: extra)
  }

  func overwrite(from offset: Int, with bytes: Bytes) throws {
    try awaitWrite()
    if offset < spooledCount {
      guard !Self.write(bytes, to: file, at: offset) else { return }
      try takeBack()
    }
    tail.overwrite(from: offset - spooledCount, with: bytes)
  }

  func finish() throws {
    if file != nil { try spoolTail() }
    try awaitWrite()
    leaving = ByteBuffer()
    guard file != nil else { return }
    try map()
    tail = ByteBuffer()
  }

  /// Gives back the memory of what has been read. It can still be read again.
  func release() {
    // Only advice: if it is not taken, the pages stay.
    if let mapping { madvise(mapping, spooledCount, MADV_DONTNEED) }
  }

  private func spoolTail() throws {
    try LargeMemory.requireMapping(of: count)
    try awaitWrite()
    guard tailLimit != .max else { return }
    file = file ?? TemporaryFile.open()
    guard let file else { return try takeBack() }
    swap(&tail, &leaving)
    nonisolated(unsafe) let bytes = leaving.bytes
    DispatchQueue.global().async(group: writing) { [hasFailed, spooledCount] in
      if !Self.write(bytes, to: file, at: spooledCount) { hasFailed.withLock { $0 = true } }
    }
    spooledCount += bytes.count
    tailLimit = Self.pieceSize
  }

  private func awaitWrite() throws {
    writing.wait()
    if hasFailed.withLock({ $0 }), file != nil { try takeBack() }
    leaving.removeAll()
  }

  private static func write(_ bytes: Bytes, to file: Int32?, at offset: Int) -> Bool {
    guard let file, let start = bytes.baseAddress else { return false }
    return pwrite(file, start, bytes.count, off_t(offset)) == bytes.count
  }

  private func takeBack() throws {
    var all = ByteBuffer()
    try all.makeRoom(for: count)
    if spooledCount > leaving.count {
      try map()
      all.append(bytes.part(0..<spooledCount - leaving.count))
    }
    all.append(leaving.bytes)
    all.append(tail.bytes)
    closeFile()
    tail = all
    tailLimit = .max
    spooledCount = 0
  }

  private func map() throws {
    let start = mmap(nil, spooledCount, PROT_READ, MAP_SHARED, file ?? -1, 0)
    guard start != MAP_FAILED else { throw InputFile.failure() }
    mapping = start
  }

  private func closeFile() {
    if let mapping { munmap(mapping, spooledCount) }
    if let file { close(file) }
    mapping = nil
    file = nil
  }
}

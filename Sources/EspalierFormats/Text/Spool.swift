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
    closeFile()
  }

  var count: Int { spooledCount + tail.count }

  /// All of them, once it is finished.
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
    guard offset < spooledCount else {
      return tail.overwrite(from: offset - spooledCount, with: bytes)
    }
    guard !write(bytes, at: offset) else { return }
    try takeBack()
    tail.overwrite(from: offset, with: bytes)
  }

  func finish() throws {
    if file != nil { try spoolTail() }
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
    try LargeMemory.require(count)
    file = file ?? TemporaryFile.open()
    guard write(tail.bytes, at: spooledCount) else { return try takeBack() }
    spooledCount += tail.count
    if tailLimit == Self.pieceSize { return tail.removeAll() }
    tail = ByteBuffer(capacity: 2 * Self.pieceSize)
    tailLimit = Self.pieceSize
  }

  private func write(_ bytes: Bytes, at offset: Int) -> Bool {
    guard let start = bytes.baseAddress else { return true }
    return file.map { pwrite($0, start, bytes.count, off_t(offset)) == bytes.count } ?? false
  }

  private func takeBack() throws {
    var all = ByteBuffer()
    try all.makeRoom(for: count)
    if spooledCount > 0 {
      try map()
      all.append(bytes)
    }
    all.append(tail.bytes)
    closeFile()
    tail = all
    (tailLimit, spooledCount) = (.max, 0)
  }

  private func map() throws {
    let start = mmap(nil, spooledCount, PROT_READ, MAP_SHARED, file ?? -1, 0)
    guard start != MAP_FAILED else { throw InputFile.failure() }
    mapping = start
  }

  private func closeFile() {
    if let mapping { munmap(mapping, spooledCount) }
    if let file { close(file) }
    (mapping, file) = (nil, nil)
  }
}

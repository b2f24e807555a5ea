import Espalier

#if canImport(Glibc)
  import Glibc
#elseif canImport(Darwin)
  import Darwin
#endif

/// Reads a whole file or stream into memory.
package enum InputFile {
  /// A source is held in memory, so an endless stream must be cut off.
  static let sizeLimit: Int = 4 << 30
  private static let chunkSize: Int = 1 << 20

  /// A nil path is standard input. `inspect` sees the first chunk, and may refuse the rest.
  package static func read(
    path: String?, inspect: (Bytes) throws -> Void = { _ in }
  ) throws -> ByteBuffer {
    let descriptor: Int32 = path.map { open($0, O_RDONLY | O_CLOEXEC) } ?? STDIN_FILENO
    guard descriptor >= 0 else { throw failure() }
    defer { if path != nil { close(descriptor) } }
    var status: stat = stat()
    guard fstat(descriptor, &status) == 0 else { throw failure() }
    let size: Int = Int(status.st_size)
    try checkSize(size)
    var buffer: ByteBuffer = ByteBuffer(capacity: size + chunkSize)
    var isInspected: Bool = false
    while true {
      let before: Int = buffer.count
      try buffer.append(upTo: chunkSize) { try fill($0, from: descriptor) }
      let isAtEnd: Bool = buffer.count == before
      if !isInspected, isAtEnd || buffer.count >= chunkSize {
        isInspected = true
        try inspect(buffer.bytes)
      }
      if isAtEnd { return buffer }
      try checkSize(buffer.count)
    }
  }

  static func read(bytes: some Sequence<UInt8>) throws -> ByteBuffer {
    var buffer: ByteBuffer = ByteBuffer()
    for byte in bytes { buffer.append(byte) }
    try BinarySignature.refuse(buffer.bytes)
    return buffer
  }

  /// A small file's text, in whichever encoding it was saved.
  package static func text(path: String?) throws -> String {
    let decoded: DecodedText = try DecodedText(
      read(path: path, inspect: BinarySignature.refuse), encoding: nil)
    return decoded.text
  }

  private static func fill(_ target: UnsafeMutablePointer<UInt8>, from descriptor: Int32) throws
    -> Int
  {
    while true {
      let count: Int = systemRead(descriptor, target, chunkSize)
      if count >= 0 { return count }
      guard errno == EINTR else { throw failure() }
    }
  }

  private static func checkSize(_ size: Int) throws {
    guard size <= sizeLimit else {
      throw EspalierError(.limitExceeded, "it is too large; the limit for a source is 4 GiB")
    }
  }

  static func failure() -> EspalierError {
    EspalierError(.storage, "cannot read it: \(String(cString: strerror(errno)))")
  }
}

private func systemRead(_ descriptor: Int32, _ target: UnsafeMutableRawPointer, _ count: Int) -> Int
{
  read(descriptor, target, count)
}

import Espalier
import EspalierSystem

/// The bytes of a file, a stream or a sequence, a piece at a time and up to a limit.
package final class InputFile {
  /// Writes at most so many bytes, and returns their number, which is 0 only at the end.
  package typealias Fill = (UnsafeMutablePointer<UInt8>, Int) throws -> Int

  private static let pieceSize: Int = 1 << 20

  private let limit: InputLimit
  private let fill: Fill
  private var ownDescriptor: Int32?
  /// The expected size in bytes, or 0 if it is not known beforehand.
  private var size: Int = 0
  private var count: Int = 0
  private var isAtEnd: Bool = false

  /// Opens a file, or standard input if the path is nil.
  package init(path: String?, limit: InputLimit) throws {
    let descriptor = path.map { open($0, O_RDONLY | O_CLOEXEC) } ?? STDIN_FILENO
    guard descriptor >= 0 else { throw Self.failure() }
    self.limit = limit
    ownDescriptor = path == nil ? nil : descriptor
    fill = { target, room in
      while true {
        let count = read(descriptor, target, room)
        if count >= 0 { return count }
        guard errno == EINTR else { throw Self.failure() }
      }
    }
    var status = stat()
    guard fstat(descriptor, &status) == 0 else { throw Self.failure() }
    size = Int(status.st_size)
    try limit.check(size)
  }

  init(bytes: some Sequence<UInt8>, limit: InputLimit) {
    var rest = bytes.makeIterator()
    self.limit = limit
    fill = { target, room in
      for count in 0..<room {
        guard let byte = rest.next() else { return count }
        target[count] = byte
      }
      return room
    }
  }

  /// Makes the input that is unpacked from `packedSize` bytes. `expected` is a hint at its size.
  init(unpacking packedSize: Int, expected: Int, fill: @escaping Fill) {
    limit = InputLimit(unpacking: packedSize)
    self.fill = fill
    size = max(min(expected, limit.bytes, 20 * packedSize), 1)
  }

  deinit {
    if let ownDescriptor { close(ownDescriptor) }
  }

  static func failure() -> EspalierError {
    EspalierError(.storage, "cannot read it: \(String(cString: strerror(errno)))")
  }

  /// Appends the next piece, or returns false if nothing was left. Only the last piece is short.
  func appendPiece(to buffer: inout ByteBuffer) throws -> Bool {
    let start = count
    let end = min(start + Self.pieceSize, limit.bytes + 1)
    try buffer.makeRoom(for: isAtEnd ? 0 : end - start)
    while !isAtEnd, count < end {
      let before = buffer.count
      try buffer.append(upTo: end - count) { try fill($0, end - count) }
      count += buffer.count - before
      isAtEnd = buffer.count == before
    }
    try limit.check(count)
    return count > start
  }

  /// Reads all of a source. One that is no text is refused by its first piece.
  ///
  /// - Parameter longestLine: Is given the first piece, and says at how many bytes to give up on a line.
  func source(isText: Bool = true, longestLine: (Bytes) -> Int? = { _ in nil }) throws -> Spool {
    try LargeMemory.requireMapping(of: size)
    let spool = Spool()
    _ = try appendPiece(to: &spool.tail)
    if isText { try explainingEarlyEnd { try BinarySignature.refuse(spool.tail.bytes) } }
    let longest = longestLine(spool.tail.bytes)
    var pieceStart = 0
    var lineLength = 0
    repeat {
      if let longest {
        let piece = spool.tail.bytes.suffix(count - pieceStart)
        let lineEnd = piece.lastIndex(where: \.isLineEnd)
        lineLength = lineEnd.map { piece.endIndex - $0 - 1 } ?? lineLength + piece.count
        if lineLength > longest { try refuseLastLine(of: spool, length: lineLength) }
      }
      pieceStart = count
      try spool.makeRoom(for: 0)
    } while try appendPiece(to: &spool.tail)
    try spool.finish()
    return spool
  }

  private func refuseLastLine(of spool: Spool, length: Int) throws {
    try spool.finish()
    let line = withExtendedLifetime(spool) { spool.bytes.lineBreaks(in: 0..<count - length) + 1 }
    try EspalierError.locating("line \(line)") { try InputLimit.line.check(length) }
  }

  /// Runs `body`, and adds the limit to its refusal of a stream that has not ended, and may never end.
  func explainingEarlyEnd<Value>(_ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let error as EspalierError where error.code == .invalidInput && size == 0 && !isAtEnd {
      throw error.reworded("\(error) (the rest was not read; \(limit))")
    }
  }
}

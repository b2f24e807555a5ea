import Espalier
import EspalierFormats
import EspalierSystem

/// Buffered standard output.
package final class Output {
  /// The reader of the pipe has gone, as `head` does. That is no failure.
  package struct Closed: Error {}

  private static let flushSize: Int = 1 << 16

  package let usesColor: Bool = Terminal.allowsColor(on: STDOUT_FILENO)
  /// Whether what it prints reports a change that has been stored by then.
  package var followsChange: Bool = false
  /// The table that rows of cells go into, if they are not to be printed as text.
  package var table: AnswerTable?
  /// Whether any line may be JSON. A long answer that has none is spared a pass.
  var mayHoldJSON: Bool = true
  private var buffer: ByteBuffer = ByteBuffer()
  private var escaped: ByteBuffer = ByteBuffer()

  package func line(_ text: String) throws {
    try line { $0.append(text) }
  }

  package func line(_ build: (inout ByteBuffer) -> Void) throws {
    build(&buffer)
    buffer.append(UInt8(ascii: "\n"))
    if buffer.count >= Self.flushSize { try flush() }
  }

  /// Writes a piece of a file. It stays exact, unless it goes to a terminal that would act on it.
  package func write(_ bytes: [UInt8]) throws {
    try flush()
    try bytes.withUnsafeBufferPointer { text in
      guard isatty(STDOUT_FILENO) == 1 else { return try send(text) }
      escaped.removeAll()
      escaped.append(escapingFile: text)
      try send(escaped.bytes)
    }
  }

  /// Writes what is left of the answer, once that is complete.
  package func finish() throws {
    let table = table
    self.table = nil
    try table?.finish(to: write)
    try flush()
  }

  /// Writes the lines so far. Those of text have nothing unsafe left, so only JSON changes here.
  package func flush() throws {
    defer { buffer.removeAll() }
    guard mayHoldJSON else { return try send(buffer.bytes) }
    escaped.removeAll()
    escaped.append(escapingJSON: buffer.bytes)
    try send(escaped.bytes)
  }

  private func send(_ bytes: Bytes) throws {
    let failure = Terminal.write(bytes, to: STDOUT_FILENO)
    if failure == EPIPE { throw Closed() }
    if failure != 0 {
      throw Failure(
        "cannot write the output: \(String(cString: strerror(failure)))"
          + (followsChange ? "; the command itself took effect" : ""))
    }
  }
}

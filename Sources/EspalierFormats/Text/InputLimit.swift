import Espalier

/// The most that is read of one kind of input.
package struct InputLimit: Sendable, CustomStringConvertible {
  static let source: InputLimit = InputLimit("a source", bytes: 4 << 30)
  package static let line: InputLimit = InputLimit("a line or a row of a source", bytes: 16 << 20)
  static let tag: InputLimit = InputLimit("a tag with its attributes", bytes: 8 << 20)
  static let changes: InputLimit = InputLimit("a change file", bytes: 4 << 30)
  static let change: InputLimit = InputLimit("a line of a change file", bytes: 16 << 20)
  package static let nodes: InputLimit = InputLimit("a list of nodes", bytes: 4 << 30)
  package static let node: InputLimit = InputLimit("a node's id or name", bytes: Limits.nameBytes)
  /// The limit for a node's data before it is made compact.
  package static let data: InputLimit = InputLimit(
    "a node's data is 1 MiB, and for its text with all white space", bytes: 16 << 20)
  package static let token: InputLimit = InputLimit("a token's file", bytes: 64 << 10)
  package static let certificates: InputLimit = InputLimit("certificates", bytes: 4 << 20)

  let bytes: Int
  private let subject: String

  private init(_ subject: String, bytes: Int) {
    self.subject = subject
    self.bytes = bytes
  }

  /// The limit for what a file unpacks to. Text seldom shrinks to a hundredth, but a file made to fill memory
  /// does.
  init(unpacking packedSize: Int) {
    let mebibytes = min(max(128, (100 * packedSize) >> 20), Self.source.bytes >> 20)
    self.init("what a file of this size unpacks to", bytes: mebibytes << 20)
  }

  package var description: String {
    let (unit, shift) =
      bytes % (1 << 30) == 0 ? ("GiB", 30) : bytes >= 1 << 20 ? ("MiB", 20) : ("KiB", 10)
    return "the limit for \(subject) is \(bytes >> shift) \(unit)"
  }

  func check(_ size: Int) throws {
    guard size <= bytes else { throw EspalierError(.limitExceeded, "it is too large; \(self)") }
  }
}

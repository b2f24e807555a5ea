import Espalier

/// Writes one format. It is given the nodes in tree order.
protocol FormatWriter {
  mutating func begin(_ text: inout ByteBuffer) throws

  /// Writes one node. `parent` is its parent's id, or nil for a top node.
  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) throws

  mutating func end(_ text: inout ByteBuffer) throws
}

extension FormatWriter {
  func begin(_ text: inout ByteBuffer) {}

  func end(_ text: inout ByteBuffer) {}
}

/// Some text for each ancestor of the node that is being written.
struct AncestorStack: ~Copyable {
  private var text: ByteBuffer = ByteBuffer()
  private var starts: [Int] = []

  var last: Bytes? { starts.last.map { text.bytes.part(from: $0) } }
  var joined: Bytes { text.bytes }

  mutating func keep(levels: Int) {
    guard levels < starts.count else { return }
    text.removeLast(text.count - starts[levels])
    starts.removeLast(starts.count - levels)
  }

  mutating func push(_ write: (inout ByteBuffer) -> Void) {
    starts.append(text.count)
    write(&text)
  }
}

extension ByteBuffer {
  /// Appends two spaces a level, up to a limit, so that a deep chain isn't mostly spaces.
  mutating func indent(_ levels: Int, atMost limit: Int = 40) {
    append(upTo: 2 * min(levels, limit)) { start in
      start.update(repeating: 0x20, count: 2 * min(levels, limit))
      return 2 * min(levels, limit)
    }
  }
}

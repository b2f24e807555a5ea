import EspalierBase

/// A stretch of a base as text, with a line for each node. Its id, its parent's id, its name, its laziness and
/// its data are separated by tabs.
///
/// A base's origin is a hash of this text, and the hubs of release 1.1 stored it.
package struct BaseText {
  /// A node, whose text is valid until the next.
  package struct Line {
    package let id: Bytes
    /// The parent's id, which is empty for a top node.
    package let parent: Bytes
    package let name: Bytes
    package let isLazy: Bool
    /// The node's data as compact JSON, or empty.
    package let data: Bytes

    package init(id: Bytes, parent: Bytes, name: Bytes, isLazy: Bool, data: Bytes) {
      self.id = id
      self.parent = parent
      self.name = name
      self.isLazy = isLazy
      self.data = data
    }
  }

  private static let tab: UInt8 = UInt8(ascii: "\t")
  private static let lineFeed: UInt8 = UInt8(ascii: "\n")
  private static let backslash: UInt8 = UInt8(ascii: "\\")

  package private(set) var bytes: [UInt8] = []

  package init() {}

  package var isFull: Bool { bytes.count >= BaseManifest.chunkBytes }

  package mutating func append(_ line: Line) {
    append(field: line.id)
    append(field: line.parent)
    append(field: line.name)
    bytes.append(UInt8(ascii: line.isLazy ? "1" : "0"))
    bytes.append(Self.tab)
    bytes.append(contentsOf: line.data)
    bytes.append(Self.lineFeed)
  }

  /// Visits a chunk's nodes, and refuses any spelling but the one that `append` writes.
  package static func read(_ text: Bytes, body: (Line) throws -> Void) throws {
    let fields = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: text.count)
    defer { fields.deallocate() }
    var index = 0
    var length = 0
    func next() throws -> UInt8 {
      guard index < text.count else { throw malformed }
      index += 1
      return text[index - 1]
    }
    func field(until end: UInt8, isEscaped: Bool = true) throws -> Bytes {
      let start = length
      while case var byte = try next(), byte != end {
        guard byte != lineFeed else { throw malformed }
        if isEscaped, byte == backslash { byte = try unescaped(next()) }
        fields[length] = byte
        length += 1
      }
      return Bytes(rebasing: fields[start..<length])
    }
    repeat {
      length = 0
      let id = try field(until: tab)
      let parent = try field(until: tab)
      let name = try field(until: tab)
      let laziness = try Unicode.Scalar(next())
      let gap = try next()
      let data = try field(until: lineFeed, isEscaped: false)
      guard laziness == "0" || laziness == "1", gap == tab,
        data.isEmpty || CompactJSON(data).isObject
      else { throw malformed }
      try body(Line(id: id, parent: parent, name: name, isLazy: laziness == "1", data: data))
    } while index < text.count
  }

  private static var malformed: EspalierError {
    EspalierError(.invalidInput, "a chunk holds a line that is no node")
  }

  private static func unescaped(_ letter: UInt8) throws -> UInt8 {
    switch Unicode.Scalar(letter) {
    case "t": tab
    case "n": lineFeed
    case "\\": backslash
    default: throw malformed
    }
  }

  private mutating func append(field: Bytes) {
    func isSpecial(_ byte: UInt8) -> Bool {
      byte == Self.tab || byte == Self.lineFeed || byte == Self.backslash
    }
    var rest = field
    while let index = rest.firstIndex(where: isSpecial) {
      bytes.append(contentsOf: rest[..<index])
      bytes +=
        (rest[index] == Self.tab ? #"\t"# : rest[index] == Self.lineFeed ? #"\n"# : #"\\"#).utf8
      rest = Bytes(rebasing: rest[(index + 1)...])
    }
    bytes.append(contentsOf: rest)
    bytes.append(Self.tab)
  }
}

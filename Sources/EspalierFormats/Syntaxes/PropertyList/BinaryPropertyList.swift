import Espalier

/// Reads Apple's `bplist00` format: numbered objects, a table of their offsets, and a trailer.
struct BinaryPropertyList {
  private struct Container {
    let object: Int
    /// Where its references start. A dictionary has those of its keys, and then of its values.
    let references: Int
    let count: Int
    let isDictionary: Bool
    var next: Int = 0
  }

  private static let trailerSize: Int = 32
  private static let damaged: EspalierError = EspalierError(
    .invalidInput, "the binary property list is damaged or cut off")

  private let bytes: Bytes
  private let offsetSize: Int
  private let referenceSize: Int
  private let objectCount: Int
  private let top: Int
  private let offsetTable: Int
  private let document: Document = Document(unit: "object")
  private var path: [Container] = []
  private var isOnPath: [Bool]

  /// How much more may be read. Objects may be referred to many times, so a small file could unfold endlessly.
  private var allowance: Int

  init(_ bytes: Bytes) throws {
    let trailer = bytes.count - Self.trailerSize
    guard trailer >= 8 else { throw Self.damaged }
    self.bytes = bytes
    offsetSize = Int(bytes[trailer + 6])
    referenceSize = Int(bytes[trailer + 7])
    let numbers = [8, 16, 24].map {
      Int(clamping: Self.number(bytes.part(trailer + $0..<trailer + $0 + 8)))
    }
    objectCount = numbers[0]
    top = numbers[1]
    offsetTable = numbers[2]
    guard (1...8).contains(offsetSize), (1...8).contains(referenceSize), offsetTable <= trailer,
      objectCount <= (trailer - offsetTable) / offsetSize
    else { throw Self.damaged }
    isOnPath = [Bool](repeating: false, count: objectCount)
    allowance = (1 << 20) + bytes.count * 50
  }

  mutating func read(progress: ReadingProgress) throws -> Document {
    try document.open(.array, line: 0)
    try add(object: top)
    while let container = path.last {
      guard container.next < container.count else {
        isOnPath[path.removeLast().object] = false
        document.close()
        continue
      }
      path[path.count - 1].next += 1
      if container.isDictionary {
        let key = try offset(of: reference(container.next, in: container))
        try withText(at: key, document.setKey)
      }
      try add(
        object: reference(
          container.next + (container.isDictionary ? container.count : 0), in: container))
      try progress.step(min(Double(document.count) / Double(objectCount), 1) / 2)
    }
    document.close()
    return document
  }

  private mutating func add(object: Int) throws {
    try spend(20)
    let start = try offset(of: object)
    let marker = bytes[start]
    switch marker >> 4 {
    case 0xA, 0xC, 0xD:
      let (count, references) = try length(at: start)
      guard !isOnPath[object] else { throw Self.damaged }
      isOnPath[object] = true
      path.append(
        Container(
          object: object, references: references, count: count, isDictionary: marker >> 4 == 0xD))
      try document.open(marker >> 4 == 0xD ? .object : .array, line: object)
    case 0x0:
      guard [0, 8, 9].contains(marker) else { throw Self.damaged }
      let text: StaticString = marker == 0 ? "" : marker == 8 ? "false" : "true"
      try document.add(marker == 0 ? .null : .bool, text: text.bytes, line: object)
    case 0x1, 0x2, 0x8:
      try document.add(number: numberText(at: start), line: object)
    default:
      try withText(at: start) { [document] in try document.add(.string, text: $0, line: object) }
    }
  }

  private func numberText(at start: Int) throws -> String {
    let kind = bytes[start] >> 4
    let size = Int(bytes[start] & 0xF)
    let field = try field(at: start + 1, count: kind == 0x8 ? size + 1 : 1 << size)
    let bits = Self.number(field)
    switch (kind, field.count) {
    case (0x2, 4): return String(Float(bitPattern: UInt32(bits)))
    case (0x2, 8): return String(Double(bitPattern: bits))
    case (0x1, 8): return String(Int64(bitPattern: bits))
    case (0x1, ...16), (0x8, _): return String(bits)
    default: throw Self.damaged
    }
  }

  /// Passes an object's text to `body`. Dates and data have the text that XML gives them.
  private mutating func withText(at start: Int, _ body: (Bytes) throws -> Void) throws {
    if bytes[start] == 0x33 {
      let seconds = Double(bitPattern: Self.number(try field(at: start + 1, count: 8)))
      return try AppleDate.text(seconds).withBytes(body)
    }
    let kind = bytes[start] >> 4
    guard (0x4...0x7).contains(kind) else { throw Self.damaged }
    let (count, first) = try length(at: start)
    let content = try field(at: first, count: kind == 0x6 ? count * 2 : count)
    try spend(content.count)
    switch kind {
    case 0x4: try Base64.text(content).withBytes(body)
    case 0x6:
      try String(
        decoding: (0..<count).map { UInt16(content[2 * $0]) << 8 | UInt16(content[2 * $0 + 1]) },
        as: UTF16.self
      ).withBytes(body)
    default: try content.allSatisfy { $0 < 0x80 } ? body(content) : content.text.withBytes(body)
    }
  }

  /// An object's count and where that ends. It is in the marker, or from 15 up in an integer after that.
  private func length(at start: Int) throws -> (count: Int, end: Int) {
    guard bytes[start] & 0xF == 0xF else { return (Int(bytes[start] & 0xF), start + 1) }
    let marker = try field(at: start + 1, count: 1)[0]
    guard (0x10...0x13).contains(marker) else { throw Self.damaged }
    let size = 1 << Int(marker & 0xF)
    return (try integer(at: start + 2, size: size), start + 2 + size)
  }

  @inline(__always)
  private func reference(_ index: Int, in container: Container) throws -> Int {
    try integer(at: container.references + index * referenceSize, size: referenceSize)
  }

  @inline(__always)
  private func offset(of object: Int) throws -> Int {
    guard object < objectCount else { throw Self.damaged }
    return try integer(at: offsetTable + object * offsetSize, size: offsetSize)
  }

  /// A count, an offset or a reference, none of which can reach the file's size.
  @inline(__always)
  private func integer(at start: Int, size: Int) throws -> Int {
    let value = Self.number(try field(at: start, count: size))
    guard value < bytes.count else { throw Self.damaged }
    return Int(value)
  }

  @inline(__always)
  private func field(at start: Int, count: Int) throws -> Bytes {
    guard start + count <= bytes.count else { throw Self.damaged }
    return bytes.part(start..<start + count)
  }

  @inline(__always)
  private static func number(_ field: Bytes) -> UInt64 {
    field.count == 4
      ? UInt64(UInt32(bigEndian: UnsafeRawBufferPointer(field).loadUnaligned(as: UInt32.self)))
      : field.reduce(0) { $0 << 8 | UInt64($1) }
  }

  private mutating func spend(_ size: Int) throws {
    allowance -= size
    guard allowance >= 0 else {
      throw EspalierError(
        .limitExceeded,
        "the property list repeats its objects to over 50 times its size, which is the limit")
    }
  }
}

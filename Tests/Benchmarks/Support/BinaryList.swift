import Foundation

/// A binary property list of flat records, in which each has its own values and shares its keys.
struct BinaryList {
  private var bytes: [UInt8] = Array("bplist00".utf8)
  private var offsets: [Int] = []
  private var records: [Int] = []

  init(keys: [String]) {
    for key in keys { add(text: key) }
  }

  mutating func add(record values: [String]) {
    for value in values { add(text: value) }
    let references = Array(values.indices) + Array(offsets.indices.suffix(values.count))
    records.append(offsets.count)
    add([0xD0 + UInt8(values.count)] + references.flatMap { Self.number($0) })
  }

  mutating func write(to path: String) throws {
    add([0xAF, 0x12] + Self.number(records.count) + records.flatMap { Self.number($0) })
    let trailer = [0x0404, offsets.count, offsets.count - 1, bytes.count].flatMap {
      Self.number($0, size: 8)
    }
    try Data(bytes + offsets.flatMap { Self.number($0) } + trailer).write(to: URL(filePath: path))
  }

  private mutating func add(text: String) {
    let isASCII = text.utf8.allSatisfy { $0 < 0x80 }
    let units = isASCII ? Array(text.utf8) : text.utf16.flatMap { Self.number(Int($0), size: 2) }
    add([isASCII ? 0x5F : 0x6F, 0x11] + Self.number(text.utf16.count, size: 2) + units)
  }

  private mutating func add(_ object: [UInt8]) {
    offsets.append(bytes.count)
    bytes += object
  }

  private static func number(_ value: Int, size: Int = 4) -> [UInt8] {
    (0..<size).map { UInt8(truncatingIfNeeded: value >> (8 * (size - 1 - $0))) }
  }
}

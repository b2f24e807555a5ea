import EspalierBase

/// Bytes that are coded as one string of Base64. The store does without Foundation, which has this too.
package struct Base64: Codable, Hashable, Sendable {
  private static let digits: [UInt8] = Array(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)
  private static let values: [UInt8] = (0...255).map { UInt8(digits.firstIndex(of: $0) ?? 64) }
  private static let padding: UInt8 = UInt8(ascii: "=")

  package let bytes: [UInt8]

  package init(_ bytes: [UInt8]) {
    self.bytes = bytes
  }

  package init(from decoder: any Decoder) throws {
    let values = Self.values
    bytes = try String(from: decoder).withBytes { text in
      try [UInt8](unsafeUninitializedCapacity: text.count) { bytes, count in
        var bits: UInt32 = 0
        var held: UInt32 = 0
        for character in text where character != Self.padding {
          let value = values[Int(character)]
          guard value < 64 else { throw Unpacker.malformed }
          bits = bits &<< 6 | UInt32(value)
          held &+= 6
          guard held >= 8 else { continue }
          held &-= 8
          bytes[count] = UInt8(truncatingIfNeeded: bits &>> held)
          count &+= 1
        }
      }
    }
  }

  package func encode(to encoder: any Encoder) throws {
    let digits = Self.digits
    let length = (bytes.count + 2) / 3 * 4
    let text = String(unsafeUninitializedCapacity: length) { text in
      var bits: UInt32 = 0
      var held: UInt32 = 0
      var count = 0
      for byte in bytes {
        bits = bits &<< 8 | UInt32(byte)
        held &+= 8
        while held >= 6 {
          held &-= 6
          text[count] = digits[Int(bits &>> held & 63)]
          count &+= 1
        }
      }
      for index in count..<length {
        text[index] = index == count ? digits[Int(bits &<< (6 &- held) & 63)] : Self.padding
      }
      return length
    }
    try text.encode(to: encoder)
  }
}

/// Changes that are coded together as one string, which takes a tenth of the time that objects would.
package struct PackedChanges: Codable, Hashable, Sendable {
  package let changes: [TreeChange]

  package init(_ changes: [TreeChange]) {
    self.changes = changes
  }

  /// Decodes changes, and refuses them all if one is malformed.
  package init(from decoder: any Decoder) throws {
    changes = try Base64(from: decoder).bytes.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      var changes: [TreeChange] = []
      while !reader.isAtEnd {
        changes.append(try TreeChange(from: &reader))
      }
      return changes
    }
  }

  package func encode(to encoder: any Encoder) throws {
    var packer = Packer(capacity: changes.reduce(0) { $0 + $1.bytes })
    for change in changes { change.pack(into: &packer) }
    try Base64(packer.bytes).encode(to: encoder)
  }
}

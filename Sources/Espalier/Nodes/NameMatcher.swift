/// Tells whether names contain some text, in any letter case and any script.
struct NameMatcher {
  private var wanted: [UInt8] = []
  private var name: [UInt8] = []

  init(_ text: String) {
    var text: String = text
    text.withUTF8 { Self.fold($0, into: &wanted) }
  }

  mutating func matches(_ bytes: Bytes) -> Bool {
    guard let first: UInt8 = wanted.first else { return true }
    Self.fold(bytes, into: &name)
    guard name.count >= wanted.count else { return false }
    return (0...name.count - wanted.count).contains {
      name[$0] == first && name[$0...].starts(with: wanted)
    }
  }

  private static func fold(_ bytes: Bytes, into folded: inout [UInt8]) {
    folded.removeAll(keepingCapacity: true)
    guard bytes.allSatisfy({ $0 < 0x80 }) else {
      // Going through upper case joins ß with ss, and the two lower-case sigmas. The dot that
      // Turkish İ leaves behind is dropped.
      folded +=
        bytes.text.lowercased().unicodeScalars.filter { $0 != "\u{307}" }.description.uppercased()
        .lowercased().utf8
      return
    }
    folded += bytes
    for index in folded.indices where folded[index] &- UInt8(ascii: "A") < 26 {
      folded[index] |= 0x20
    }
  }
}

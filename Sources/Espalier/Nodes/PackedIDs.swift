/// Some ids in one text, each after its length in bytes and a colon.
struct PackedIDs {
  private static let byteLimit: Int = 64 << 10

  private(set) var text: String = ""

  /// Packs the ids, or returns nil if they are too many for an entry of the journal.
  init?(_ ids: some Sequence<Bytes>) {
    for id in ids {
      text += "\(id.count):\(id.text)"
      guard text.utf8.count <= Self.byteLimit else { return nil }
    }
  }

  static func unpack(_ bytes: Bytes) -> [NodeID] {
    var ids: [NodeID] = []
    var rest: Slice<Bytes> = bytes[...]
    while let colon = rest.firstIndex(of: UInt8(ascii: ":")),
      let count = UInt16(String(decoding: rest[..<colon], as: UTF8.self))
    {
      let id = rest[colon...].dropFirst().prefix(Int(count))
      ids.append(NodeID(String(decoding: id, as: UTF8.self)))
      rest = rest[id.endIndex...]
    }
    return ids
  }
}

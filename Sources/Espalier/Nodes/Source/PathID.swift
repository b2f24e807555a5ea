/// The id of a node that comes without one: `Animals/Birds`. Marks are keyed by these, so the rules
/// must never change.
package enum PathID {
  /// The most bytes in a path. A longer one starts over from its hash.
  @inlinable package static var longest: Int { 1_024 }

  private static let hashPrefix: String = "\\#"

  /// What stands for a path that is too long: its 128-bit FNV-1a hash, in hexadecimal.
  package static func shortened(_ path: Bytes) -> String {
    var high: UInt64 = 0x6C62_272E_07BB_0142
    var low: UInt64 = 0x62B8_2175_6295_C58D
    for byte in path {
      low ^= UInt64(byte)
      // The prime is 2^88 + 0x13B.
      let product = low.multipliedFullWidth(by: 0x13B)
      high = high &* 0x13B &+ product.high &+ (low << 24)
      low = product.low
    }
    return hashPrefix
      + [high, low].map { half in
        let digits = String(half, radix: 16)
        return String(repeating: "0", count: 16 - digits.count) + digits
      }.joined()
  }

  static func isShortened(_ id: NodeID) -> Bool {
    id.text.utf8.count == hashPrefix.utf8.count + 32 && id.text.utf8.starts(with: hashPrefix.utf8)
  }

  /// The id with another before it, as `Y/Notes` is for `Notes` under `Y`.
  static func prefixing(_ id: NodeID, with parent: NodeID) -> NodeID {
    let path = "\(parent.text)/\(id.text)"
    return NodeID(path.utf8.count > longest ? path.withBytes(shortened) : path)
  }

  /// The id or step without the number that counts namesakes: `Birds` for `Birds\2`.
  package static func withoutOrdinal(_ id: Bytes) -> Bytes {
    let digits = id.reversed().prefix(while: \.isDigit).count
    guard digits > 0 else { return id }
    // A name's own backslashes come in pairs.
    let backslashes = id.dropLast(digits).reversed().prefix { $0 == UInt8(ascii: "\\") }.count
    return backslashes % 2 == 1 ? Bytes(rebasing: id.dropLast(digits + 1)) : id
  }
}

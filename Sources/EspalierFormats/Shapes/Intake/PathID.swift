import Espalier

/// The id of a node that comes without one: `Animals/Birds`. Marks are keyed by these, so the rules
/// must never change.
enum PathID {
  /// A longer path starts over from its hash.
  private static let longest: Int = 1_024
  private static let slash: UInt8 = UInt8(ascii: "/")
  private static let backslash: UInt8 = UInt8(ascii: "\\")

  /// A label with `\` before each `/` and `\`. An empty one is `\_`.
  static func writeStep(_ label: Bytes, to step: inout ByteBuffer) {
    step.removeAll()
    if label.isEmpty { step.append(#"\_"#) }
    guard label.contains(where: { $0 == slash || $0 == backslash }) else {
      return step.append(label)
    }
    for byte in label {
      if byte == slash || byte == backslash { step.append(backslash) }
      step.append(byte)
    }
  }

  /// The second sibling called `Birds` is `Birds\2`.
  static func appendOrdinal(_ ordinal: Int, to step: inout ByteBuffer) {
    step.append(backslash)
    step.append(ordinal)
  }

  static func write(_ step: Bytes, under parent: Bytes, to id: inout ByteBuffer) {
    id.removeAll()
    id.append(parent)
    if !parent.isEmpty { id.append(slash) }
    id.append(step)
    guard id.count > longest else { return }
    let digest = hash(id.bytes)
    id.removeAll()
    id.append("\\#" + digest)
  }

  /// 128-bit FNV-1a, in hexadecimal.
  private static func hash(_ bytes: Bytes) -> String {
    var (high, low): (UInt64, UInt64) = (0x6C62_272E_07BB_0142, 0x62B8_2175_6295_C58D)
    for byte in bytes {
      low ^= UInt64(byte)
      // The prime is 2^88 + 0x13B.
      let product: (high: UInt64, low: UInt64) = low.multipliedFullWidth(by: 0x13B)
      (high, low) = (high &* 0x13B &+ product.high &+ (low << 24), product.low)
    }
    return [high, low].map { half in
      let digits = String(half, radix: 16)
      return String(repeating: "0", count: 16 - digits.count) + digits
    }.joined()
  }
}

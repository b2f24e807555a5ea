import Espalier

extension PathID {
  private static let slash: UInt8 = UInt8(ascii: "/")
  private static let backslash: UInt8 = UInt8(ascii: "\\")

  /// Sets `step` to a label with `\` before each `/` and `\`. An empty label is `\_`.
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

  /// Appends the number that tells namesakes apart: the second sibling called `Birds` is `Birds\2`.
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
    let hash = shortened(id.bytes)
    id.removeAll()
    id.append(hash)
  }
}

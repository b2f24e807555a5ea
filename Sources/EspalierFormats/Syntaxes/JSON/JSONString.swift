import Espalier

extension ByteBuffer {
  /// Appends UTF-8 text as a JSON string.
  package mutating func append(jsonString text: Bytes) {
    append(UInt8(ascii: "\""))
    var start = 0
    for index in text.indices {
      let byte = text[index]
      guard byte < 0x20 || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") else {
        continue
      }
      append(text.part(start..<index))
      append(CanonicalJSON.escape(byte) ?? "")
      start = index + 1
    }
    append(text.part(start..<text.count))
    append(UInt8(ascii: "\""))
  }

  package mutating func append(jsonString text: String) {
    text.withBytes { append(jsonString: $0) }
  }
}

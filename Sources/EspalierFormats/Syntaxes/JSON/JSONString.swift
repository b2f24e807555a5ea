import Espalier

extension ByteBuffer {
  /// Appends UTF-8 text as a JSON string.
  package mutating func append(jsonString text: Bytes) {
    append(UInt8(ascii: "\""))
    text.escapeForJSON { append($0) }
    append(UInt8(ascii: "\""))
  }

  package mutating func append(jsonString text: String) {
    text.withBytes { append(jsonString: $0) }
  }
}

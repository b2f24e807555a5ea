import Espalier

extension ByteBuffer {
  package mutating func append(jsonString text: Bytes) {
    append(UInt8(ascii: "\""))
    text.escapeForJSON { append($0) }
    append(UInt8(ascii: "\""))
  }

  package mutating func append(jsonString text: String) {
    text.withBytes { append(jsonString: $0) }
  }
}

import Espalier
import EspalierFormats

extension ByteBuffer {
  /// Appends text with anything that could command a terminal, or reorder a line, spelled out.
  package mutating func append(escaping text: String) {
    var text = text
    let isPlain = text.withUTF8 { bytes in
      !bytes.contains { $0 < 0x20 || $0 == 0x7F || $0 == 0xC2 || $0 == 0xE2 }
    }
    guard !isPlain else { return append(text) }
    for scalar in text.unicodeScalars {
      switch scalar.value {
      case 0x09: append(#"\t"#)
      case 0x0A: append(#"\n"#)
      case 0x0D: append(#"\r"#)
      case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069:
        append(scalar.spelledOut)
      default: append(String(scalar))
      }
    }
  }
}

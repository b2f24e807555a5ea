import Espalier
import EspalierSystem

/// Turns text in one encoding into UTF-8, with `iconv`.
final class Transcoder {
  static let utf8: String = "UTF-8"
  private static let byteOrderMarks: [(bytes: [UInt8], encoding: String)] = [
    ([0xEF, 0xBB, 0xBF], utf8), ([0xFF, 0xFE, 0, 0], "UTF-32LE"), ([0, 0, 0xFE, 0xFF], "UTF-32BE"),
    ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
  ]

  private let converter: iconv_t

  /// Makes a transcoder, or fails if the encoding is unknown.
  init?(from encoding: String) {
    // A slash would let the name carry iconv's flags, which drop what they can't read.
    guard !encoding.isEmpty, !encoding.contains("/"),
      let converter = iconv_open(Self.utf8, encoding), converter != iconv_t(bitPattern: -1)
    else { return nil }
    self.converter = converter
  }

  deinit {
    iconv_close(converter)
  }

  /// The encoding that a byte order mark names.
  static func encoding(markedIn bytes: Bytes) -> String? {
    byteOrderMarks.first { bytes.starts(with: $0.bytes) }?.encoding
  }

  /// Converts bytes, and returns how many are left: from one that is wrong, or of a character that is cut off.
  func convert(_ bytes: Bytes, into output: inout ByteBuffer) throws -> Int {
    var input = UnsafeMutableRawPointer(mutating: bytes.baseAddress)?
      .assumingMemoryBound(to: CChar.self)
    var remaining = bytes.count
    var isStuck = false
    let chunk = 1 << 16
    while remaining > 0, !isStuck {
      try output.makeRoom(for: chunk)
      output.append(upTo: chunk) { target in
        var next: UnsafeMutablePointer<CChar>? = UnsafeMutableRawPointer(target)
          .assumingMemoryBound(to: CChar.self)
        var room = chunk
        isStuck = iconv(converter, &input, &remaining, &next, &room) == -1 && errno != E2BIG
        return chunk - room
      }
    }
    return remaining
  }
}

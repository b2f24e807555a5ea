import Espalier
import EspalierSystem

enum AppleDate {
  /// Seconds since 2001 as `2024-09-01T12:00:00Z`, or as they are if that can't hold them.
  static func text(_ seconds: Double) -> String {
    guard seconds.magnitude < 6e10 else { return String(seconds) }
    var time = time_t(seconds.rounded(.down)) + 978_307_200
    var parts = tm()
    var text = [UInt8](repeating: 0, count: 32)
    gmtime_r(&time, &parts)
    let count = strftime(&text, text.count, "%Y-%m-%dT%H:%M:%SZ", &parts)
    return String(decoding: text.prefix(count), as: UTF8.self)
  }
}

enum Base64 {
  private static let digits: [UInt8] = Array(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)

  static func text(_ bytes: Bytes) -> String {
    var text: [UInt8] = []
    for start in stride(from: 0, to: bytes.count, by: 3) {
      let group = bytes.part(start..<min(start + 3, bytes.count))
      let bits = group.reduce(0) { $0 << 8 | Int($1) } << (24 - 8 * group.count)
      text += (0..<4).map {
        $0 <= group.count ? digits[bits >> (18 - 6 * $0) & 63] : UInt8(ascii: "=")
      }
    }
    return String(decoding: text, as: UTF8.self)
  }
}

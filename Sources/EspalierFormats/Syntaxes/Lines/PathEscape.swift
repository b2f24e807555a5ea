import Espalier

/// The escapes of a path list that is separated by `/`: `\/`, `\\`, and `\u{A}` for a character that
/// a line can't hold. `\u{}` is an empty name. Any other backslash is itself.
enum PathEscape {
  private static let slash: UInt8 = UInt8(ascii: "/")
  private static let backslash: UInt8 = UInt8(ascii: "\\")

  static func encode(_ name: Bytes, to path: inout ByteBuffer) {
    if name.isEmpty { path.append(#"\u{}"#) }
    name.forEachScalar { scalar, bytes, isAtEdge in
      if scalar.isControl || (isAtEdge && (scalar.isTrimmed || scalar == "#" || scalar == "\"")) {
        path.append(scalar.spelledOut)
      } else {
        if scalar == "/" || scalar == "\\" { path.append(backslash) }
        path.append(bytes)
      }
    }
  }

  static func endOfName(in path: Bytes, from start: Int) -> Int {
    var index = start
    while index < path.count, path[index] != slash { index += path[index] == backslash ? 2 : 1 }
    return min(index, path.count)
  }

  static func decode(_ name: Bytes) -> [UInt8] {
    var decoded: [UInt8] = []
    var index = 0
    while index < name.count {
      if name.has(#"\/"#, at: index) || name.has(#"\\"#, at: index) {
        index += 1
      } else if let (text, end) = character(in: name, at: index) {
        decoded += text.utf8
        index = end
        continue
      }
      decoded.append(name[index])
      index += 1
    }
    return decoded
  }

  private static func character(in name: Bytes, at start: Int) -> (text: String, end: Int)? {
    guard name.has(#"\u{"#, at: start) else { return nil }
    let end = name.skipping(from: start + 3) { $0.isDigit || $0.isOne(of: "ABCDEF") }
    guard name.has("}", at: end) else { return nil }
    if end == start + 3 { return ("", end + 1) }
    return UInt32(name.part(start + 3..<end).text, radix: 16).flatMap { Unicode.Scalar($0) }
      .map { (String($0), end + 1) }
  }
}

import Espalier

/// A source's text as valid UTF-8, without a byte order mark.
struct DecodedText {
  let encoding: String
  /// Whether the text does not tell its encoding, so that it took the one that it was given.
  let needsEncoding: Bool
  let spool: Spool

  /// Decodes text. `fallback` is the encoding of text that is not UTF-8, and does not say what it is.
  init(_ raw: Spool, encoding stated: String?, fallback: String? = nil) throws {
    let bytes = raw.bytes
    let invalid = bytes.firstNotUTF8(didReadMuch: raw.release)
    // UTF-16 without its mark may pass for UTF-8, but for its zeros.
    let zeros = bytes.prefix(512).count { $0 == 0 }
    let isWide = zeros * 8 > min(bytes.count, 512) && !BinarySignature.isExportedTable(bytes)
    let fault = isWide ? 0 : invalid
    let told =
      Transcoder.encoding(markedIn: bytes)
      ?? (fault == nil ? Transcoder.utf8 : Self.declared(in: bytes))
    guard let encoding = stated ?? told ?? fallback else {
      throw Self.undecodable(after: bytes.part(0..<(fault ?? 0)), encoding: Transcoder.utf8)
    }
    self.encoding = encoding
    needsEncoding = told == nil
    let isRight = ["utf-8", "utf8"].contains(encoding.lowercased()) && invalid == nil
    spool = isRight ? raw : Spool(holding: try Self.convert(bytes, from: encoding))
    raw.release()
  }

  var bytes: Bytes {
    let all = spool.bytes
    return all.part((all.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)..<all.count)
  }

  /// The encoding that XML or HTML declares, unless that is UTF-8 or ASCII. Latin-1 is Windows-1252 in practice.
  private static func declared(in bytes: Bytes) -> String? {
    let head = bytes.part(0..<min(bytes.count, 1_024))
    let word: StaticString = head.has("<?xml") ? "encoding" : "charset"
    guard head.has("<"), let found = head.offset(of: word) else { return nil }
    let start = head.skipping(from: found + word.utf8CodeUnitCount) {
      $0.isSpace || $0.isOne(of: "=\"'")
    }
    let name = head.part(start..<head.skipping(from: start) { !$0.isOne(of: "\"'> ") }).text
    if name.lowercased() == "iso-8859-1" { return "Windows-1252" }
    return ["utf-8", "us-ascii"].contains(name.lowercased()) ? nil : name
  }

  private static func convert(_ bytes: Bytes, from encoding: String) throws -> ByteBuffer {
    // Strict Shift-JIS lacks the characters that Windows added, and reads a backslash as a yen sign.
    let isShiftJIS = ["shift-jis", "shift_jis", "sjis"].contains(encoding.lowercased())
    guard let transcoder = Transcoder(from: isShiftJIS ? "CP932" : encoding) else {
      throw EspalierError(
        .invalidInput, "the encoding \(quoted(encoding)) is unknown", remedies: [.set(.encoding)])
    }
    var output = ByteBuffer()
    try output.makeRoom(for: bytes.count)
    guard try transcoder.convert(bytes, into: &output) == 0 else {
      throw undecodable(after: output.bytes, encoding: encoding)
    }
    if let invalid = output.bytes.firstNotUTF8() {
      throw undecodable(after: output.bytes.part(0..<invalid), encoding: encoding)
    }
    return output
  }

  private static func undecodable(after text: Bytes, encoding: String) -> EspalierError {
    let line = text.lineBreaks(in: text.indices) + 1
    return EspalierError(
      .invalidInput, "line \(line): this is not \(encoding) text, or it is cut off",
      remedies: [.set(.encoding)])
  }
}

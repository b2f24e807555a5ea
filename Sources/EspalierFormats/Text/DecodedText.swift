import Espalier

/// A source's text as valid UTF-8, without a byte order mark.
struct DecodedText {
  private static let western: String = "Windows-1252"

  let encoding: String
  /// Whether nothing in the text, and no option, told the encoding.
  let isGuess: Bool
  let spool: Spool

  init(_ raw: Spool, encoding stated: String?) throws {
    let survey = UTF8Survey(raw.bytes, didReadMuch: raw.release)
    let told = try stated ?? Self.detect(raw.bytes, survey: survey)
    encoding = told ?? Self.western
    isGuess = told == nil
    let isRight = ["utf-8", "utf8"].contains(encoding.lowercased()) && survey.firstInvalid == nil
    spool = isRight ? raw : Spool(holding: try Self.convert(raw.bytes, from: encoding))
    raw.release()
  }

  var bytes: Bytes {
    let all = spool.bytes
    return all.part((all.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)..<all.count)
  }

  /// Finds the encoding, or returns nil for text that looks Western and says no more.
  private static func detect(_ bytes: Bytes, survey: UTF8Survey) throws -> String? {
    if let encoding = Transcoder.encoding(markedIn: bytes) { return encoding }
    let head = 0..<min(bytes.count, 512)
    let zeros = head.filter { bytes[$0] == 0 }
    if zeros.count > head.count / 8, !BinarySignature.isExportedTable(bytes) {
      return zeros.count(where: { $0 % 2 == 1 }) > zeros.count / 2 ? "UTF-16LE" : "UTF-16BE"
    }
    // A file with some good UTF-8 in it is damaged, or in an encoding that resembles it by chance.
    guard let invalid = survey.firstInvalid else { return Transcoder.utf8 }
    if let declared = declaredInXML(bytes) { return declared }
    guard survey.validSequences <= survey.invalidSequences / 20, looksWestern(bytes) else {
      throw undecodable(after: bytes.part(0..<invalid), encoding: Transcoder.utf8)
    }
    return nil
  }

  /// The encoding that XML declares, unless that is UTF-8 or ASCII. Latin-1 is Windows-1252 in practice.
  private static func declaredInXML(_ bytes: Bytes) -> String? {
    let head = bytes.part(0..<min(bytes.count, 100))
    guard head.has("<?xml"), let start = head.offset(of: "encoding=").map({ $0 + 10 }),
      start < head.count
    else { return nil }
    let name = head.part(start..<head.skipping(from: start) { !$0.isOne(of: "\"'") }).text
    if name.lowercased() == "iso-8859-1" { return western }
    return ["utf-8", "us-ascii"].contains(name.lowercased()) ? nil : name
  }

  /// Whether text has only an accent here and there. Other scripts have whole words of high bytes.
  private static func looksWestern(_ bytes: Bytes) -> Bool {
    var high = 0
    var inLongStreaks = 0
    var streak = 0
    for byte in bytes {
      streak = byte < 0x80 ? 0 : streak + 1
      if streak > 0 { high += 1 }
      if streak >= 3 { inLongStreaks += streak == 3 ? 3 : 1 }
    }
    return inLongStreaks * 4 <= high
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
    if let invalid = UTF8Survey(output.bytes).firstInvalid {
      throw undecodable(after: output.bytes.part(0..<invalid), encoding: encoding)
    }
    return output
  }

  private static func undecodable(after text: Bytes, encoding: String) -> EspalierError {
    let line = text.count { $0 == UInt8(ascii: "\n") } + 1
    return EspalierError(
      .invalidInput, "line \(line): this is not \(encoding) text, or it is cut off",
      remedies: [.set(.encoding)])
  }
}

import Espalier

/// The lines of some text, which end in LF, CRLF or CR.
struct Lines: Sequence, IteratorProtocol {
  struct Line {
    /// The line's number, from 1.
    let number: Int
    let bytes: Bytes
    let fractionDone: Double

    var isBlank: Bool { bytes.trimmed.isEmpty }
    var isComment: Bool { bytes.has("# ") || bytes.has("##") || bytes.trimmed.equals("#") }
  }

  static let sampleSize: Int = 5_000

  private let text: Bytes
  private var position: Int = 0
  private var number: Int = 0

  init(_ text: Bytes) {
    self.text = text
  }

  /// Refuses a line that is past the limit, looking only where such a line would have to pass.
  static func checkLengths(in text: Bytes) throws {
    for middle in stride(from: InputLimit.line.bytes, to: text.count, by: InputLimit.line.bytes) {
      let start = text[..<middle].lastIndex(where: \.isLineEnd).map { $0 + 1 } ?? 0
      try EspalierError.locating("line \(text.lineBreaks(in: 0..<start) + 1)") {
        try InputLimit.line.check(text.skipping(from: middle) { !$0.isLineEnd } - start)
      }
    }
  }

  /// The first lines that are not blank, from which a format is guessed.
  static func sample(of text: Bytes) -> [Line] {
    Array(Lines(text).lazy.filter { !$0.isBlank }.prefix(Self.sampleSize))
  }

  mutating func next() -> Line? {
    guard position < text.count else { return nil }
    let start = position
    let end = text.skipping(from: start) { !$0.isLineEnd }
    position = end + (text.has("\r\n", at: end) ? 2 : 1)
    number += 1
    return Line(
      number: number, bytes: text.part(start..<end),
      fractionDone: Double(start) / Double(text.count))
  }
}

import Espalier

/// Text for which no encoding is guessed: it is UTF-8, unless a byte order mark says otherwise.
package struct UnicodeInput: ~Copyable {
  private static let notUnicode: EspalierError = EspalierError(
    .invalidInput,
    "it is not UTF-8 text, or it is cut off; convert it to UTF-8, as with iconv, or write it again")

  private let file: InputFile
  private var transcoder: Transcoder?
  /// What is still to be converted.
  private var raw: ByteBuffer = ByteBuffer()
  /// UTF-8 that is still to be checked and handed out.
  private var text: ByteBuffer = ByteBuffer()

  /// Reads all of a small file, or of standard input if the path is nil.
  package static func text(path: String?, limit: InputLimit) throws -> String {
    try EspalierError.locating(path ?? "standard input") {
      var input = try UnicodeInput(InputFile(path: path, limit: limit))
      while try input.advance() {}
      try check(input.text.bytes, allowingZero: false)
      return input.text.bytes.text
    }
  }

  /// Passes each line that is not empty to `body` with its number, and holds no more than that line.
  package static func forEachLine(
    of file: InputFile, limit: InputLimit, allowingZero: Bool = false,
    _ body: (_ line: Bytes, _ number: Int) throws -> Void
  ) throws {
    try file.explainingEarlyEnd {
      var input = try UnicodeInput(file)
      var number = 1
      var isAfterReturn = false
      var hasMore = true
      while hasMore {
        hasMore = try input.advance()
        let text = input.text.bytes
        var start = 0
        while start < text.count {
          let end = text.skipping(from: start) { !$0.isLineEnd }
          if end > start {
            let line = text.part(start..<end)
            let isWhole = end < text.count || !hasMore
            try EspalierError.locating("line \(number)") {
              try limit.check(line.count)
              if isWhole { try check(line, allowingZero: allowingZero) }
            }
            guard isWhole else { break }
            try body(line, number)
          }
          let isReturn = end < text.count && text[end] == 0x0D
          if isReturn || !isAfterReturn || end > start { number += 1 }
          start = min(end + 1, text.count)
          isAfterReturn = isReturn
        }
        input.text.removeFirst(start)
      }
    }
  }

  private init(_ file: InputFile) throws {
    self.file = file
    _ = try file.appendPiece(to: &raw)
    if let encoding = Transcoder.encoding(markedIn: raw.bytes), encoding != Transcoder.utf8 {
      transcoder = Transcoder(from: encoding)
    }
    try convert()
    if text.bytes.starts(with: "\u{FEFF}".utf8) { text.removeFirst(3) }
  }

  /// Adds a piece to the text, or returns false at the end.
  private mutating func advance() throws -> Bool {
    guard try file.appendPiece(to: &raw) else {
      guard raw.count == 0 else { throw Self.notUnicode }
      return false
    }
    try convert()
    return true
  }

  private mutating func convert() throws {
    guard let transcoder else {
      text.append(raw.bytes)
      return raw.removeAll()
    }
    let left = try transcoder.convert(raw.bytes, into: &text)
    // The next piece can complete a character, which has at most four bytes.
    guard left < 4 else { throw Self.notUnicode }
    raw.removeFirst(raw.count - left)
  }

  /// Refuses what is not UTF-8, and zeros unless allowed: in JSON or a token they show UTF-16 without its mark.
  private static func check(_ text: Bytes, allowingZero: Bool) throws {
    guard text.firstNotUTF8() == nil, allowingZero || !text.contains(0) else {
      throw notUnicode
    }
  }
}

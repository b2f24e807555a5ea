import Espalier

extension ByteBuffer {
  /// Appends text for one line, with all that could command a terminal spelled out.
  package mutating func append(escaping text: String) {
    text.withBytes { append($0) { scalar, _ in TerminalText.spelling(of: scalar) } }
  }

  /// Appends a file's text with all that could command a terminal spelled out, but for tabs and line ends.
  package mutating func append(escapingFile text: Bytes) {
    append(text) { scalar, end in
      let endsLine = scalar == "\r" && end < text.count && text[end] == UInt8(ascii: "\n")
      return scalar == "\t" || scalar == "\n" || endsLine ? nil : TerminalText.spelling(of: scalar)
    }
  }

  /// Appends JSON, and escapes the unsafe characters that its strings may hold as they are.
  ///
  /// This is done as it is printed, since stored data has only the escapes that JSON requires.
  package mutating func append(escapingJSON text: Bytes) {
    append(text) { scalar, _ in
      guard scalar > " " else { return nil }
      let digits = String(scalar.value, radix: 16)
      return "\\u" + String(repeating: "0", count: 4 - digits.count) + digits
    }
  }

  /// Appends text, with each unsafe character as `spelling` gives it, or unchanged if that is nil.
  private mutating func append(_ text: Bytes, spelling: (Unicode.Scalar, _ end: Int) -> String?) {
    var copied = 0
    var searched = 0
    while let (scalar, range) = TerminalText.firstUnsafe(in: text, from: searched) {
      searched = range.upperBound
      guard let spelled = spelling(scalar, searched) else { continue }
      append(text.part(copied..<range.lowerBound))
      append(spelled)
      copied = searched
    }
    append(text.part(copied..<text.count))
  }
}

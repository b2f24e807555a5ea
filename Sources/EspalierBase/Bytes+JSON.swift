/// The grammar of JSON's strings and numbers, for all that reads or writes them.
extension Bytes {
  /// The offset of the next byte that a string can't hold as it is, or the end.
  @inlinable
  package func endOfPlainJSONText(from start: Int) -> Int {
    skipping(from: start) { $0 >= 0x20 && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\") }
  }

  /// Passes on, piece by piece, what stands between the quotes of a string with this text.
  @inlinable
  package func escapeForJSON(into append: (Bytes) -> Void) {
    var start = 0
    while true {
      let end = endOfPlainJSONText(from: start)
      append(part(start..<end))
      guard end < count else { return }
      CanonicalJSON.escape(self[end])?.withBytes(append)
      start = end + 1
    }
  }

  /// The end of the number at an offset. If it is not complete, that is where digits are missing.
  @inlinable
  package func jsonNumber(at start: Int) -> (end: Int, isComplete: Bool) {
    var end = start
    func take(_ character: Unicode.Scalar) -> Bool {
      guard end < count, self[end] == character.value else { return false }
      end += 1
      return true
    }
    func takeDigits() -> Bool {
      let first = end
      end = skipping(from: first) { $0.isDigit }
      return end > first
    }
    _ = take("-")
    var isComplete = take("0") || takeDigits()
    if isComplete, take(".") { isComplete = takeDigits() }
    if isComplete, take("e") || take("E") {
      _ = take("+") || take("-")
      isComplete = takeDigits()
    }
    return (end, isComplete)
  }

  package var isJSONNumber: Bool { jsonNumber(at: 0) == (count, true) }
}

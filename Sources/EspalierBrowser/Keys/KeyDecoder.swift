/// A key press, or what the mouse did. Columns and lines count from 0.
enum Key: Hashable {
  case character(Unicode.Scalar)
  case control(Unicode.Scalar)
  case up, down, left, right, pageUp, pageDown, home, end
  case enter, escape, backspace, delete, tab
  case click(column: Int, line: Int)
  case wheel(down: Bool)
  /// The start or the end of pasted text.
  case paste(isStart: Bool)

  var isCharacter: Bool { if case .character = self { true } else { false } }
}

/// Turns what a terminal sends into keys. A sequence may arrive in pieces, and unknown ones are dropped.
struct KeyDecoder {
  private static let escape: UInt8 = 0x1B
  private static let letters: [Unicode.Scalar: Key] = [
    "A": .up, "B": .down, "C": .right, "D": .left, "H": .home, "F": .end,
  ]
  private static let numbers: [Int: Key] = [
    1: .home, 7: .home, 3: .delete, 4: .end, 8: .end, 5: .pageUp, 6: .pageDown,
    200: .paste(isStart: true),
    201: .paste(isStart: false),
  ]

  private var pending: ArraySlice<UInt8> = []

  /// Whether it holds the start of a sequence, which may be the Escape key alone.
  var isWaiting: Bool { !pending.isEmpty }

  mutating func keys(in bytes: some Sequence<UInt8>) -> [Key] {
    pending = (Array(pending) + bytes)[...]
    var keys: [Key] = []
    while let (key, length) = next() {
      pending = pending.dropFirst(length)
      if let key { keys.append(key) }
    }
    return keys
  }

  /// Ends an unfinished sequence, once nothing more has come for a moment. A lone Escape is then that key.
  mutating func timeOut() -> [Key] {
    defer { pending = [] }
    return pending == [Self.escape] ? [.escape] : []
  }

  /// The next key and its length in bytes, or nil if more bytes are needed.
  private func next() -> (key: Key?, length: Int)? {
    guard let first = pending.first else { return nil }
    switch first {
    case Self.escape: return sequence()
    case 0x0D, 0x0A: return (.enter, 1)
    case 0x09: return (.tab, 1)
    case 0x7F, 0x08: return (.backspace, 1)
    case ..<0x20: return (.control(Unicode.Scalar(first + 0x60)), 1)
    default:
      let length = max((~first).leadingZeroBitCount, 1)
      let bytes = pending.prefix(length)
      guard length <= 4, bytes.dropFirst().allSatisfy(UTF8.isContinuation) else { return (nil, 1) }
      guard bytes.count == length else { return nil }
      let scalar = String(decoding: bytes, as: UTF8.self).unicodeScalars.first
      return (scalar.flatMap { $0 == "\u{FFFD}" ? nil : .character($0) }, length)
    }
  }

  private func sequence() -> (key: Key?, length: Int)? {
    guard let kind = pending.dropFirst().first else { return nil }
    guard kind == UInt8(ascii: "[") || kind == UInt8(ascii: "O") else { return (.escape, 1) }
    // A terminal without the SGR mouse mode sends three raw bytes after "[M".
    if pending.dropFirst().starts(with: "[M".utf8) { return pending.count < 6 ? nil : (nil, 6) }
    let body = pending.dropFirst(2).prefix { (0x20..<0x40).contains($0) }
    guard let last = pending.dropFirst(2 + body.count).first else { return nil }
    let values = String(decoding: body, as: UTF8.self).split { $0 == ";" || $0 == "<" }
      .compactMap { UInt16($0).map(Int.init) }
    let key: Key? =
      switch Unicode.Scalar(last) {
      case "~": values.first.flatMap { Self.numbers[$0] }
      case "M" where values.count == 3 && values[0] == 0:
        .click(column: values[1] - 1, line: values[2] - 1)
      case "M" where values.first == 64 || values.first == 65: .wheel(down: values[0] == 65)
      case let letter: Self.letters[letter]
      }
    return (key, body.count + 3)
  }
}

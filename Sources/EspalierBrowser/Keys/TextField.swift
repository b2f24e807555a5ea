/// A line of text that is being typed, on either side of its cursor.
struct TextField: Equatable {
  private(set) var before: String
  private(set) var after: String = ""

  init(_ text: String = "") {
    before = text
  }

  var text: String { before + after }

  mutating func edit(with key: Key) {
    switch key {
    case .character(let scalar): before.unicodeScalars.append(scalar)
    case .backspace: _ = before.popLast()
    case .delete: after = String(after.dropFirst())
    case .left: after = (before.popLast().map(String.init) ?? "") + after
    case .right:
      before += after.prefix(1)
      after = String(after.dropFirst())
    case .home, .control("a"):
      after = text
      before = ""
    case .end, .control("e"):
      before = text
      after = ""
    case .control("u"): before = ""
    case .control("k"): after = ""
    case .control("w"):
      before = String(
        before.reversed().drop(while: \.isWhitespace).drop { !$0.isWhitespace }.reversed())
    default: break
    }
  }
}

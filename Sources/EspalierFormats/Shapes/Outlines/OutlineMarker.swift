import Espalier

/// What starts a name in a typed outline, and says how deep it is: `-`, `**`, `1.2.`, `a)`.
struct OutlineMarker {
  /// The bullets of word processors, each with the depth at which they use it.
  private static let bullets: [(text: StaticString, depth: Int)] = [
    ("•", 1), ("o\t", 2), ("◦", 2), ("▪", 3), ("§\t", 3), ("\u{F0B7}", 1), ("\u{F0A7}", 3),
  ]

  private static let numeralUnits: [StaticString] = [
    "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix",
  ]

  let depth: Int
  /// The marker's letter or Roman numeral, or empty.
  let letters: Bytes
  /// The marker's digits and points, or empty.
  let number: Bytes
  let name: Bytes

  /// Reads the marker that starts a text, if any. `previous` is the letters of the last item at its indent.
  init?(_ text: Bytes, after previous: Bytes = .empty) {
    guard let first = text.first else { return nil }
    var end = 0
    var depth = 1
    var digits = 0
    var letterCount = 0
    if first.isOne(of: "-*+") {
      end = text.skipping(from: 0) { $0 == first }
      depth = end
    } else if first.isDigit {
      end = text.skipping(from: 0) { $0.isDigit || $0 == UInt8(ascii: ".") }
      digits = text.has(".", at: end - 1) ? end - 1 : end
      depth = text.prefix(digits).count { !$0.isDigit } + 1
      if text.has(")", at: end) { end += 1 }
    } else if let bullet = Self.bullets.first(where: { text.has($0.text) }) {
      end = bullet.text.bytes.trimmed.count
      depth = bullet.depth
    } else if first.isLowercaseLetter {
      letterCount = text.skipping(from: 0, while: \.isLowercaseLetter)
      guard letterCount < text.count, text[letterCount].isOne(of: ".)") else { return nil }
      let isNumeral = Self.isNumeral(text.part(0..<letterCount), after: previous)
      guard isNumeral || letterCount == 1 else { return nil }
      end = letterCount + 1
      depth = isNumeral ? 3 : 2
    }
    guard end > 0, end < text.count, text[end].isSpace else { return nil }
    self.depth = depth
    number = text.part(0..<digits)
    letters = text.part(0..<letterCount)
    name = text.part(from: end).trimmed
    isBareNumber = end == digits && depth == 1
  }

  /// Whether it may just as well be the start of a name, as in "7 Up".
  let isBareNumber: Bool

  /// Whether lines that have these markers, or none, are an outline that its markers help to shape.
  static func shape(_ markers: [OutlineMarker?]) -> Bool {
    // Where Roman numerals are the only markers, they are part of the names, and so of released ids.
    let sure = markers.compactMap { $0 }.filter { !$0.isBareNumber && $0.letters.count <= 1 }
    guard sure.count * 3 > markers.count else { return false }
    guard sure.contains(where: { $0.depth > 1 && !$0.number.isEmpty }) else { return true }
    let numbers = markers.compactMap { $0?.number.text }
    return PathSyntax.detect(in: numbers, stated: ".").map { $0.isClosed && $0.isConvincing }
      ?? false
  }

  /// The indents at which bare numbers start names: they are years, or stand among bullets or
  /// subsections, and no section is numbered after them.
  static func indentsOfNumberedNames(_ lines: [(indent: Int, marker: OutlineMarker)]) -> Set<Int> {
    let sections = Set(
      lines.filter { $0.marker.depth > 1 }.map { $0.marker.number.text.prefix { $0 != "." } })
    let groups = Dictionary(grouping: lines, by: \.indent).filter { _, lines in
      let numbers = lines.filter(\.marker.isBareNumber).map(\.marker.number.text)
      return !numbers.isEmpty && !numbers.contains { sections.contains($0[...]) }
        && (lines.contains { $0.marker.number.isEmpty ? $0.marker.depth == 1 : $0.marker.depth > 1 }
          || numbers.allSatisfy { (1900...2100).contains(Int($0) ?? 0) })
    }
    return Set(groups.keys)
  }

  /// Whether letters are a Roman numeral. For `i`, `v` and `x`, the item before decides.
  private static func isNumeral(_ letters: Bytes, after previous: Bytes) -> Bool {
    let units = letters.part(from: letters.skipping(from: 0) { $0 == UInt8(ascii: "x") })
    guard numeralUnits.contains(where: units.equals) else { return false }
    return letters.count > 1 || (letters.equals("i") ? !previous.equals("h") : previous.count > 1)
  }
}

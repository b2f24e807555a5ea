import Espalier

/// What starts a name in a typed outline, and says how deep it is: `-`, `**`, `1.2.`, `a)`.
struct OutlineMarker {
  /// As word processors nest them.
  private static let bullets: [(text: StaticString, depth: Int)] = [
    ("•", 1), ("o\t", 2), ("◦", 2), ("▪", 3), ("§\t", 3), ("\u{F0B7}", 1), ("\u{F0A7}", 3),
  ]

  let depth: Int
  /// Digits and points, or empty.
  let number: Bytes
  let name: Bytes

  init?(_ text: Bytes) {
    guard let first = text.first else { return nil }
    var (end, depth, digits) = (0, 1, 0)
    if first.isOne(of: "-*+") {
      end = text.skipping(from: 0) { $0 == first }
      depth = end
    } else if first.isDigit {
      end = text.skipping(from: 0) { $0.isDigit || $0 == UInt8(ascii: ".") }
      digits = text.has(".", at: end - 1) ? end - 1 : end
      depth = text.prefix(digits).count { !$0.isDigit } + 1
      if text.has(")", at: end) { end += 1 }
    } else if let bullet = Self.bullets.first(where: { text.has($0.text) }) {
      (end, depth) = (bullet.text.bytes.trimmed.count, bullet.depth)
    } else if first.isLowercaseLetter {
      // A letter, or a Roman numeral.
      let length = max(text.skipping(from: 0) { $0.isOne(of: "ivx") }, 1)
      if length < text.count, text[length].isOne(of: ".)") { (end, depth) = (length + 1, 2) }
    }
    guard end > 0, end < text.count, text[end].isSpace else { return nil }
    self.depth = depth
    number = text.part(0..<digits)
    name = text.part(from: end).trimmed
    isBareNumber = end == digits && depth == 1
  }

  /// Whether it may just as well be the start of a name, as in "7 Up".
  let isBareNumber: Bool

  /// Whether lines that have these markers, or none, are an outline that its markers help to shape.
  static func shape(_ markers: [OutlineMarker?]) -> Bool {
    let sure = markers.compactMap { $0 }.filter { !$0.isBareNumber }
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
}

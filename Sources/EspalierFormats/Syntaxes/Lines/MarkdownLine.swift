import Espalier

/// What a line of Markdown starts with.
struct MarkdownLine {
  enum Kind: Equatable {
    case item
    case heading(level: Int)
    case fence, rule, prose
  }

  private static let bullets: [StaticString] = ["-", "*", "+", "•", "◦", "▪"]

  private(set) var kind: Kind = .prose
  /// The text that follows the marker.
  private(set) var text: Bytes
  /// The marker's length in bytes.
  private(set) var markerLength: Int = 0

  init(_ line: Bytes) {
    let whole = line.trimmed
    text = whole
    guard let first = whole.first else { return }
    let hashes = whole.skipping(from: 0) { $0 == UInt8(ascii: "#") }
    let digits = whole.skipping(from: 0, while: \.isDigit)
    var marker: (kind: Kind, length: Int)?
    if whole.has("```") || whole.has("~~~") {
      if first == UInt8(ascii: "~") || !whole.drop(while: { $0 == first }).contains(first) {
        kind = .fence
      }
    } else if first.isOne(of: "-*_"), whole.allSatisfy({ $0 == first || $0.isSpace }),
      whole.count(where: { $0 == first }) > 2
    {
      kind = .rule
    } else if (1...6).contains(hashes) {
      marker = (.heading(level: hashes), hashes)
    } else if (1...9).contains(digits), digits < whole.count, whole[digits].isOne(of: ".)") {
      marker = (.item, digits + 1)
    } else if let bullet = Self.bullets.first(where: { whole.has($0) }) {
      marker = (.item, bullet.utf8CodeUnitCount)
    }
    guard let (kind, length) = marker,
      length == whole.count || whole[length].isSpace || whole.has("\u{A0}", at: length)
    else { return }
    self.kind = kind
    markerLength = length
    text = whole.part(from: length).trimmed
  }

  var isHeading: Bool { if case .heading = kind { true } else { false } }
}

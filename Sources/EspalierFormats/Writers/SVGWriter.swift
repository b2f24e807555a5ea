import Espalier

/// Draws a tidy tree from left to right. Each leaf has a line of its own, each branch is centred on its
/// children, and each level is as wide as its branches' labels, so that nothing overlaps.
struct SVGWriter: FormatWriter {
  private struct Mark {
    let name: String
    let label: String
    /// How many nodes under it are left out, if all of them are.
    let hidden: Int
    let level: Int
    let parent: Int?
    let hasChildren: Bool
    let isSelected: Bool
    /// The heights of its first and its last child, or twice its own.
    var span: (first: Int, last: Int)?

    var y: Int { span.map { ($0.first + $0.last) / 2 } ?? 0 }
    var note: String { hidden > 0 ? "+\(hidden)" : "" }
    var width: Int {
      SVGWriter.width(of: hidden > 0 ? "\(label) \(note)" : label) * (isSelected ? 11 : 10) / 10
    }
  }

  static let nodeLimit: Int = 5_000
  private static let longestLabel: Int = 60
  private static let lineHeight: Int = 20
  private static let margin: Int = 16
  /// The gaps from a dot to its label, and from the longest label to the next level's dots.
  private static let gap: (label: Int, level: Int) = (8, 36)

  private let title: String
  private var marks: [Mark] = []
  private var path: [Int] = []

  init(title: String) {
    self.title = title
  }

  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    path.removeLast(path.count - (node.level - 1))
    let name = node.name.text
    let start = name.prefix(Self.longestLabel).split(whereSeparator: \.isWhitespace).joined(
      separator: " ")
    marks.append(
      Mark(
        name: name, label: start + (name.count > Self.longestLabel ? "…" : ""),
        hidden: node.hasChildren ? 0 : node.descendantCount, level: node.level, parent: path.last,
        hasChildren: node.hasChildren, isSelected: node.isSelected))
    path.append(marks.count - 1)
  }

  mutating func end(_ text: inout ByteBuffer) {
    let height = placeVertically()
    let columns = columns()
    let width =
      (marks.map { columns[$0.level] + Self.gap.label + $0.width }.max() ?? 0) + Self.margin
    text.append(
      #"<svg xmlns="http://www.w3.org/2000/svg" width="\#(width)" height="\#(height)" viewBox="0 0 \#(width) \#(height)" "#
    )
    text.append(
      #"font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size="13">"#
        + "\n<title>")
    title.withBytes { text.append(encodingXML: $0) }
    text.append("</title>\n" + #"<rect width="100%" height="100%" fill="white"/>"# + "\n")
    text.append(##"<g fill="none" stroke="#a3b1a8" stroke-width="1.2">"## + "\n")
    for mark in marks { write(branchesOf: mark, columns: columns, to: &text) }
    text.append("</g>\n" + ##"<g fill="#1d2a23">"## + "\n")
    for mark in marks { write(mark, x: columns[mark.level], to: &text) }
    text.append("</g>\n</svg>\n")
  }

  /// Gives each mark its height, and returns the picture's.
  private mutating func placeVertically() -> Int {
    var y = Self.margin
    for index in marks.indices where !marks[index].hasChildren {
      marks[index].span = (y + Self.lineHeight / 2, y + Self.lineHeight / 2)
      y += Self.lineHeight
    }
    for index in marks.indices.reversed() {
      guard let parent = marks[index].parent else { continue }
      marks[parent].span = (marks[index].y, marks[parent].span?.last ?? marks[index].y)
    }
    return y + Self.margin
  }

  /// The x of each level's dots.
  private func columns() -> [Int] {
    var widths = [Int](repeating: 0, count: (marks.map(\.level).max() ?? 0) + 1)
    for mark in marks where mark.hasChildren {
      widths[mark.level] = max(widths[mark.level], mark.width)
    }
    return widths.dropFirst().reduce(into: [0, Self.margin]) {
      $0.append($0[$0.count - 1] + Self.gap.label + $1 + Self.gap.level)
    }
  }

  private func write(branchesOf mark: Mark, columns: [Int], to text: inout ByteBuffer) {
    let stem = Self.gap.level / 2
    var steps = mark.parent == nil ? "" : "M\(columns[mark.level] - stem) \(mark.y)h\(stem)"
    if mark.hasChildren, let span = mark.span {
      let start = columns[mark.level] + Self.gap.label + mark.width + 4
      let trunk = columns[mark.level + 1] - stem
      steps += "M\(start) \(mark.y)H\(trunk)M\(trunk) \(span.first)V\(span.last)"
    }
    if !steps.isEmpty { text.append(#"<path d="\#(steps)"/>"# + "\n") }
  }

  private func write(_ mark: Mark, x: Int, to text: inout ByteBuffer) {
    let fill =
      mark.isSelected ? "#c2571a" : mark.hasChildren || mark.hidden > 0 ? "#2f7d55" : "white"
    text.append(
      ##"<circle cx="\##(x)" cy="\##(mark.y)" r="3.5" fill="\##(fill)" stroke="\##(mark.isSelected ? fill : "#2f7d55")"/>"##
    )
    text.append(
      #"<text x="\#(x + Self.gap.label)" y="\#(mark.y + 4)"\#(mark.isSelected ? #" font-weight="bold""# : "")>"#
    )
    mark.label.withBytes { text.append(encodingXML: $0) }
    if mark.hidden > 0 { text.append(##"<tspan dx="4" fill="#66756c">\##(mark.note)</tspan>"##) }
    if mark.label != mark.name {
      text.append("<title>")
      mark.name.withBytes { text.append(encodingXML: $0) }
      text.append("</title>")
    }
    text.append("</text>\n")
  }

  /// Estimates a label's width. A viewer picks the font, so this errs on the wide side.
  private static func width(of label: String) -> Int {
    let tenths = label.reduce(0) { sum, character in
      guard let byte = character.asciiValue else {
        return sum + (character.unicodeScalars.allSatisfy { $0.value < 0x0900 } ? 90 : 140)
      }
      if byte.isOne(of: "ijlI.,:;'|! ") { return sum + 40 }
      if byte.isOne(of: "ftr()[]-/") { return sum + 52 }
      return sum
        + (byte.isOne(of: "mwMW@%") ? 130 : character.isLowercase || byte.isDigit ? 80 : 98)
    }
    return tenths / 10
  }
}

/// Turns lines into what a terminal must be sent, leaving out those that it shows already.
struct ScreenWriter {
  let usesColor: Bool
  private var shown: [Line] = []

  init(usesColor: Bool) {
    self.usesColor = usesColor
  }

  /// Forgets what the terminal shows, as it must after a resize or a suspension.
  mutating func forget() {
    shown = []
  }

  mutating func update(to lines: [Line], columns: Int) -> String {
    var text = ""
    for (index, line) in lines.enumerated() where index >= shown.count || shown[index] != line {
      // The line is cleared first, so it comes out whole even if the terminal disagrees about a width.
      text += "\u{1B}[\(index + 1);1H\u{1B}[0m\u{1B}[2K"
      if line.isHighlighted {
        text +=
          "\u{1B}[7m\(line.text)\(String(repeating: " ", count: max(columns - line.width, 0)))\u{1B}[0m"
      } else {
        text += line.spans.map(styled).joined()
      }
    }
    shown = lines
    // Terminals that know these two show a frame at once.
    return text.isEmpty ? "" : "\u{1B}[?2026h\(text)\u{1B}[?2026l"
  }

  private func styled(_ span: Line.Span) -> String {
    let code: Int? =
      switch span.style {
      case .plain: nil
      case .strong: 1
      case .faint: usesColor ? 2 : nil
      case .accent: usesColor ? 36 : 1
      case .cursor: 7
      }
    return code.map { "\u{1B}[\($0)m\(span.text)\u{1B}[0m" } ?? span.text
  }
}

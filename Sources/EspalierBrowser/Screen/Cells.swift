import Espalier

/// Text as a terminal's cells hold it.
struct Cells {
  /// East Asian wide and full-width characters. Emoji are told by their own property.
  private static let wide: [ClosedRange<UInt32>] = [
    0x1100...0x115F, 0x2329...0x232A, 0x2E80...0x303E, 0x3041...0x33FF, 0x3400...0x4DBF,
    0x4E00...0xA4CF, 0xA960...0xA97F, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFE10...0xFE19,
    0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6, 0x16FE0...0x1B2FF, 0x1F200...0x1F265,
    0x20000...0x3FFFD,
  ]
  /// The most characters that are kept. No screen shows more, and a name may have thousands.
  private static let longest: Int = 2_000

  private(set) var glyphs: [(text: String, width: Int)] = []

  /// Spells out what could command the terminal or reorder the line, and with `isASCII` all but ASCII.
  init(_ text: String, isASCII: Bool = false) {
    for character in text.prefix(Self.longest) {
      let scalars = character.unicodeScalars
      guard scalars.contains(where: { TerminalText.isUnsafe($0) || (isASCII && !$0.isASCII) })
      else {
        // A mark with nothing to sit on would join whatever is drawn before it.
        let width = Self.width(of: scalars)
        glyphs.append(width == 0 ? (" \(character)", 1) : (String(character), width))
        continue
      }
      for scalar in scalars.prefix(8) {
        let spelling = TerminalText.spelling(of: scalar)
        glyphs.append((spelling, spelling.utf8.count))
      }
    }
  }

  var width: Int { glyphs.reduce(0) { $0 + $1.width } }
  var text: String { glyphs.map(\.text).joined() }

  /// The text cut to at most `limit` cells, with the ellipsis where something was cut.
  func cut(to limit: Int, ellipsis: String, keepingEnd: Bool = false) -> Cells {
    guard width > limit else { return self }
    var room = limit - ellipsis.count
    var cut = self
    cut.glyphs = (keepingEnd ? glyphs.reversed() : glyphs).prefix { glyph in
      room -= glyph.width
      return room >= 0
    }
    if limit >= ellipsis.count { cut.glyphs.append((ellipsis, ellipsis.count)) }
    if keepingEnd { cut.glyphs.reverse() }
    return cut
  }

  func wrapped(to limit: Int) -> [String] {
    var lines = [""]
    var used = 0
    for glyph in glyphs {
      if used > 0, used + glyph.width > limit {
        lines.append("")
        used = 0
      }
      lines[lines.count - 1] += glyph.text
      used += glyph.width
    }
    return lines
  }

  private static func width(of scalars: String.UnicodeScalarView) -> Int {
    guard let first = scalars.first, !first.isASCII || scalars.count > 1 else { return 1 }
    if first.properties.isEmojiPresentation
      || (first.properties.isEmoji && scalars.contains("\u{FE0F}"))
    {
      return 2
    }
    return scalars.reduce(0) { sum, scalar in
      let isMark =
        [.nonspacingMark, .enclosingMark, .format].contains(scalar.properties.generalCategory)
        || (0x1160...0x11FF).contains(scalar.value)
      return sum + (isMark ? 0 : wide.contains { $0.contains(scalar.value) } ? 2 : 1)
    }
  }
}

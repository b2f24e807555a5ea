import Espalier

/// Writes the names as a nested list. With flags it is a task list.
struct MarkdownWriter: FormatWriter {
  let hasFlags: Bool

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    text.indent(node.level - 1, atMost: .max)
    text.append(!hasFlags ? "- " : node.isSelected ? "- [x] " : "- [ ] ")
    // An empty item right under a line of text would turn that into a heading.
    if node.name.isEmpty, !node.isExpanded { text.append("<!-- -->") }
    var isInLeadingDigits = true
    node.name.forEachScalar { scalar, bytes, isAtEdge in
      defer { isInLeadingDigits = isInLeadingDigits && bytes[0].isDigit }
      guard !scalar.isControl, !(isAtEdge && scalar.isTrimmed) else {
        return text.append("&#\(scalar.value);")
      }
      if bytes[0].isOne(of: "\\`*_[]<>&~|$") || (isInLeadingDigits && bytes[0].isOne(of: "#+-=.)"))
      {
        text.append("\\")
      }
      text.append(bytes)
    }
    if node.isExpanded { text.append(" \(MarkdownText.expanded)") }
    text.append("\n")
  }
}

import Espalier

/// Writes a directed graph for Graphviz. An open node is drawn bold, and a selected one filled.
struct DOTWriter: FormatWriter {
  /// The length after which a string is split, since Graphviz reads no single one of over 16 KiB.
  private static let longestString: Int = 8_000

  let title: String

  func begin(_ text: inout ByteBuffer) {
    text.append("digraph ")
    title.withBytes { write(string: $0, to: &text) }
    text.append(" {\n  ordering=out;\n")
  }

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    text.indent(1)
    write(string: node.id, to: &text)
    text.append(" [label=")
    write(string: node.name, isLabel: true, to: &text)
    let flags: [(name: String, style: String)] =
      (node.isExpanded ? [("expanded", "bold")] : [])
      + (node.isSelected ? [("selected", "filled")] : [])
    for flag in flags { text.append(", \(flag.name)=true") }
    if !flags.isEmpty { text.append(", style=\"\(flags.map(\.style).joined(separator: ","))\"") }
    text.append("];\n")
    guard let parent else { return }
    text.indent(1)
    write(string: parent, to: &text)
    text.append(" -> ")
    write(string: node.id, to: &text)
    text.append(";\n")
  }

  func end(_ text: inout ByteBuffer) {
    text.append("}\n")
  }

  /// Writes a string in quotes. A label gets more escapes, since there `&amp;` and `\N` stand for something else.
  private func write(string: Bytes, isLabel: Bool = false, to text: inout ByteBuffer) {
    text.append("\"")
    var start = text.count
    string.forEachScalar { scalar, bytes, _ in
      if text.count - start > Self.longestString {
        text.append("\" + \"")
        start = text.count
      }
      switch scalar {
      case "\"", "\\": text.append("\\\(scalar)")
      case "\n": text.append(#"\n"#)
      case "&" where isLabel: text.append("&amp;")
      case _ where scalar.isControl:
        text.append(
          (isLabel ? "\\" : "") + scalar.spelledOut)
      default: text.append(bytes)
      }
    }
    text.append("\"")
  }
}

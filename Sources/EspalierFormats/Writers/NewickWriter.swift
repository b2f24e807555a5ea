import Espalier

/// Writes a Newick tree for each top node, with the names as labels. A number under the key `length`
/// is its branch's length.
final class NewickWriter: FormatWriter {
  /// The labels that are still to be written, since a clade's label follows all that is in it.
  private var labels: AncestorStack = AncestorStack()
  private var level: Int = 0

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    if node.level > level {
      if level > 0 { text.append("(") }
    } else {
      close(downTo: node.level, in: &text)
      text.append(node.level == 1 ? ";\n" : ",")
    }
    level = node.level
    labels.push { Self.write(label: node, to: &$0) }
  }

  func end(_ text: inout ByteBuffer) {
    guard level > 0 else { return }
    close(downTo: 1, in: &text)
    text.append(";\n")
  }

  private func close(downTo target: Int, in text: inout ByteBuffer) {
    for open in (target...level).reversed() {
      if open < level { text.append(")") }
      text.append(labels.last ?? .empty)
      labels.keep(levels: open - 1)
    }
  }

  /// Writes a node's label and length. An underscore takes quotes, or other programs would read it as a space.
  private static func write(label node: Listing.Entry, to text: inout ByteBuffer) {
    if node.name.allSatisfy({ $0.isLetter || $0.isDigit || $0.isOne(of: ".-") }) {
      text.append(node.name)
    } else {
      text.append("'")
      for byte in node.name {
        if byte == UInt8(ascii: "'") { text.append(byte) }
        text.append(byte)
      }
      text.append("'")
    }
    let length = "length".withBytes { CompactJSON(node.data).withValue(of: $0, \.text) }
    guard let length, length.utf8.allSatisfy({ $0.isDigit || $0.isOne(of: "+-.eE") }),
      Double(length) != nil
    else { return }
    text.append(":" + length)
  }
}

import Espalier

/// Writes each node's path of names. Flags that are on follow it, each after a tab.
final class PathListWriter: FormatWriter {
  private var path: AncestorStack = AncestorStack()

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    path.keep(levels: node.level - 1)
    path.push { step in
      if parent != nil { step.append("/") }
      PathEscape.encode(node.name, to: &step)
    }
    text.append(path.joined)
    if node.isExpanded { text.append("\texpanded") }
    if node.isSelected { text.append("\tselected") }
    text.append("\n")
  }
}

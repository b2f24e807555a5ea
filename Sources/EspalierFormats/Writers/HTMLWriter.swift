import Espalier

/// Writes a page that needs no other file. The nodes are JSON in it, which its script shows as text.
struct HTMLWriter: FormatWriter {
  static let nodeLimit: Int = 500_000

  private let title: String
  /// How the ids start that were made from the names above the root, which the page must not give away.
  private let pathOfRoot: [UInt8]?
  private var isFirst: Bool = true

  init(title: String, root: NodeID?, includesRoot: Bool) {
    self.title = title
    let path = root.map { Array("\($0.text)/".utf8) }
    let endOfParent = path?.dropLast().lastIndex(of: UInt8(ascii: "/"))
    pathOfRoot = includesRoot ? endOfParent.flatMap { end in path.map { Array($0[...end]) } } : path
  }

  func begin(_ text: inout ByteBuffer) {
    text.append(HTMLPage.head + "<title>")
    title.withBytes { text.append(encodingXML: $0) }
    text.append("</title>\n" + HTMLPage.body + #"<script type="application/json" id="nodes">["#)
  }

  /// Writes a node as a list: its level, flags, name and id, how many are left out under it, and any data.
  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    var json = ByteBuffer()
    let flags = (node.isExpanded ? 1 : 0) + (node.check == .on ? 2 : node.check == .mixed ? 4 : 0)
    json.append("\(isFirst ? "" : ",")\n[\(node.level),\(flags),")
    json.append(jsonString: node.name)
    json.append(",")
    if let pathOfRoot, node.id.starts(with: pathOfRoot) {
      json.append(jsonString: "…/" + node.id.part(from: pathOfRoot.count).text)
    } else {
      json.append(jsonString: node.id)
    }
    json.append(",\(node.hasChildren ? 0 : node.descendantCount)")
    if !node.data.isEmpty {
      // As text, so that a long number keeps its digits.
      json.append(",[")
      for (index, member) in CompactJSON(node.data).members.enumerated() {
        if index > 0 { json.append(",") }
        json.append(jsonString: member.key.text)
        json.append(",")
        if member.value.utf8.first == 0x22 {
          json.append(member.value)
        } else {
          json.append(jsonString: member.value)
        }
      }
      json.append("]")
    }
    json.append("]")
    // Only this could end the element.
    for byte in json.bytes {
      byte == UInt8(ascii: "<") ? text.append(#"\u003c"#) : text.append(byte)
    }
    isFirst = false
  }

  func end(_ text: inout ByteBuffer) {
    text.append(
      "]</script>\n<script type=\"module\">\n" + HTMLPage.script + "\n</script>\n</html>\n")
  }
}

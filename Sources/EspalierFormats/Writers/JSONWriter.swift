import Espalier

/// Writes a list of the top nodes, each with its children inside it, and a node on each line.
struct JSONWriter: FormatWriter {
  let hasFlags: Bool
  let summedKeys: [String]
  /// The level of the last node, whose object is still open.
  private var level: Int = 0

  init(hasFlags: Bool, summedKeys: [String]) {
    self.summedKeys = summedKeys
    self.hasFlags = hasFlags
  }

  func begin(_ text: inout ByteBuffer) {
    text.append("[")
  }

  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    if node.level <= level {
      close(downTo: node.level, in: &text)
      text.append(",")
    } else if level > 0 {
      text.append(#","children":["#)
    }
    level = node.level
    text.append("\n")
    text.indent(level)
    text.append(#"{"id":"#)
    text.append(jsonString: node.id)
    text.append(membersOf: node, hasFlags: hasFlags, summedKeys: summedKeys)
    // Without it, top nodes alone could pass for a table whose names are paths.
    if level == 1, !node.hasChildren { text.append(#","children":[]"#) }
  }

  func end(_ text: inout ByteBuffer) {
    if level > 0 { close(downTo: 1, in: &text) }
    text.append("\n]\n")
  }

  private func close(downTo target: Int, in text: inout ByteBuffer) {
    text.append("}")
    for _ in target..<level { text.append("]}") }
  }
}

/// Writes an object on each line, with its parent's id.
struct JSONLinesWriter: FormatWriter {
  let hasFlags: Bool
  let summedKeys: [String]

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    text.append(#"{"id":"#)
    text.append(jsonString: node.id)
    text.append(#","parent":"#)
    if let parent { text.append(jsonString: parent) } else { text.append("null") }
    text.append(membersOf: node, hasFlags: hasFlags, summedKeys: summedKeys)
    text.append("}\n")
  }
}

extension ByteBuffer {
  /// Appends a view's sums as a further member of a JSON object, if there are any.
  package mutating func append(sums: some Sequence<(String, Amount)>) {
    let start = count
    for (key, sum) in sums {
      append(count == start ? #","sums":{"# : ",")
      append(jsonString: key)
      append(":" + sum.description)
    }
    if count > start { append("}") }
  }

  fileprivate mutating func append(
    membersOf node: Listing.Entry, hasFlags: Bool, summedKeys: [String]
  ) {
    append(#","name":"#)
    append(jsonString: node.name)
    if hasFlags { append(#","expanded":\#(node.isExpanded),"selected":\#(node.isSelected)"#) }
    if node.isLazy { append(#","lazy":true"#) }
    append(sums: zip(summedKeys, node.sums))
    guard !node.data.isEmpty else { return }
    append(#","data":"#)
    append(node.data)
  }
}

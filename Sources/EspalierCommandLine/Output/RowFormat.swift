import Espalier
import EspalierFormats

/// Writes a row as one line. Millions may be printed, so the pieces go straight into the buffer.
enum RowFormat {
  /// The last level that is indented. Deeper rows state their level, or a chain would print mostly spaces.
  static let deepestIndent: Int = 48
  private static let indent: [UInt8] = [UInt8](
    repeating: UInt8(ascii: " "), count: deepestIndent * 2)

  static func text(_ row: Row, usesColor: Bool, into line: inout ByteBuffer) {
    indent.withUnsafeBufferPointer {
      line.append($0.part(0..<(min(max(row.level, 1), deepestIndent) - 1) * 2))
    }
    if row.level > deepestIndent { line.append("(level \(row.level)) ") }
    line.append(row.isLeaf ? "  " : row.isExpanded ? "▾ " : "▸ ")
    line.append(row.check == .off ? "[ ] " : row.check == .on ? "[x] " : "[-] ")
    line.append(escaping: row.name)
    if row.loadState != .loaded { line.append(" …") }
    line.append(usesColor ? " \u{1B}[2m(" : " (")
    line.append(escaping: row.id.text)
    line.append(usesColor ? ")\u{1B}[0m" : ")")
    for (key, sum) in sums(of: row) { line.append(escaping: " \(key)=\(sum)") }
    if row.isPartial { line.append(", partial") }
  }

  static func json(_ row: Row, into line: inout ByteBuffer) {
    line.append(#"{"index":"#)
    line.append(row.index)
    line.append(",")
    jsonIdentity(row.id, name: row.name, parent: row.parent, level: row.level, into: &line)
    line.append(row.isLeaf ? #","leaf":true"# : #","leaf":false"#)
    line.append(row.isExpanded ? #","expanded":true,"check":""# : #","expanded":false,"check":""#)
    line.append(row.check.rawValue)
    line.append(#"","children":"#)
    line.append(row.childCount)
    if row.loadState != .loaded { line.append(#","lazy":true"#) }
    line.append(sums: sums(of: row))
    if row.isPartial { line.append(#","partial":true"#) }
    jsonEnd(data: row.data, into: &line)
  }

  /// Appends the JSON members that rows and nodes share.
  static func jsonIdentity(
    _ id: NodeID, name: String, parent: NodeID?, level: Int, into line: inout ByteBuffer
  ) {
    line.append(#""id":"#)
    line.append(jsonString: id.text)
    line.append(#","name":"#)
    line.append(jsonString: name)
    line.append(#","parent":"#)
    if let parent { line.append(jsonString: parent.text) } else { line.append("null") }
    line.append(#","level":"#)
    line.append(level)
  }

  private static func sums(of row: Row) -> [(String, Amount)] {
    row.sums.isEmpty ? [] : row.sums.sorted { $0.key < $1.key }
  }

  static func jsonEnd(data: String?, into line: inout ByteBuffer) {
    if let data {
      line.append(#","data":"#)
      line.append(data)
    }
    line.append(UInt8(ascii: "}"))
  }
}

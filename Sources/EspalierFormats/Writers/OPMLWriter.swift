import Espalier

/// Writes OPML 2.0. Plain data becomes attributes, so that feeds keep their `xmlUrl`, and any other
/// goes into one attribute as JSON.
struct OPMLWriter: FormatWriter {
  private let title: String
  private let hasFlags: Bool
  private let data: PlainData = PlainData { key in
    let lowercased = key.lowercased()
    return !["id", "text", OPMLReader.verbatim].contains(lowercased)
      && !lowercased.hasPrefix("xmlns")
      && key.utf8.first.map { $0.isLetter || $0 == UInt8(ascii: "_") } == true
      && key.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0.isOne(of: "_-.") }
  }
  private var openLevels: Int = 0

  /// The visible rows that are open, or nil without flags.
  private var openRows: [Int]?

  /// Makes a writer. With a user it goes through the nodes once, since the open rows are listed before them.
  init(_ listing: Listing, title: String, user: String?) throws {
    self.title = title
    hasFlags = user != nil
    guard hasFlags else { return }
    var rows: [Int] = []
    var row: Int = 0
    var shownLevel: Int = 1
    try listing.forEach(flagsOf: user) { node in
      guard node.level <= shownLevel else { return }
      let isOpen = node.isExpanded && node.hasChildren
      if isOpen { rows.append(row) }
      row += 1
      shownLevel = node.level + (isOpen ? 1 : 0)
    }
    openRows = rows
  }

  func begin(_ text: inout ByteBuffer) {
    text.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n<head><title>")
    title.withBytes { text.append(encodingXML: $0) }
    text.append("</title>")
    if let openRows {
      text.append(
        "<expansionState>\(openRows.map(String.init).joined(separator: ","))</expansionState>")
    }
    text.append("</head>\n<body>\n")
  }

  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    close(downTo: node.level - 1, in: &text)
    text.indent(node.level)
    text.append("<outline")
    write("text", node.name, to: &text)
    write("id", node.id, to: &text)
    if hasFlags { text.append(#" expanded="\#(node.isExpanded)" selected="\#(node.isSelected)""#) }
    if node.isLazy { text.append(#" \#(FieldName.lazy)="true""#) }
    if !Self.fits(node.id) || !Self.fits(node.name) {
      var exact = DataObject()
      exact.add("id", text: node.id)
      exact.add("name", text: node.name)
      write(OPMLReader.verbatim, json: exact.finish(), to: &text)
    }
    if node.data.count <= Limits.dataBytes, data.split(node.data),
      data.members.allSatisfy({ !$0.isJSON && Self.fits(data.text(of: $0.value)) })
    {
      for (key, value, _) in data.members {
        write(data.keys[key].text, data.text(of: value), to: &text)
      }
    } else {
      write("data", json: node.data, to: &text)
    }
    text.append(node.hasChildren ? ">\n" : "/>\n")
    if node.hasChildren { openLevels += 1 }
  }

  mutating func end(_ text: inout ByteBuffer) {
    close(downTo: 0, in: &text)
    text.append("</body>\n</opml>\n")
  }

  private mutating func close(downTo levels: Int, in text: inout ByteBuffer) {
    while openLevels > levels {
      text.indent(openLevels)
      text.append("</outline>\n")
      openLevels -= 1
    }
  }

  private func write(_ attribute: String, _ value: Bytes, to text: inout ByteBuffer) {
    text.append(" ")
    text.append(attribute)
    text.append("=\"")
    text.append(encodingXML: value)
    text.append("\"")
  }

  /// Writes JSON as an attribute, with JSON's escapes for the two characters past the controls that XML lacks.
  private func write(_ attribute: String, json: Bytes, to text: inout ByteBuffer) {
    var escaped = ByteBuffer()
    json.forEachScalar { scalar, bytes, _ in
      if scalar.fitsInXML {
        escaped.append(bytes)
      } else {
        escaped.append("\\u\(String(scalar.value, radix: 16))")
      }
    }
    write(attribute, escaped.bytes, to: &text)
  }

  private static func fits(_ text: Bytes) -> Bool {
    var fits = true
    text.forEachScalar { scalar, _, _ in fits = fits && scalar.fitsInXML }
    return fits
  }
}

import Espalier

/// Writes CSV or TSV. Data gets a column for each key where that loses nothing, and else goes into
/// one column as JSON.
struct DelimitedWriter: FormatWriter {
  private static let ownColumns: [String] = ["id", "parent", "name"]
  /// The most data on one line. Quotes and guards can triple it, and a line must stay within what import reads.
  private static let mostDataInLine: Int = InputLimit.line.bytes / 4

  private let separator: UInt8
  private let hasFlags: Bool
  private let hasLazyNodes: Bool
  private let sumColumns: [String]
  private let data: PlainData
  /// The keys in the order of their columns, or nil for the one column of JSON.
  private var columns: [Int]?
  /// Whether the header is quoted to show that quotes are meant, without which a tab in them could be misread.
  private var quotesHeader: Bool = false

  /// Goes through the nodes once, to find the columns.
  init(_ listing: Listing, separator: Unicode.Scalar, hasFlags: Bool) throws {
    self.separator = UInt8(ascii: separator)
    self.hasFlags = hasFlags
    hasLazyNodes = try listing.hasLazyNodes()
    sumColumns = listing.summedKeys.map { "sum.\($0)" }
    // Import leaves out a column that is called as a view's sums are.
    data = PlainData { !Self.ownColumns.contains($0) && !$0.hasPrefix("sum.") && $0.count <= 200 }
    var isPlain = true
    var predecessors: [Set<Int>] = []
    try listing.forEachInAnyOrder(withNames: separator == "\t") { id, name, json in
      if separator == "\t",
        id.contains(0x09) || name.contains(0x09) || json.offset(of: #"\t"#) != nil
      {
        quotesHeader = true
      }
      guard isPlain, !data.wasSplitLast(json) else { return }
      isPlain = json.count <= Self.mostDataInLine && data.split(json)
      guard isPlain else { return }
      while predecessors.count < data.keys.count { predecessors.append([]) }
      for (before, after) in zip(data.members, data.members.dropFirst()) {
        predecessors[after.key].insert(before.key)
      }
    }
    columns = isPlain ? Self.order(predecessors) : nil
  }

  func begin(_ text: inout ByteBuffer) {
    let titles =
      Self.ownColumns + (hasFlags ? ["expanded", "selected"] : [])
      + (hasLazyNodes ? [FieldName.lazy] : []) + sumColumns
      + (columns?.map { data.keys[$0].text } ?? ["data"])
    for (column, title) in titles.enumerated() {
      if column > 0 { text.append(separator) }
      title.withBytes { write(cell: $0, isQuoted: quotesHeader, to: &text) }
    }
    text.append("\n")
  }

  func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) {
    // A row must not pass for a comment, the header again, or a note under the table.
    write(
      cell: node.id, isQuoted: node.id.has("#") || (node.id.equals("id") && !quotesHeader),
      to: &text)
    text.append(separator)
    write(cell: parent ?? .empty, to: &text)
    text.append(separator)
    write(cell: node.name, isQuoted: node.name.isEmpty, to: &text)
    for flag in hasFlags ? [node.isExpanded, node.isSelected] : [] {
      text.append(separator)
      text.append(String(flag))
    }
    if hasLazyNodes {
      text.append(separator)
      if node.isLazy { text.append("true") }
    }
    for sum in node.sums {
      text.append(separator)
      text.append(sum.description)
    }
    if let columns {
      if !data.wasSplitLast(node.data) { _ = data.split(node.data) }
      var next = 0
      for key in columns {
        text.append(separator)
        guard next < data.members.count, data.members[next].key == key else { continue }
        write(cell: data.text(of: data.members[next].value), to: &text)
        next += 1
      }
    } else {
      text.append(separator)
      write(json: node.data, to: &text)
    }
    text.append("\n")
  }

  /// Writes data as one cell of JSON. Data that is too long for one line gets a line for each key.
  private func write(json: Bytes, to text: inout ByteBuffer) {
    guard json.count > Self.mostDataInLine else { return write(cell: json, to: &text) }
    var lines = ByteBuffer()
    for member in CompactJSON(json).members.compactMap({ CompactJSON.object(of: [$0]) }) {
      lines.append(lines.count == 0 ? "{" : ",\n")
      member.withBytes { lines.append($0.part(1..<$0.count - 1)) }
    }
    lines.append("}")
    write(cell: lines.bytes, to: &text)
  }

  private func write(cell: Bytes, isQuoted: Bool = false, to text: inout ByteBuffer) {
    func forcesQuotes(_ byte: UInt8) -> Bool { byte == separator || byte == 0x22 || byte < 0x20 }
    let isPlain = !cell.contains { forcesQuotes($0) || FormulaGuard.startsFormula($0) }
    let needsQuotes =
      isQuoted || cell.trimmed.count < cell.count || !isPlain && cell.contains(where: forcesQuotes)
    guard needsQuotes || !isPlain else { return text.append(cell) }
    if needsQuotes { text.append("\"") }
    if FormulaGuard.isNeeded(by: cell) { text.append("'") }
    for (offset, byte) in cell.enumerated() {
      if FormulaGuard.isNeeded(inside: cell, at: offset, separator: separator) {
        text.append(FormulaGuard.innerMark.bytes)
      }
      if byte == 0x22 { text.append(byte) }
      text.append(byte)
    }
    if needsQuotes { text.append("\"") }
  }

  /// An order of the keys that agrees with each node's, or nil if they contradict each other.
  private static func order(_ predecessors: [Set<Int>]) -> [Int]? {
    var order: [Int] = []
    while order.count < predecessors.count {
      guard
        let next = predecessors.indices.first(where: {
          !order.contains($0) && predecessors[$0].isSubset(of: order)
        })
      else { return nil }
      order.append(next)
    }
    return order
  }
}

import Espalier

/// Writes a tree as a table. Data gets a column for each key where that loses nothing, and else goes into
/// one column as JSON.
struct TableWriter<Cells: CellWriter>: FormatWriter {
  private static var ownColumns: [String] { ["id", "parent", "name"] }
  /// The most data on one line. Quotes and guards can triple it, and a line must stay within what import reads.
  private static var mostDataInLine: Int { InputLimit.line.bytes / 4 }

  private var cells: Cells
  private let hasFlags: Bool
  private let hasLazyNodes: Bool
  private let sumColumns: [String]
  private let data: PlainData
  /// The keys in the order of their columns, or nil for the one column of JSON.
  private var columns: [Int]?
  /// Whether any value is no text, so that a last column must tell which cells are JSON.
  private var listsJSONKeys: Bool = false
  /// Whether the nodes disagree on the order of their keys, so that a column must tell a row's own.
  private var listsOrders: Bool = false
  /// Whether the header is quoted to show that quotes are meant, without which a tab in them could be misread.
  private var quotesHeader: Bool = false

  /// Goes through the nodes once, to find the columns.
  init(_ listing: Listing, cells: Cells, isTabbed: Bool = false, hasFlags: Bool) throws {
    self.cells = cells
    self.hasFlags = hasFlags
    hasLazyNodes = try listing.hasLazyNodes()
    sumColumns = listing.summedKeys.map { "sum.\($0)" }
    // Import leaves out a column that is called as a view's sums are.
    data = PlainData { !Self.ownColumns.contains($0) && !$0.hasPrefix("sum.") && $0.count <= 200 }
    var isPlain = true
    var predecessors: [[Int: Int]] = []
    try listing.forEachInAnyOrder(withNames: isTabbed) { id, name, json in
      if isTabbed, id.contains(0x09) || name.contains(0x09) || json.offset(of: #"\t"#) != nil {
        quotesHeader = true
      }
      guard isPlain, !data.wasSplitLast(json) else { return }
      isPlain = json.count <= Self.mostDataInLine && data.split(json)
      guard isPlain else { return }
      for member in data.members where member.isJSON {
        listsJSONKeys = true
        if !isListable(member.key) { isPlain = false }
        // In a table of tabs, the quotes of JSON must be read as they are meant too.
        if isTabbed, data.text(of: member.value).contains(0x22) { quotesHeader = true }
      }
      while predecessors.count < data.keys.count { predecessors.append([:]) }
      for (before, after) in zip(data.members, data.members.dropFirst()) {
        predecessors[after.key][before.key, default: 0] += 1
      }
    }
    let order = Self.order(predecessors)
    listsOrders = !order.suitsAll
    columns = isPlain && (order.suitsAll || order.keys.allSatisfy(isListable)) ? order.keys : nil
  }

  mutating func begin(_ text: inout ByteBuffer) throws {
    let ofData = columns.map {
      $0.map { data.keys[$0].text } + (listsJSONKeys ? [FieldName.json] : [])
        + (listsOrders ? [FieldName.order] : [])
    }
    let titles =
      Self.ownColumns + (hasFlags ? ["expanded", "selected"] : [])
      + (hasLazyNodes ? [FieldName.lazy] : []) + sumColumns + (ofData ?? ["data"])
    for title in titles {
      try title.withBytes { try cells.add(text: $0, isQuoted: quotesHeader, to: &text) }
    }
    cells.endRow(in: &text)
  }

  mutating func write(_ node: Listing.Entry, parent: Bytes?, to text: inout ByteBuffer) throws {
    // A row must not pass for a comment, the header again, a total, or a note under the table.
    try cells.add(
      text: node.id, isQuoted: node.id.has("#") || (node.id.equals("id") && !quotesHeader),
      to: &text)
    try cells.add(parent ?? .empty, to: &text)
    try cells.add(
      text: node.name, isQuoted: node.name.isEmpty || TotalRows.mentionsTotal(node.name), to: &text)
    for flag in hasFlags ? [node.isExpanded, node.isSelected] : [] {
      try cells.add(Cell(String(flag)), to: &text)
    }
    if hasLazyNodes { try cells.add(Cell(node.isLazy ? "true" : ""), to: &text) }
    for sum in node.sums { try cells.add(Cell(sum.description, isNumber: true), to: &text) }
    if let columns {
      try write(members: node.data, in: columns, to: &text)
    } else {
      try write(json: node.data, to: &text)
    }
    cells.endRow(in: &text)
  }

  mutating func end(_ text: inout ByteBuffer) throws {
    try cells.finish(&text)
  }

  private mutating func write(members json: Bytes, in columns: [Int], to text: inout ByteBuffer)
    throws
  {
    if !data.wasSplitLast(json) { _ = data.split(json) }
    let members =
      listsOrders
      ? columns.compactMap { key in data.members.first { $0.key == key } } : data.members
    var next = 0
    for key in columns {
      guard next < members.count, case let member = members[next], member.key == key else {
        try cells.add(.empty, to: &text)
        continue
      }
      let value = data.text(of: member.value)
      try member.isJSON && value.isJSONNumber
        ? cells.add(number: value, to: &text) : cells.add(value, to: &text)
      next += 1
    }
    if listsJSONKeys { try cells.add(keys(of: members.filter(\.isJSON)), to: &text) }
    guard listsOrders else { return }
    let isInOrder = members.elementsEqual(data.members) { $0.key == $1.key }
    try cells.add(keys(of: isInOrder ? [] : data.members), to: &text)
  }

  /// The cell that lists some members' keys.
  private func keys(of members: [PlainData.Member]) -> Cell {
    Cell(members.map { data.keys[$0.key].text }.joined(separator: "|"))
  }

  private func isListable(_ key: Int) -> Bool { !data.keys[key].contains(UInt8(ascii: "|")) }

  /// Writes data as one cell of JSON. Data that is too long for one line gets a line for each key.
  private mutating func write(json: Bytes, to text: inout ByteBuffer) throws {
    guard json.count > Self.mostDataInLine else { return try cells.add(json, to: &text) }
    var lines = ByteBuffer()
    for member in CompactJSON(json).members.compactMap({ CompactJSON.object(of: [$0]) }) {
      lines.append(lines.count == 0 ? "{" : ",\n")
      member.withBytes { lines.append($0.part(1..<$0.count - 1)) }
    }
    lines.append("}")
    try cells.add(lines.bytes, to: &text)
  }

  /// The order of the keys that most nodes have. For each key, `predecessors` counts those that come just before it.
  private static func order(_ predecessors: [[Int: Int]]) -> (keys: [Int], suitsAll: Bool) {
    var waiting = Dictionary(uniqueKeysWithValues: zip(0..., predecessors))
    var keys: [Int] = []
    var suitsAll = true
    while let (objections, next) = waiting.map({ ($1.values.reduce(0, +), $0) }).min(by: <) {
      keys.append(next)
      if objections > 0 { suitsAll = false }
      waiting[next] = nil
      for key in Array(waiting.keys) { waiting[key]?[next] = nil }
    }
    return (keys, suitsAll)
  }
}

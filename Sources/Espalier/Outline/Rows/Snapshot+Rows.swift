extension Snapshot {
  /// The most rows that are walked past under a max level, in a few milliseconds. A count grows with the tree.
  private static let walkableRows: Int = 5_000

  /// Reads the rows as they are stored, and starts no loads.
  func forEachRow(in range: Range<Int>, _ body: (Row) throws -> Void) throws {
    try requireScope()
    guard let root = version.root else { return }
    let open = reader(.open)
    var rows = try RowReader(snapshot: self, root: try open.state(of: root), loads: Loads())
    if version.settings.maxLevel != nil, range.upperBound <= Self.walkableRows {
      try rows.readFirst(range.upperBound) { if range.contains($0.index) { try body($0) } }
    } else if let locator = try locator(open) {
      try rows.read(range.clamped(toCount: locator.count), by: locator, body: body)
    }
  }
}

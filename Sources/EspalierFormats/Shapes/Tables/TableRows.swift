import Espalier

/// The rows of a table, whatever kind of file holds it.
protocol TableRows: AnyObject {
  var line: Int { get }
  var fractionDone: Double { get }
  /// The flags that the row gives apart from any column.
  var traits: SourceTraits { get }

  /// Moves to the next row, and returns false at the end.
  func next() throws -> Bool

  /// A cell's text, which like the data is valid until the next row.
  func cell(_ column: Int) throws -> Bytes

  /// The spaces before a cell's text.
  func indent(of column: Int) -> Int

  /// The data columns as a JSON object, or nothing.
  func data() throws -> Bytes
}

extension TableRows {
  var traits: SourceTraits { SourceTraits(rawValue: 0) }

  func indent(of column: Int) -> Int { 0 }

  func read(as layout: TableLayout, options: SourceReader, into collector: NodeCollector) throws {
    collector.hasRows = true
    collector.isExport = layout.isOfExport
    let order = layout.order
    let mayRepeatIDs = layout.linksByID && options.repeats != nil
    let groups: [Int: Int]? =
      if case .groups(let groups, true) = layout.structure { groups } else { nil }
    guard order != nil || groups != nil || mayRepeatIDs || layout.linksByID && layout.parent == nil
    else {
      var reader = TableReader(self, layout: layout, options: options, collector: collector)
      return try reader.read()
    }
    let used = [
      layout.id, layout.name, layout.expanded, layout.selected, layout.lazy, order?.left,
      order?.right, order?.tree,
    ]
    let rows = try BufferedRows(
      self, keeping: used.compactMap { $0 } + layout.structure.columns, progress: collector.progress
    )
    try order.map(rows.sort)
    groups.map(rows.putSummariesFirst)
    var reader = TableReader(rows, layout: layout, options: options, collector: collector)
    if let id = layout.id {
      if case .codes(let parts) = layout.structure {
        reader.codes = try CodeTree(rows.cells(in: id), parts: parts)
      }
      if mayRepeatIDs { reader.repeatedIDs = try RepeatedIDs(rows.cells(in: id)) }
    }
    try reader.read()
  }
}

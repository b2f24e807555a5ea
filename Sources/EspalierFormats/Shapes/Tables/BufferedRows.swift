import Espalier

/// The rows of a table, held in memory, for the layouts that can't place a row until they have all.
final class BufferedRows: TableRows {
  private var text: ByteBuffer = ByteBuffer()
  /// For each row, where each kept cell ends, and then its data.
  private var ends: [Int] = [0]
  private var rows: [(line: Int, traits: SourceTraits)] = []
  private let places: [Int: Int]
  private var order: [Int] = []
  private var position: Int = -1

  init(_ table: some TableRows, keeping columns: [Int], progress: ReadingProgress) throws {
    let columns = Set(columns).sorted()
    places = Dictionary(uniqueKeysWithValues: zip(columns, 0...))
    while try table.next() {
      for column in columns { try keep(table.cell(column)) }
      try keep(table.data())
      try rows.requireRoomToAppend()
      rows.append((table.line, table.traits))
      try progress.step(table.fractionDone / 2)
    }
    order = Array(rows.indices)
  }

  var line: Int { rows[order[position]].line }
  var traits: SourceTraits { rows[order[position]].traits }
  var fractionDone: Double { 0.5 + Double(position) / Double(rows.count) / 2 }

  func next() -> Bool {
    position += 1
    return position < rows.count
  }

  func cell(_ column: Int) -> Bytes { cell(column, of: order[position]) }
  func data() -> Bytes { field(places.count, of: order[position]) }

  func cells(in column: Int) -> some Sequence<Bytes> {
    rows.indices.lazy.map { self.cell(column, of: $0) }
  }

  /// Sorts the rows into the order of a nested set. Rows without a number keep their order, at the end.
  func sort(by bounds: TableLayout.Order) throws {
    try LargeMemory.require(48 * rows.count)
    let trees = Interner()
    let keys = try rows.indices.map { row in
      let tree = bounds.tree.map { cell($0, of: row) } ?? .empty
      return (
        try Int(tree.text) ?? trees.add(tree).number, Int(cell(bounds.left, of: row).text) ?? .max
      )
    }
    order.sort { keys[$0] < keys[$1] }
  }

  /// Moves each row above the group that it sums up, where a sheet has it below.
  func putSummariesFirst(groups: [Int: Int]) {
    let depths = rows.map { groups[$0.line] ?? 0 }

    // Where the rows under each row start. Tree order is by that, and then from the outside in.
    var starts = Array(rows.indices)
    for row in rows.indices {
      while starts[row] > 0, depths[starts[row] - 1] > depths[row] {
        starts[row] = starts[starts[row] - 1]
      }
    }
    order.sort { (starts[$0], depths[$0]) < (starts[$1], depths[$1]) }
  }

  private func cell(_ column: Int, of row: Int) -> Bytes {
    places[column].map { field($0, of: row) } ?? .empty
  }

  private func field(_ place: Int, of row: Int) -> Bytes {
    let index = row * (places.count + 1) + place
    return text.bytes.part(ends[index]..<ends[index + 1])
  }

  private func keep(_ bytes: Bytes) throws {
    try text.makeRoom(for: bytes.count)
    try ends.requireRoomToAppend()
    text.append(bytes)
    ends.append(text.count)
  }
}

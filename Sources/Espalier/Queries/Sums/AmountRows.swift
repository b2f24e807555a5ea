/// Rows of numbers, with a column for each of the sums that stand side by side.
struct AmountRows {
  let width: Int
  private var cells: [Amount?] = []

  init(width: Int) {
    self.width = width
  }

  subscript(row: Int32?, column: Int) -> Amount? {
    row.flatMap { cells[Int($0) * width + column] }
  }

  /// Adds a row without numbers, and returns its number.
  mutating func addRow() throws -> Int32 {
    if cells.count + width > cells.capacity { try reserve(rows: max(2 * cells.count / width, 64)) }
    for _ in 0..<width { cells.append(nil) }
    return Int32(clamping: cells.count / width - 1)
  }

  mutating func add(_ amount: Amount, row: Int32, column: Int) throws {
    let index = Int(row) * width + column
    if try cells[index]?.add(amount) == nil { cells[index] = amount }
  }

  /// Some of its rows, in that order.
  func picking(_ rows: [Int32]) throws -> AmountRows {
    var picked = AmountRows(width: width)
    try picked.reserve(rows: rows.count)
    for row in rows {
      for column in 0..<width { picked.cells.append(self[row, column]) }
    }
    return picked
  }

  private mutating func reserve(rows: Int) throws {
    try LargeMemory.require(rows * width * MemoryLayout<Amount?>.stride)
    cells.reserveLargeCapacity(rows * width)
  }

  /// Adds the numbers of one row to those of another.
  mutating func add(row: Int32, to target: Int32) throws {
    for column in 0..<width {
      if let amount = self[row, column] { try add(amount, row: target, column: column) }
    }
  }
}

/// The numbers to add up: for each node that has any, its place and its row.
struct NodeAmounts {
  typealias Link = SparseTree<Int32>.Link

  var links: [Link] = []
  var rows: AmountRows

  mutating func add(_ place: Place, row: Int32) throws {
    try links.requireRoomToAppend()
    links.append(Link(place: place, value: row))
  }

  /// Leaves one link for each node, with the numbers of all that it had. The rows then lie as the nodes are stored,
  /// so that a walk reads them nearly in order.
  mutating func mergeRepeats() throws {
    links.sort { $0.place.key < $1.place.key }
    var count = 0
    for index in links.indices {
      let link = links[index]
      if count > 0, links[count - 1].place.key == link.place.key, let row = link.value,
        let first = links[count - 1].value
      {
        try rows.add(row: row, to: first)
      } else {
        links[count] = link
        count += 1
      }
    }
    links.removeLast(links.count - count)
    rows = try rows.picking(links.compactMap(\.value))
    for index in links.indices { links[index].value = Int32(index) }
  }

  /// Joins the nodes to their ancestors. It gives its links up, so that their storage is not copied.
  mutating func takeTree(under root: Int64, queries: QueryRepository) throws -> SparseTree<Int32> {
    var taken: [Link] = []
    swap(&taken, &links)
    return try SparseTree(consume taken, under: root, queries: queries)
  }
}

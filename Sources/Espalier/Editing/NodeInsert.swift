import EspalierSQLite

/// One statement that inserts many nodes. It leaves their keys to SQLite, which takes the next ones without a search.
struct NodeInsert {
  static let mostRows: Int = 1_024
  private static let columnCount: Int32 = 13

  let rows: Int
  private let statement: Statement
  /// The rows whose counts are still bound to those of a plain leaf, as most nodes' are.
  private var holdsLeaf: [Bool]

  /// How many of so many nodes to put in one statement. SQLite journals a few pages for each statement, since the index of
  /// aliases calls a function. So long ones run faster, but they take longer to prepare.
  static func rows(forTotal count: Int) -> Int { min(count, count < 50_000 ? 64 : mostRows) }

  init(rows: Int, tree: Int64, on connection: Connection) throws {
    let row: SQL = "(\(SQL(repeating: "?", count: Int(Self.columnCount))))"
    statement = try connection.prepare(
      """
      INSERT INTO node (parent, position, children, size, leaves, lazies, height,
        tiers, lazy, tree, id, name, data)
      VALUES \(SQL(repeating: row, count: rows))
      """)
    self.rows = rows
    holdsLeaf = [Bool](repeating: false, count: rows)
    for row in 0..<Int32(rows) { statement.bind(tree, at: row * Self.columnCount + 10) }
  }

  mutating func bind(_ node: NodeRecord, text: SourceRecords.Record, inRow row: Int) {
    let offset = Int32(row) * Self.columnCount
    statement.bind(node.parent, at: offset + 1)
    statement.bind(node.position, at: offset + 2)
    if node.isBranch || !holdsLeaf[row] {
      statement.bind(Int64(node.subtree.children), at: offset + 3)
      statement.bind(Int64(node.subtree.size), at: offset + 4)
      statement.bind(Int64(node.subtree.leaves), at: offset + 5)
      statement.bind(Int64(node.subtree.lazies), at: offset + 6)
      statement.bind(Int64(node.subtree.height), at: offset + 7)
      statement.bind(Int64(node.tiers), at: offset + 8)
      statement.bind(node.isLazy ? 1 : 0, at: offset + 9)
      holdsLeaf[row] = !node.isBranch
    }
    statement.bind(borrowing: text.id, at: offset + 11)
    statement.bind(borrowing: text.name, at: offset + 12)
    if text.data.isEmpty {
      statement.bindNull(at: offset + 13)
    } else {
      statement.bind(borrowing: text.data, at: offset + 13)
    }
  }

  func run() throws {
    defer { statement.reset() }
    _ = try statement.step()
  }
}

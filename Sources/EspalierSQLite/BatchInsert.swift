/// Inserts rows many to a statement, which takes about half of the time of one statement each.
package struct BatchInsert: Sendable {
  package static let size: Int = 32

  private let one: SQL
  private let many: SQL
  private let width: Int

  /// `head` is the statement up to `VALUES`. With `OR FAIL` or `OR IGNORE`, it needs no statement journal.
  package init(_ head: SQL, width: Int) {
    let row: SQL = "(\(SQL(repeating: "?", count: width)))"
    (one, many, self.width) = (
      "\(head) VALUES \(row)", "\(head) VALUES \(SQL(repeating: row, count: Self.size))", width
    )
  }

  /// `bind` is given the number of a row's first parameter.
  package func run<Row>(
    _ rows: [Row], on connection: Connection, bind: (Row, Statement, Int32) -> Void
  ) throws {
    var rest = rows[...]
    while !rest.isEmpty {
      let count = rest.count >= Self.size ? Self.size : 1
      let statement = try connection.cachedStatement(count == 1 ? one : many)
      defer { statement.reset() }
      for (index, row) in rest.prefix(count).enumerated() {
        bind(row, statement, Int32(index * width + 1))
      }
      _ = try statement.step()
      rest = rest.dropFirst(count)
    }
  }
}

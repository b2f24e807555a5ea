/// Inserts or looks up many rows to a statement, which takes about half of the time of one statement each.
package struct BatchStatement: Sendable {
  /// Binds one parameter after another, in less time than a parameter pack takes.
  package struct Parameters {
    let statement: Statement
    var count: Int32 = 0

    package mutating func append(_ number: Int64) {
      count += 1
      statement.bind(number, at: count)
    }

    package mutating func append(_ text: String) {
      count += 1
      statement.bind(text, at: count)
    }

    package mutating func append(_ blob: [UInt8]) {
      count += 1
      statement.bind(blob: blob, at: count)
    }

    package mutating func append(_ value: some Bindable) {
      count += 1
      value.bind(to: statement, at: count)
    }
  }

  package static let size: Int = 32

  private let one: SQL
  private let many: SQL

  /// Makes the statements for one row and for many. `text` is given a list of rows for `VALUES`. A row's
  /// numbered parameters come first, and are shared by all rows. With `OR FAIL` or `OR IGNORE`, an insert needs
  /// no statement journal.
  package init(row: SQL, _ text: (SQL) -> SQL) {
    one = text(row)
    many = text(SQL(repeating: row, count: Self.size))
  }

  /// Runs the statement over some rows. `bind` is given each index in `rows`, and `body` each row of the result.
  package func run(
    over rows: Range<Int>, on connection: Connection, sharing shared: [Int64] = [],
    bind: (Int, inout Parameters) -> Void, body: (Statement) throws -> Void = { _ in }
  ) throws {
    var rest = rows
    while !rest.isEmpty {
      let count = rest.count >= Self.size ? Self.size : 1
      let statement = try connection.cachedStatement(count == 1 ? one : many)
      defer { statement.reset() }
      var parameters = Parameters(statement: statement)
      for number in shared { parameters.append(number) }
      for row in rest.prefix(count) { bind(row, &parameters) }
      while try statement.step() { try body(statement) }
      rest = rest.dropFirst(count)
    }
  }
}

extension Connection {
  package func execute(_ sql: SQL, _ arguments: any Bindable...) throws {
    try run(sql, arguments) { _ in true }
  }

  package func first<Value>(
    _ sql: SQL, _ arguments: any Bindable..., decode: (Statement) throws -> Value
  ) throws -> Value? {
    let statement = try statement(sql, arguments)
    defer { statement.reset() }
    return try statement.step() ? decode(statement) : nil
  }

  /// The first column of the first row, with 0 for NULL or no row.
  package func integer(_ sql: SQL, _ arguments: any Bindable...) throws -> Int64 {
    let statement = try statement(sql, arguments)
    defer { statement.reset() }
    return try statement.step() ? statement.int64(0) : 0
  }

  package func all<Value>(
    _ sql: SQL, _ arguments: any Bindable..., decode: (Statement) throws -> Value
  ) throws -> [Value] {
    var values: [Value] = []
    try run(sql, arguments) { row in
      values.append(try decode(row))
      return true
    }
    return values
  }

  package func each(
    _ sql: SQL, _ arguments: any Bindable..., body: (Statement) throws -> Void
  ) throws {
    try run(sql, arguments) { row in
      try body(row)
      return true
    }
  }

  /// Visits rows for as long as `body` returns true.
  package func scan(
    _ sql: SQL, _ arguments: any Bindable..., while body: (Statement) throws -> Bool
  ) throws { try run(sql, arguments, body) }

  private func run(
    _ sql: SQL, _ arguments: [any Bindable], _ body: (Statement) throws -> Bool
  ) throws {
    let statement = try statement(sql, arguments)
    defer { statement.reset() }
    while try statement.step(), try body(statement) {}
  }
}

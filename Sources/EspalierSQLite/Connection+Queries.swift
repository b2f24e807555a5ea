extension Connection {
  package func execute<each Argument: Bindable>(_ sql: SQL, _ arguments: repeat each Argument)
    throws
  {
    try scan(sql, repeat each arguments) { _ in true }
  }

  package func first<each Argument: Bindable, Value>(
    _ sql: SQL, _ arguments: repeat each Argument, decode: (Statement) throws -> Value
  ) throws -> Value? {
    let statement = try statement(sql, repeat each arguments)
    defer { statement.reset() }
    return try statement.step() ? decode(statement) : nil
  }

  /// The first column of the first row, with 0 for NULL or no row.
  package func integer<each Argument: Bindable>(_ sql: SQL, _ arguments: repeat each Argument)
    throws -> Int64
  {
    let statement = try statement(sql, repeat each arguments)
    defer { statement.reset() }
    return try statement.step() ? statement.int64(0) : 0
  }

  package func all<each Argument: Bindable, Value>(
    _ sql: SQL, _ arguments: repeat each Argument, decode: (Statement) throws -> Value
  ) throws -> [Value] {
    var values: [Value] = []
    try scan(sql, repeat each arguments) { row in
      values.append(try decode(row))
      return true
    }
    return values
  }

  package func each<each Argument: Bindable>(
    _ sql: SQL, _ arguments: repeat each Argument, body: (Statement) throws -> Void
  ) throws {
    try scan(sql, repeat each arguments) { row in
      try body(row)
      return true
    }
  }

  /// Visits rows for as long as `body` returns true.
  package func scan<each Argument: Bindable>(
    _ sql: SQL, _ arguments: repeat each Argument, while body: (Statement) throws -> Bool
  ) throws {
    let statement = try statement(sql, repeat each arguments)
    defer { statement.reset() }
    while try statement.step(), try body(statement) {}
  }

  private func statement<each Argument: Bindable>(_ sql: SQL, _ arguments: repeat each Argument)
    throws -> Statement
  {
    let statement = try cachedStatement(sql)
    statement.bindAll(repeat each arguments)
    return statement
  }
}

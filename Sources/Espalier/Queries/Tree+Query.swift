extension Tree {
  /// Runs `body` in one read transaction. A tree that was never written to gives nil, unless the
  /// query is about certain nodes, which then are missing.
  @discardableResult
  func query<Value>(about ids: [NodeID?], _ body: (QueryRepository) throws -> Value) throws
    -> Value?
  {
    try database.read { connection in
      if let queries: QueryRepository = try QueryRepository(connection: connection, treeName: name)
      {
        return try body(queries)
      }
      if case let id?? = ids.first { throw EspalierError.noNode(id, tree: name) }
      return nil
    }
  }
}

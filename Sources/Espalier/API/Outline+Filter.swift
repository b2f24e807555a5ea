extension Outline {
  /// Rows of a search, with this outline's checks. What is open, and the max level, play no part.
  ///
  /// - Parameters:
  ///   - range: Which of the filter's rows to give. They are numbered from 0.
  ///   - filter: Make it again after the tree has changed. Until then, a node that has gone, or
  ///     no longer matches, has no row.
  /// - Complexity: O(rows + their ancestors) reads.
  public func rows(in range: some RangeExpression<Int>, filter: TreeFilter) throws -> [Row] {
    var rows: [Row] = []
    try forEachRow(in: range, filter: filter) { rows.append($0) }
    return rows
  }

  /// Passes the same rows as ``rows(in:filter:)`` to `body`, in constant memory.
  ///
  /// - Complexity: As ``rows(in:filter:)``.
  public func forEachRow(
    in range: some RangeExpression<Int>, filter: TreeFilter, _ body: (Row) throws -> Void
  ) throws {
    try reading { try $0.forEachRow(in: range.clamped(toCount: filter.count), of: filter, body) }
  }

  /// A node's number among the rows of a search, or nil if it is not one of them.
  ///
  /// - Complexity: O(rows of the filter)
  public func index(of id: NodeID, filter: TreeFilter) throws -> Int? {
    try reading { try $0.index(of: id, in: filter) }
  }
}

import EspalierSQLite

extension QueryRepository {
  /// Some of a node's children, the next one last.
  private struct Siblings {
    static let pageSize: Int = 256

    let parent: Int64
    var keys: [Int64] = []
    /// The position to read on from, or nil once all have been read.
    var nextPosition: Int64? = Block.start
  }

  private static let rowsFromKey: ForEachTable<SQL> = ForEachTable {
    "SELECT \(columns), \($0.sums) FROM \($0.rows) WHERE key >= ? ORDER BY key"
  }
  private static let childrenFromPosition: ForEachTable<SQL> = ForEachTable {
    "SELECT key, position FROM \($0.places) WHERE parent = ? AND position >= ? ORDER BY position"
  }

  /// Visits what is under a node in tree order, for as long as `body` returns true.
  ///
  /// The index names each next node, and the table is read straight on for as long as it has that
  /// node next, as it does after an import. A recursive CTE would look up every row.
  func walk(under top: Int64, depth: Int = .max, while body: (Visit) throws -> Bool) throws {
    var path = depth > 0 ? [Siblings(parent: top)] : []
    var wanted = try nextKey(along: &path)
    while let first = wanted {
      var isFound = false
      try connection.scan(Self.rowsFromKey[first], first) { row in
        let key = row.int64(0)
        isFound = key == wanted
        guard isFound else { return false }
        guard path.count <= Limits.depth else { throw EspalierError.cyclicStore }
        let visit = Visit(statement: row, depth: path.count)
        if visit.hasChildren, path.count < depth { path.append(Siblings(parent: key)) }
        wanted = try body(visit) ? nextKey(along: &path) : nil
        return wanted == key &+ 1
      }
      guard isFound else { throw EspalierError.damaged("an index names a missing node") }
    }
  }

  private func nextKey(along path: inout [Siblings]) throws -> Int64? {
    while !path.isEmpty {
      if let key = try next(among: &path[path.count - 1]) { return key }
      path.removeLast()
    }
    return nil
  }

  private func next(among siblings: inout Siblings) throws -> Int64? {
    if siblings.keys.isEmpty, let start = siblings.nextPosition {
      siblings.nextPosition = nil
      try connection.scan(
        Self.childrenFromPosition[siblings.parent],
        siblings.parent, start
      ) { row in
        if siblings.keys.count < Siblings.pageSize {
          siblings.keys.append(row.int64(0))
        } else {
          siblings.nextPosition = row.int64(1)
        }
        return siblings.nextPosition == nil
      }
      siblings.keys.reverse()
    }
    return siblings.keys.popLast()
  }
}

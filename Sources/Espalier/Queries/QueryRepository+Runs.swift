import EspalierSQLite

extension QueryRepository {
  /// Some of a node's children, the next one last.
  private struct Siblings {
    static let pageSize: Int = 256

    let parent: Int64
    var keys: [Int64] = []
    /// Nil once all have been read.
    var nextPosition: Int64? = Block.start
  }

  /// Visits what `walk` does, in a third of its time where keys follow tree order, as they do after an import.
  /// The index names each next node, and the table is read straight on for as long as it has that node next.
  func readInRuns(under key: Int64, depth: Int, _ body: (Visit) throws -> Void) throws {
    let rows = try connection.prepare("SELECT \(Self.columns) FROM node WHERE key >= ?")
    defer { rows.reset() }
    var path: [Siblings] = depth > 0 ? [Siblings(parent: key)] : []
    var lastKey: Int64? = nil
    while !path.isEmpty {
      guard let key = try next(among: &path[path.count - 1]) else {
        path.removeLast()
        continue
      }
      if lastKey != key &- 1 {
        rows.reset()
        rows.bind(key, at: 1)
      }
      guard try rows.step(), rows.int64(0) == key else {
        throw EspalierError.damaged("an index names a missing node")
      }
      guard path.count <= Limits.depth else { throw EspalierError.cyclicStore }
      let visit = Visit(statement: rows, depth: path.count)
      try body(visit)
      if visit.hasChildren, path.count < depth { path.append(Siblings(parent: key)) }
      lastKey = key
    }
  }

  private func next(among siblings: inout Siblings) throws -> Int64? {
    if siblings.keys.isEmpty, let start = siblings.nextPosition {
      siblings.nextPosition = nil
      try connection.scan(
        "SELECT key, position FROM node WHERE parent = ? AND position >= ? ORDER BY position",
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

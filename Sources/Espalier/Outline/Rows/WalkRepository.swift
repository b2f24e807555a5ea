import EspalierSQLite

/// The two recursive CTEs that flatten a tree into its visible rows.
///
/// Each needs its `LIMIT`, even of -1: without one, SQLite 3.40 drops the `ORDER BY` of a CTE that
/// is joined, and the rows come breadth first. Parameter 1 is the profile throughout.
struct WalkRepository {
  /// A visible node, as either walk gives it.
  struct Visit {
    /// Levels below the node that the walk started under, from 1.
    let depth: Int
    let key: Int64
    let children: Int
    let isLazy: Bool
    let isOpen: Bool
    /// The newest selection mark on or under it.
    let newestSelection: MarkValue
    let id: NodeID
    let name: String
    let data: String?
    /// In a view, its packed sums. They are valid until the next visit.
    let sums: Bytes
  }

  /// Walks a window of rows. A step is some siblings in a row, up to the first that has children, so leaves
  /// don't pass through the queue. A step that finds none within the window's size goes on to the end of its
  /// list.
  private static let windowed: ForEachTable<SQL> = ForEachTable { table in
    """
    WITH RECURSIVE walk (depth, parent, start, inherited, key, position, is_open, passed_down) AS (
      SELECT 1, \(step(in: table, under: "?2", from: "?4", inheriting: "?3", after: "(SELECT 1)"))
      UNION ALL
      SELECT depth + 1, \(step(in: table, under: "walk.key", from: "?7", inheriting: "walk.passed_down", after: "walk"))
      WHERE walk.is_open AND depth < ?6
      UNION ALL
      SELECT depth, \(step(in: table, under: "walk.parent", from: "walk.position + 1", inheriting: "walk.inherited", after: "walk"))
      WHERE walk.key NOTNULL
      ORDER BY 1 DESC LIMIT -1
    )
    \(visits(
      in: table, of: "node.parent = walk.parent AND node.position BETWEEN walk.start AND ifnull(walk.position, ?8)",
      isOpen: "iif(node.size > 1, is_open, \(isLazyAndOpen(inheriting: "walk.inherited")))"))
    LIMIT ?5
    """
  }

  /// Queues all the children of each open node, and reads the marks themselves. A childless node
  /// is queued from the index alone, with the mark that it inherits.
  private static let plain: ForEachTable<SQL> = ForEachTable { table in
    """
    WITH RECURSIVE walk (depth, position, key, is_open, passed_down) AS (
      SELECT 0, 0, ?2, 1, ?3
      UNION ALL
      SELECT depth + 1, node.position, node.key,
        iif(node.size > 1, \(openMark(reach: "0")) & 1, 0),
        iif(node.size > 1, \(openMark(reach: "1")), passed_down)
      FROM walk CROSS JOIN \(table.rows) ON node.parent = walk.key
      WHERE is_open AND depth < ?4
      ORDER BY 1 DESC, 2 LIMIT -1
    )
    \(visits(in: table, of: "node.key = walk.key", isOpen: "iif(node.size > 1, is_open, \(isLazyAndOpen(inheriting: "passed_down")))"))
    WHERE walk.depth > 0
    """
  }

  let connection: Connection
  let profile: Int64

  /// Visits up to `limit` rows under `parent`, from its first child at or after `position`.
  func walk(
    under parent: FlagState, from position: Int64, depth: Int, limit: Int,
    body: (Visit) throws -> Void
  ) throws {
    try connection.each(
      Self.windowed[parent.node.key], profile, parent.node.key, parent.passedDown, position, limit,
      depth,
      Block.start, Int64.max
    ) { try body(Self.visit($0)) }
  }

  /// Visits every row under `parent`, to `depth` levels below it.
  func walkAll(under parent: FlagState, depth: Int, body: (Visit) throws -> Void) throws {
    try connection.each(
      Self.plain[parent.node.key], profile, parent.node.key, parent.passedDown,
      min(depth, Limits.depth)
    ) { try body(Self.visit($0)) }
  }

  private static func step(
    in table: NodeTable, under parent: SQL, from start: SQL, inheriting inherited: SQL,
    after last: SQL
  ) -> SQL {
    """
    \(parent), \(start), \(inherited), node.key, node.position,
      node.key NOTNULL AND max(\(inherited), ifnull(tally.own, 0)) & 1, max(\(inherited), ifnull(tally.below, 0))
    FROM \(last) LEFT JOIN \(table.places) ON node.key = (
      SELECT key FROM (SELECT key, size FROM \(table.places) WHERE parent = \(parent) AND position >= \(start)
        ORDER BY position LIMIT ?5) WHERE size > 1) \(tally(flag: "0"))
    """
  }

  private static func isLazyAndOpen(inheriting inherited: SQL) -> SQL {
    "iif(node.lazy, \(openMark(reach: "0", inheriting: inherited)) & 1, 0)"
  }

  private static func openMark(reach: SQL, inheriting inherited: SQL = "passed_down") -> SQL {
    """
    max(\(inherited), ifnull((SELECT value FROM mark
      WHERE profile = ?1 AND flag = 0 AND mark.node = node.id AND reach = \(reach)), 0))
    """
  }

  private static func tally(flag: SQL) -> SQL {
    """
    LEFT JOIN tally ON tally.profile = ?1 AND tally.flag = \(flag) AND tally.parent = node.parent
      AND tally.tier = 0 AND tally.position = node.position
    """
  }

  private static func visits(in table: NodeTable, of nodes: SQL, isOpen: SQL) -> SQL {
    """
    SELECT walk.depth, node.key, node.children, node.lazy, \(isOpen),
      iif(tally.own ISNULL, 0, max(tally.own, tally.below, tally.inside)),
      node.id, node.name, node.data, \(table.sums)
    FROM walk CROSS JOIN \(table.rows) ON \(nodes) \(tally(flag: "1"))
    """
  }

  private static func visit(_ row: Statement) -> Visit {
    Visit(
      depth: row.int(0), key: row.int64(1), children: row.int(2), isLazy: row.bool(3),
      isOpen: row.bool(4), newestSelection: row.mark(5), id: NodeID(row.string(6)),
      name: row.string(7), data: row.optionalString(8), sums: row.blob(9))
  }
}

import EspalierSQLite

/// A node, apart from any user's flags.
public struct Node: Hashable, Sendable, Identifiable {
  /// Unique in its tree.
  public let id: NodeID
  /// Names may repeat.
  public let name: String
  /// Nil for a top node.
  public let parent: NodeID?
  /// Top nodes are at level 1.
  public let level: Int
  /// The number of its children.
  public let childCount: Int
  /// The number of nodes under it, at any depth.
  public let descendantCount: Int
  /// Its data, as the compact text of a JSON object.
  public let data: String?
}

extension Node {
  /// From the columns id, name, parent's id, level, children, size and data.
  init(_ row: Statement) throws {
    self.init(
      id: NodeID(row.string(0)), name: row.string(1),
      parent: row.optionalString(2).map { NodeID($0) },
      level: row.int(3), childCount: try row.count(4), descendantCount: try row.count(5) - 1,
      data: row.optionalString(6))
  }
}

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

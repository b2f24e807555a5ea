/// One way in which a new edition of a tree differs from the stored one. A node may differ in several.
public struct NodeDifference: Hashable, Sendable {
  /// What has happened to a node. Later versions may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// A stable name for it.
    public let description: String

    /// It is new. ``NodeDifference/new`` is its parent's id.
    public static let added: Kind = Kind(description: "added")
    /// It is gone. ``NodeDifference/old`` is its parent's id.
    public static let removed: Kind = Kind(description: "removed")
    /// It has another name.
    public static let renamed: Kind = Kind(description: "renamed")
    /// It has another parent. Both values are ids, or nil for the top.
    public static let moved: Kind = Kind(description: "moved")
    /// It is one of the fewest siblings that must move to give their new order.
    public static let reordered: Kind = Kind(description: "reordered")
    /// It has other data. Both values are JSON objects, or nil for none.
    public static let data: Kind = Kind(description: "data")
  }

  /// What has happened.
  public let kind: Kind
  /// The node's id.
  public let id: NodeID
  /// Its name: the new one, unless it is gone.
  public let name: String
  /// The stored value.
  public let old: String?
  /// The new edition's value.
  public let new: String?
}

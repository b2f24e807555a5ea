/// A node, apart from any user's flags.
public struct Node: Hashable, Sendable, Identifiable {
  /// The node's id, which is unique in its tree.
  public let id: NodeID
  /// The node's name, which other nodes may have too.
  public let name: String
  /// The id of its parent, or nil for a top node.
  public let parent: NodeID?
  /// The node's level, which is 1 for a top node.
  public let level: Int
  /// The number of its children.
  public let childCount: Int
  /// The number of nodes under it, at any depth.
  public let descendantCount: Int
  /// Its data, as the compact text of a JSON object.
  public let data: String?
  /// Whether some or all of its children are still to be loaded.
  public let isLazy: Bool

  /// A node that is in no store, for a test or a preview.
  public init(
    id: NodeID, name: String, parent: NodeID? = nil, level: Int = 1, childCount: Int = 0,
    descendantCount: Int = 0, data: String? = nil, isLazy: Bool = false
  ) {
    self.id = id
    self.name = name
    self.parent = parent
    self.level = level
    self.childCount = childCount
    self.descendantCount = descendantCount
    self.data = data
    self.isLazy = isLazy
  }

  /// Its other names and former ids, by which it is found too.
  ///
  /// They are the items of the list that its data has under the key `aliases`, or the parts of such a text
  /// between `|` or `;`.
  public var aliases: [String] { data?.withBytes(Aliases.all) ?? [] }

  /// The value of a member of its data, as text: a string without its quotes, and anything else as JSON.
  /// Nil if the member is missing or null.
  public func value(forKey key: String) -> String? {
    data?.withBytes { data in key.withBytes { CompactJSON(data).withValue(of: $0, \.text) } }
  }
}

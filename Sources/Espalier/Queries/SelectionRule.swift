/// One step in the making of a selection. Replaying the steps in order on the whole tree gives the
/// selection, even where this store has loaded little of that tree.
public struct SelectionRule: Hashable, Sendable, Codable {
  /// Which nodes a rule sets.
  public enum Reach: String, Hashable, Sendable, Codable {
    /// The node itself.
    case node = "self"
    /// All that is under the node.
    case below
  }

  private enum CodingKeys: String, CodingKey {
    case id, reach
    case isSelected = "selected"
  }

  /// The node, or nil for the whole tree.
  public let id: NodeID?
  /// Whether it sets the node, or all that is under it.
  public let reach: Reach
  /// What it sets them to.
  public let isSelected: Bool

  /// A rule with these parts.
  public init(id: NodeID?, reach: Reach, isSelected: Bool) {
    self.id = id
    self.reach = reach
    self.isSelected = isSelected
  }
}

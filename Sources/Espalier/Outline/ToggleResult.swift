/// What ``Outline/toggle(_:)`` or ``Outline/tap(rowAt:)`` did.
public struct ToggleResult: Hashable, Sendable {
  /// What a toggle did, which depends on the node.
  public enum Effect: Hashable, Sendable {
    /// A closed branch was opened.
    case expanded
    /// An open branch was closed.
    case collapsed
    /// Nothing was written, since the node is a leaf, or is shown as one at the max level.
    case activated
  }

  /// The node that was toggled.
  public let id: NodeID
  /// What happened to it.
  public let effect: Effect
  /// How the rows changed.
  public let changes: RowChanges
  /// The node's row afterwards, which an accordion may have shifted, or nil if it is hidden.
  public let rowToScrollTo: Int?

  /// A result with these parts, for a test.
  public init(id: NodeID, effect: Effect, changes: RowChanges, rowToScrollTo: Int? = nil) {
    self.id = id
    self.effect = effect
    self.changes = changes
    self.rowToScrollTo = rowToScrollTo
  }
}

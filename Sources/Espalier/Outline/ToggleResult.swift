/// What ``Outline/toggle(_:)`` or ``Outline/tap(rowAt:)`` did.
public struct ToggleResult: Hashable, Sendable {
  /// What a toggle does depends on the node.
  public enum Effect: Hashable, Sendable {
    /// It was a closed branch.
    case expanded
    /// It was an open branch.
    case collapsed
    /// It is a leaf, or is shown as one at the max level, and nothing was written.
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
  ///
  /// - Complexity: O(1)
  public init(id: NodeID, effect: Effect, changes: RowChanges, rowToScrollTo: Int? = nil) {
    self.id = id
    self.effect = effect
    self.changes = changes
    self.rowToScrollTo = rowToScrollTo
  }
}

import Espalier

/// How a browser was left.
public enum BrowserOutcome: Equatable, Sendable {
  /// With `q`.
  case finished
  /// With Enter on a leaf, while picking.
  case activated(NodeID)
  /// With Escape, while picking, or from outside.
  case cancelled
}

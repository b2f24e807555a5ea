import Espalier

/// How a browser was left.
public enum BrowserOutcome: Equatable, Sendable {
  /// The user quit with `q`.
  case finished
  /// The user picked a leaf with Enter.
  case activated(NodeID)
  /// The user gave up picking with Escape, or the browser was ended from outside.
  case cancelled
}

/// What a join does with the nodes that are here already.
public struct JoinMode: Hashable, Sendable {
  let dropsNodes: Bool
  let addsUnknownNodes: Bool

  /// Keeps the nodes if they have the peer's origin, and otherwise refuses. This is the default.
  public static let keep: JoinMode = JoinMode(dropsNodes: false, addsUnknownNodes: false)
  /// Drops the nodes, with any edits that were not sent.
  public static let replace: JoinMode = JoinMode(dropsNodes: true, addsUnknownNodes: false)
  /// Takes the peer's tree, and adds the nodes whose ids it never had, each as its parent's last child. The
  /// other nodes' values are listed as lost where they differ. With the peer's origin, it is the same as ``keep``.
  public static let merge: JoinMode = JoinMode(dropsNodes: true, addsUnknownNodes: true)
}

/// What a join does with the nodes that are here already.
public struct JoinMode: Hashable, Sendable {
  let dropsNodes: Bool
  let addsUnknownNodes: Bool

  /// Keeps the nodes if they have the peer's origin, and otherwise refuses. This is the default.
  public static let keep: JoinMode = JoinMode(dropsNodes: false, addsUnknownNodes: false)
  /// Drops the nodes, with any edits that were not sent.
  public static let replace: JoinMode = JoinMode(dropsNodes: true, addsUnknownNodes: false)
  /// Drops the nodes, and then adds those whose ids the peer's tree never had, each as its parent's last child.
  public static let merge: JoinMode = JoinMode(dropsNodes: true, addsUnknownNodes: true)
}

/// What is different about a user's edits in a synced tree, whose log keeps the nodes that are removed.
protocol SharedEdits: AnyObject {
  /// Whether the edits are an undo's, which must lose to any later edit that has yet to arrive.
  var isUndoing: Bool { get set }

  /// A shown node's order key.
  func order(of id: NodeID) throws -> OrderKey?

  /// Runs the move that gives a node an order key again. `move` is given the sibling that it goes before, if any.
  func moving(
    _ id: NodeID, under parent: Int64, to order: OrderKey, _ move: (NodeID?) throws -> Void) throws

  /// Ends a node's removal, and returns the subtrees that are back, or nil if the log can't bring them back.
  ///
  /// - Parameters:
  ///   - time: That of the step that removed it. If no removal has that and nothing is saved, the newest is ended.
  ///   - saved: What was removed, for the text that the store has forgotten.
  func restore(_ id: NodeID, removedAt time: Int64, saved: [SavedNode]) throws -> [(
    id: NodeID, count: Int
  )]?
}

/// The edit that reverses an earlier one. It puts back ids, places, names, data and laziness.
///
/// It is a plain value, which holds the nodes that were removed. Pass it to ``UserTree/undo(_:)``,
/// which returns the value that redoes the edit.
public struct TreeUndo: Sendable {
  /// The nodes that an edit put in a subtree. Any that have come since, unless by loading, are somebody's work.
  struct Contents {
    let texts: [NodeID: NodeText]
    let lazyIDs: Set<NodeID>

    init(_ nodes: [SavedNode]) {
      texts = Dictionary(nodes.map { ($0.text.id, $0.text) }) { first, _ in first }
      lazyIDs = Set(nodes.filter { $0.loading.isPending }.map(\.text.id))
    }
  }

  /// The reversal of one edit. `from` is what the edit wrote, and anything else is somebody's later work.
  enum Step {
    case rename(NodeID, String, from: String)
    case setData(NodeID, String?, from: String?)
    case move(NodeID, Spot, from: Spot)
    case remove(NodeID, Contents)
    /// Puts back a subtree, which is saved in tree order.
    case restore([SavedNode], Spot)
    /// Puts back what was under a subtree's top, which stays where it is. The subtree is saved in tree order.
    case refill([SavedNode], replacing: Contents)
    /// Puts back an order. In a synced tree, it gives the nodes that were moved their old keys instead.
    case reorder(parent: NodeID, [NodeID], from: [NodeID], keys: [(id: NodeID, spot: Spot)])
  }

  let tree: String
  /// The steps, in the order of the edits that they reverse.
  let steps: [Step]
  /// The number that the edit has in the tree's history, if that is kept.
  let number: Int?
  /// The time that it has there.
  let time: Int64

  /// Whether the edit changed nothing, so that there is nothing to undo.
  public var isEmpty: Bool { steps.isEmpty }
}

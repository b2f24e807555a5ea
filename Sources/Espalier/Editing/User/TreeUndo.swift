/// The edit that reverses an earlier one. It puts back ids, places, names, data and laziness.
///
/// It is a plain value, which holds the nodes that were removed. Pass it to ``UserTree/undo(_:)``,
/// which returns the value that redoes the edit.
public struct TreeUndo: Sendable {
  /// Where a node stood, in terms that outlast changes among its siblings.
  struct Spot {
    let parent: NodeID
    let previous: NodeID?
    let next: NodeID?
  }

  struct SavedNode {
    var text: NodeText
    let parent: NodeID
    let loading: Loading
  }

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
    case move(NodeID, Spot, from: NodeID)
    case remove(NodeID, Contents)
    /// Puts back a subtree, which is saved in tree order.
    case restore([SavedNode], Spot)
    /// Puts back what was under a subtree's top, which stays where it is. The subtree is saved in tree order.
    case refill([SavedNode], replacing: Contents)
    case reorder(parent: NodeID, [NodeID])
  }

  let tree: String
  /// The steps, in the order of the edits that they reverse.
  let steps: [Step]

  /// Whether the edit changed nothing, so that there is nothing to undo.
  public var isEmpty: Bool { steps.isEmpty }
}

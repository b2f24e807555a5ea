extension TreeEditor {
  /// Where a node is added or moved to.
  public struct Place: Hashable, Sendable {
    let relation: NodeEditor.Relation
    /// The parent or the sibling that `relation` refers to, or nil for the top.
    let node: NodeID?
    /// The index among the node's children, which if set takes the place of the relation.
    var index: Int?

    /// The place of the last top node.
    public static let top: Place = Place(relation: .lastChild, node: nil)

    /// The place of a node's last child, or with nil of the last top node.
    public static func under(_ parent: NodeID?) -> Place {
      Place(relation: .lastChild, node: parent)
    }

    /// The place of a node's first child, or with nil of the first top node.
    public static func first(under parent: NodeID?) -> Place {
      Place(relation: .firstChild, node: parent)
    }

    /// The place that gives a node this index, from 0, among a parent's children, or with nil among the top nodes.
    public static func at(_ index: Int, under parent: NodeID?) -> Place {
      Place(relation: .lastChild, node: parent, index: index)
    }

    /// The place just before a node, under the same parent.
    public static func before(_ sibling: NodeID) -> Place {
      Place(relation: .before, node: sibling)
    }

    /// The place just after a node, under the same parent.
    public static func after(_ sibling: NodeID) -> Place {
      Place(relation: .after, node: sibling)
    }
  }
}

extension TreeEditor {
  /// Where a node is added or moved to.
  public struct Place: Hashable, Sendable {
    let relation: NodeEditor.Relation
    /// Nil stands for the top.
    let node: NodeID?
    /// If set, it takes the place of the relation.
    var index: Int?

    /// As the last top node.
    public static let top: Place = Place(relation: .lastChild, node: nil)

    /// As a node's last child, or with nil as the last top node.
    ///
    /// - Complexity: O(1)
    public static func under(_ parent: NodeID?) -> Place {
      Place(relation: .lastChild, node: parent)
    }

    /// As a node's first child, or with nil as the first top node.
    ///
    /// - Complexity: O(1)
    public static func first(under parent: NodeID?) -> Place {
      Place(relation: .firstChild, node: parent)
    }

    /// As the child of a node, or with nil as the top node, that has this index afterwards. The first
    /// is 0.
    ///
    /// - Complexity: O(1)
    public static func at(_ index: Int, under parent: NodeID?) -> Place {
      Place(relation: .lastChild, node: parent, index: index)
    }

    /// Just before a node, under the same parent.
    ///
    /// - Complexity: O(1)
    public static func before(_ sibling: NodeID) -> Place {
      Place(relation: .before, node: sibling)
    }

    /// Just after a node, under the same parent.
    ///
    /// - Complexity: O(1)
    public static func after(_ sibling: NodeID) -> Place {
      Place(relation: .after, node: sibling)
    }
  }
}

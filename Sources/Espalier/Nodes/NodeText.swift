/// What a node says, apart from where it stands.
struct NodeText {
  let id: NodeID
  var name: String
  /// The node's data, as compact JSON.
  var data: String?

  /// Whether the other has the same name and data, byte for byte.
  func saysTheSame(as other: NodeText) -> Bool {
    name.utf8.elementsEqual(other.name.utf8)
      && (data ?? "").utf8.elementsEqual((other.data ?? "").utf8)
  }
}

/// All that is stored of a node.
struct StoredNode {
  let record: NodeRecord
  let text: NodeText
  let loading: Loading

  var isPlainLeaf: Bool { loading == .plain && record.subtree.children == 0 }

  func node(under parent: Node?) -> Node {
    Node(
      id: text.id, name: text.name, parent: parent?.id, level: (parent?.level ?? 0) + 1,
      childCount: record.subtree.children,
      descendantCount: record.subtree.size - 1, data: text.data, isLazy: record.isLazy)
  }
}

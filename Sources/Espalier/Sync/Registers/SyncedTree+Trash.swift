/// Copies removed nodes into the trash's own table, when the log is about to lose them.
extension SyncedTree {
  /// Copies the nodes of every removal, and takes those out of the trash of which the store has none.
  func copyTrash(into history: History) throws {
    for removal in try history.trash() where try !copy(removal, into: history) {
      try history.takeOut(removal)
    }
  }

  /// Copies a removal's nodes, unless that has been done. Returns false if the store has none of them.
  @discardableResult
  private func copy(_ removal: StoredEvent, into history: History) throws -> Bool {
    guard try !history.hasNodes(of: removal) else { return true }
    let saved = try hiddenSubtree(of: removal.event.id)
    try history.keep(saved, for: removal)
    return !saved.isEmpty
  }

  /// Copies the removal that took a node whose id is about to be added again, which overwrites its registers.
  func copyRemoval(holding hidden: SyncedNode) throws {
    guard hidden.hasText, try record(of: hidden) == nil else { return }
    var node = hidden
    while copiedToTrash.insert(node.key).inserted {
      guard node.facts.removal == nil else {
        let history = try History(of: tree, in: transaction)
        if let removal = try node.id.flatMap({ try history.removals(of: $0).first }) {
          try copy(removal, into: history)
        }
        return
      }
      guard let parent = node.facts.place?.parent, parent != .top else { return }
      node = try self.node(parent, keeping: false)
    }
  }

  /// A hidden node and those that went with it, in tree order, as far as the store has their text.
  private func hiddenSubtree(of id: NodeID) throws -> [SavedNode] {
    var saved: [SavedNode] = []
    var pending = [(node: try node(id), parent: NodeID.anchor)]
    while let (node, parent) = pending.popLast() {
      guard node.hasText, try record(of: node) == nil else { continue }
      let text = node.text
      saved.append(
        SavedNode(text: text, parent: parent, loading: Loading(isLazy: node.facts.isLazy)))
      let children = try Set(hiddenChildren(of: node.key)).map { try self.node($0, keeping: false) }
      pending += children.filter { $0.facts.place?.parent == node.key && !$0.facts.isNamed }
        .sorted { $0.facts.place?.order ?? OrderKey([]) > $1.facts.place?.order ?? OrderKey([]) }
        .map { ($0, text.id) }
    }
    return saved
  }
}

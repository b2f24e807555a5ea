extension EditSession {
  typealias SavedNode = TreeUndo.SavedNode

  func revert(_ undo: TreeUndo) throws {
    try guarded {
      guard undo.tree.isExactly(treeName) else {
        throw EspalierError(
          .invalidInput,
          "this undoes an edit of the tree \(quoted(undo.tree)), and not of \(quoted(treeName))")
      }
      try EspalierError.locating("the edit can no longer be undone") {
        for step in undo.steps.reversed() { try take(step) }
      }
    }
  }

  func spot(of node: NodeRecord) throws -> TreeUndo.Spot {
    TreeUndo.Spot(
      parent: try nodes.id(of: node.parent),
      previous: try nodes.child(of: node.parent, before: node.position).map {
        try nodes.id(of: $0.key)
      },
      next: try nodes.child(of: node.parent, after: node.position).map { try nodes.id(of: $0.key) })
  }

  /// A node, and then all that is under it in tree order.
  func subtree(of id: NodeID) throws -> [SavedNode] {
    let top = try stored(id)
    try LargeMemory.require(200 * top.record.subtree.size)
    var saved: [SavedNode] = []
    var pending = [(node: top, parent: NodeID.anchor)]
    while let (node, parent) = pending.popLast() {
      guard saved.count < top.record.subtree.size else { throw EspalierError.cyclicStore }
      saved.append(SavedNode(text: node.text, parent: parent, loading: node.loading))
      guard node.record.subtree.children > 0 else { continue }
      pending += try nodes.storedChildren(of: node.record.key).reversed().map { ($0, node.text.id) }
    }
    return saved
  }

  private func take(_ step: TreeUndo.Step) throws {
    switch step {
    case .rename(let id, let name, let written):
      try refuseIfChanged("the name", of: id, from: written, to: stored(id).text.name)
      try rename(id, to: name)
    case .setData(let id, let data, let written):
      let node = try stored(id)
      try refuseIfDataChanged(of: node.text, from: written)
      try setData(of: node, to: data)
    case .move(let id, let spot, let parent):
      try refuseIfChanged("the parent", of: id, from: parent.text, to: parentID(of: id).text)
      try move(id, to: place(at: spot))
    case .remove(let id, let contents):
      let current = try subtree(of: id)
      try refuseLoss(of: current, beyond: contents)
      try refuseIfRewritten(current[...], since: contents)
      try remove(id, recursively: true)
    case .restore(let saved, let spot): try restore(saved, at: spot)
    case .refill(let saved, let contents):
      let id = saved[0].text.id
      let current = try subtree(of: id)
      try refuseLoss(of: current, beyond: contents)
      try refuseIfRewritten(current.dropFirst(), since: contents)
      note { .refill(current, replacing: TreeUndo.Contents(saved)) }
      try editor.clear(stored(id).record.key, leaving: .plain)
      try fill(saved)
    case .reorder(let parent, let order):
      let children = try nodes.storedChildren(of: key(of: parent == .anchor ? nil : parent))
      let byID = Dictionary(children.map { ($0.text.id, $0) }) { first, _ in first }
      try reorder(order.compactMap { byID[$0] }, under: parent)
    }
  }

  func place(at spot: TreeUndo.Spot) throws -> Place {
    let parent = spot.parent == .anchor ? nil : spot.parent
    let parentKey = try key(of: parent)
    func isThere(_ sibling: NodeID) throws -> Bool {
      try nodes.stored(sibling, tree: editor.tree.key)?.record.parent == parentKey
    }
    if let previous = spot.previous, try isThere(previous) { return .after(previous) }
    if let next = spot.next, try isThere(next) { return .before(next) }
    return spot.previous == nil ? .first(under: parent) : .under(parent)
  }

  func parentID(of id: NodeID) throws -> NodeID {
    try nodes.id(of: stored(id).record.parent)
  }

  private func refuseIfChanged(
    _ part: String, of id: NodeID, from written: String?, to now: String?
  ) throws {
    guard !(written ?? "").utf8.elementsEqual((now ?? "").utf8) else { return }
    throw EspalierError(.changedSince, "\(part) of \(quoted(id)) has been changed since")
  }

  private func refuseIfRewritten(_ nodes: ArraySlice<SavedNode>, since contents: TreeUndo.Contents)
    throws
  {
    for node in nodes.lazy.map(\.text) {
      guard let written = contents.texts[node.id] else { continue }
      try refuseIfChanged("the name", of: node.id, from: written.name, to: node.name)
      try refuseIfDataChanged(of: node, from: written.data)
    }
  }

  /// Refuses a node whose data has changed. The order of keys doesn't count, since a synced tree has its own.
  private func refuseIfDataChanged(of node: NodeText, from written: String?) throws {
    guard !NodeContents(baseData: written).changes(toDataOf: node).isEmpty else { return }
    try refuseIfChanged("the data", of: node.id, from: written, to: node.data)
  }

  private func refuseLoss(of subtree: [SavedNode], beyond contents: TreeUndo.Contents) throws {
    var loadable = contents.lazyIDs
    let newcomers = subtree.filter { contents.texts[$0.text.id] == nil }
    let loaded =
      newcomers.isEmpty ? [] : try editor.connection.journal.loadedIDs(tree: editor.tree.key)
    for node in newcomers {
      guard loadable.contains(node.parent), loaded.contains(node.text.id) else {
        throw EspalierError(
          .hasChildren,
          "\(quoted(node.text.id)) has come under \(quoted(subtree[0].text.id)) since, and would be lost"
        )
      }
      loadable.insert(node.text.id)
    }
  }
}

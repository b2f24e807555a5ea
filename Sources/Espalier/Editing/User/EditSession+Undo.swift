extension EditSession {

  func revert(_ undo: TreeUndo) throws {
    try guarded {
      guard undo.tree.isExactly(treeName) else {
        throw EspalierError(
          .invalidInput,
          "this undoes an edit of the tree \(quoted(undo.tree)), and not of \(quoted(treeName))")
      }
      let number = try undo.number.flatMap {
        try step.history.hasStep($0, takenAt: undo.time) ? $0 : nil
      }
      try undoing(step: number, called: "the edit") {
        for reversal in undo.steps.reversed() { try take(reversal, takenAt: undo.time) }
      }
    }
  }

  /// Runs the edits that reverse a step, and notes that in the history if the step is there.
  func undoing(step number: Int?, called name: String, _ edits: () throws -> Void) throws {
    if step.number == nil { step.undoes = number }
    shared?.isUndoing = true
    defer { shared?.isUndoing = false }
    try EspalierError.locating("\(name) can no longer be undone", edits)
    if let number { try step.history.markUndone(number) }
  }

  /// Puts back a name, unless it has changed again.
  func revertName(of id: NodeID, to name: String, from written: String) throws {
    try refuseIfChanged("the name", of: id, from: written, to: stored(id).text.name)
    try rename(id, to: name)
  }

  /// Puts back the data keys that an edit changed, unless one of them has changed again.
  func revertData(of id: NodeID, to data: String?, from written: String?) throws {
    let node = try stored(id)
    let reversal = DataMembers(written).changes(to: DataMembers(data))
    let since = Set(DataMembers(written).changes(to: DataMembers(node.text.data)).map(\.key))
    if let key = reversal.first(where: { since.contains($0.key) })?.key {
      throw EspalierError(
        .changedSince, "the key \(quoted(key)) of \(quoted(id)) has been changed since")
    }
    var members = DataMembers(node.text.data)
    members.apply(reversal)
    try setData(of: node, to: since.isEmpty ? data : members.json)
  }

  /// Moves a node back, unless it has another parent by now.
  func revertMove(of id: NodeID, to spot: Spot, from parent: NodeID) throws {
    try refuseIfChanged("the parent", of: id, from: parent.text, to: parentID(of: id).text)
    guard let shared, let order = spot.order else { return try move(id, to: place(at: spot)) }
    let former = spot.parent == .anchor ? nil : spot.parent
    try shared.moving(id, under: key(of: former), to: order) { next in
      try move(id, to: next.map(Place.before) ?? .under(former))
    }
  }

  func isShown(_ id: NodeID) throws -> Bool {
    try nodes.key(of: id, tree: editor.tree.key) != nil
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

  private func take(_ reversal: TreeUndo.Step, takenAt time: Int64) throws {
    switch reversal {
    case .rename(let id, let name, let written): try revertName(of: id, to: name, from: written)
    case .setData(let id, let data, let written): try revertData(of: id, to: data, from: written)
    case .move(let id, let spot, let written):
      try refuseIfReordered(
        [written.previous, id, written.next].compactMap { $0 }, under: written.parent)
      try revertMove(of: id, to: spot, from: written.parent)
    case .remove(let id, let contents):
      let current = try subtree(of: id)
      try refuseLoss(of: current, beyond: contents)
      try refuseIfRewritten(current[...], since: contents)
      try remove(id, recursively: true)
    case .restore(let saved, let spot): try restore(saved, at: spot, removedAt: time)
    case .refill(let saved, let contents):
      let id = saved[0].text.id
      let current = try subtree(of: id)
      try refuseLoss(of: current, beyond: contents)
      try refuseIfRewritten(current.dropFirst(), since: contents)
      note { .refill(current, replacing: TreeUndo.Contents(saved)) }
      try editor.clear(stored(id).record.key, leaving: .plain)
      try fill(saved)
    case .reorder(let parent, let order, let written, let keys):
      try refuseIfReordered(written, under: parent)
      guard shared == nil || keys.isEmpty else {
        for (id, spot) in keys where try isShown(id) && parentID(of: id) == parent {
          try revertMove(of: id, to: spot, from: parent)
        }
        return
      }
      let children = try nodes.storedChildren(of: key(of: parent == .anchor ? nil : parent))
      let byID = Dictionary(children.map { ($0.text.id, $0) }) { first, _ in first }
      try reorder(order.compactMap { byID[$0] }, under: parent)
    }
  }

  func place(at spot: Spot) throws -> Place {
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

  /// Refuses if those of some nodes that are still a parent's children no longer stand in that order.
  private func refuseIfReordered(_ order: [NodeID], under parent: NodeID) throws {
    let parentKey = try key(of: parent == .anchor ? nil : parent)
    let children = try order.compactMap { try nodes.stored($0, tree: editor.tree.key) }
      .filter { $0.record.parent == parentKey }
    for (first, second) in zip(children, children.dropFirst())
    where first.record.position > second.record.position {
      throw EspalierError(
        .changedSince,
        "the order of \(quoted(first.text.id)) and \(quoted(second.text.id)) has been changed since"
      )
    }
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
    guard !DataMembers.areEquivalent(written, node.data) else { return }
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

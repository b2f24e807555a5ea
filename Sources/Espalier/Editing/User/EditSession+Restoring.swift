/// Puts back the nodes that an edit removed.
extension EditSession {
  /// Brings back the newest removal of a node from the trash, and returns how many nodes are back.
  func restoreFromTrash(_ id: NodeID) throws -> Int {
    try guarded {
      let removals = try step.history.removals(of: id).filter { $0.event.count > 0 }
      guard !removals.isEmpty else { throw try notInTrash(id) }
      var count = 0
      // Several people may have removed it at once.
      for removal in removals {
        count = try restore(removal)
        if try isShown(id) { break }
      }
      return count
    }
  }

  /// Brings back what a removal in the trash took, and returns how many nodes that is.
  func restore(_ removal: StoredEvent) throws -> Int {
    let saved = try step.history.nodes(of: removal)
    var spot = removal.event.spot
    if spot.parent != .anchor, try nodes.key(of: spot.parent, tree: editor.tree.key) == nil {
      let history = step.history
      if let above = try history.removals(of: spot.parent).first
        ?? history.removal(holding: spot.parent)
      {
        throw EspalierError(
          .nodeNotFound,
          "the parent of \(quoted(removal.event.id)) is in the trash too; restore \(quoted(above.event.id)) first"
        )
      }
      spot = Spot(parent: .anchor, previous: .anchor, next: nil)
    }
    let count =
      try endRemoval(
        of: removal.event.id, at: removal.step.time.millisecondsSince1970, saved: saved)
      ?? (saved.isEmpty ? nil : restoreWhole(saved, at: spot, removedIn: removal.step.number))
    guard let count else { throw try notInTrash(removal.event.id) }
    try step.history.takeOut(removal)
    return count
  }

  /// Puts back a subtree that an undo holds.
  func restore(_ saved: [SavedNode], at spot: Spot, removedAt time: Int64) throws {
    let id = saved[0].text.id
    _ = try endRemoval(of: id, at: time, saved: saved) ?? restoreWhole(saved, at: spot)
    let removal = try step.history.removals(of: id).first {
      $0.step.time.millisecondsSince1970 == time
    }
    try removal.map(step.history.takeOut)
  }

  /// Writes what is under a subtree's top, which has no children now.
  func fill(_ saved: [SavedNode]) throws {
    let top = try stored(saved[0].text.id).record.key
    let records = SourceRecords()
    records.unit = "node"
    records.holdsMergedData = true
    for (line, node) in saved.enumerated().dropFirst() {
      let isLazy = node.loading.isPending
      try records.add(
        node.text, under: node.parent == saved[0].text.id ? .anchor : node.parent,
        traits: isLazy ? .lazy : [], line: line)
    }
    let source = try TreeSource(records, adoptingOrphans: false, allowingEmpty: true)
    try BulkLoader.check(source, under: top, tree: editor.tree, nodes: nodes)
    if saved.count > 1 || saved[0].loading != .plain {
      try BulkLoader(editor: editor, source: source).append(under: top, then: saved[0].loading)
    }
    for node in saved.dropFirst()
    where node.loading != .plain && node.loading != .pending(page: nil) {
      try editor.restorePageToken(node.loading, key: stored(node.text.id).record.key)
    }
  }

  private func restoreWhole(_ saved: [SavedNode], at spot: Spot, removedIn number: Int? = nil)
    throws -> Int
  {
    for (index, node) in saved.enumerated() where try isShown(node.text.id) {
      // A second removal of the same id would be the one that a restore takes.
      let next = number.flatMap { index == 0 ? ", and then undo step \($0)" : nil } ?? ""
      throw EspalierError(
        .duplicateID,
        "the id \(quoted(node.text.id)) belongs to another node by now; remove that one first\(next)"
      )
    }
    try notingInstead(.remove(saved[0].text.id, TreeUndo.Contents(saved))) {
      let parent = try add(saved[0].text, at: place(at: spot), isLazy: false)
      try fill(saved)
      try step.add(Event(.restored, saved[0].text, under: nodes.id(of: parent), count: saved.count))
    }
    return saved.count
  }

  /// Ends a removal in a synced tree's log, and returns how many nodes are back, or nil if there is none.
  private func endRemoval(of id: NodeID, at time: Int64, saved: [SavedNode]) throws -> Int? {
    guard let tops = try shared?.restore(id, removedAt: time, saved: saved) else { return nil }
    for top in tops {
      try note { .remove(top.id, TreeUndo.Contents(try subtree(of: top.id))) }
      try step.add(
        Event(.restored, stored(top.id).text, under: parentID(of: top.id), count: top.count))
    }
    return tops.reduce(0) { $0 + $1.count }
  }

  private func notInTrash(_ id: NodeID) throws -> EspalierError {
    let advice = try step.history.removal(holding: id).map {
      "it went with \(quoted($0.event.id)), so restore that"
    }
    return EspalierError(
      .nodeNotFound,
      "the trash has no removal of \(quoted(id)); \(advice ?? "give the id of the top of what was removed")"
    )
  }
}

/// Puts back the nodes that an edit removed.
extension EditSession {
  /// Puts back a subtree. On a synced tree, the nodes that a merge has kept for others' work stay as they are.
  func restore(_ saved: [SavedNode], at spot: TreeUndo.Spot) throws {
    let candidates = editor.observers.isEmpty ? [] : saved.map(\.text.id)
    let shown = Set(try candidates.filter { try nodes.key(of: $0, tree: editor.tree.key) != nil })
    guard !shown.isEmpty else { return try restoreWhole(saved, at: spot) }
    var sizes = [NodeID: Int]()
    var holdingShown = shown
    for node in saved.reversed() {
      sizes[node.parent, default: 1] += sizes[node.text.id] ?? 1
      if holdingShown.contains(node.text.id) { holdingShown.insert(node.parent) }
    }
    var rest = saved[...]
    var lastChildren = [NodeID: NodeID]()
    while let node = rest.first {
      let id = node.text.id
      let count = holdingShown.contains(id) ? 1 : sizes[id] ?? 1
      if shown.contains(id) {
        try confirmIfKept(id)
      } else {
        let amongRestored = TreeUndo.Spot(
          parent: node.parent, previous: lastChildren[node.parent], next: nil)
        try restoreWhole(
          Array(rest.prefix(count)), at: node.parent == .anchor ? spot : amongRestored)
      }
      if try parentID(of: id) == node.parent { lastChildren[node.parent] = id }
      rest = rest.dropFirst(count)
    }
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

  private func restoreWhole(_ saved: [SavedNode], at spot: TreeUndo.Spot) throws {
    try notingInstead(.remove(saved[0].text.id, TreeUndo.Contents(saved))) {
      try add(saved[0].text, at: place(at: spot), isLazy: false)
      try fill(saved)
    }
  }

  /// Writes a kept node's place and name anew, so that it no longer depends on the work that kept it.
  private func confirmIfKept(_ id: NodeID) throws {
    for observer in editor.observers where try observer.didFindRestored(id) {
      try rename(id, to: stored(id).text.name)
    }
  }
}

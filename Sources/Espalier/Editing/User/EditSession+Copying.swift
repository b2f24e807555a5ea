/// Adds whole subtrees with new ids: copies, and pasted text.
extension EditSession {
  func copy(_ id: NodeID, to place: Place) throws -> NodeID {
    try guarded {
      let original = try record(id)
      guard original.subtree.lazies == 0 else {
        throw EspalierError(
          .notAllowed,
          "\(quoted(id)) has nodes that are not loaded, which a copy with new ids could never load")
      }
      try Limits.checkDepth(nodes.path(to: target(place).parent).count + original.subtree.height)
      var newIDs: [NodeID: NodeID] = [:]
      let copies = try subtree(of: id).map { node in
        let text = NodeText(id: .random(), name: node.text.name, data: node.text.data)
        newIDs[node.text.id] = text.id
        return SavedNode(text: text, parent: newIDs[node.parent] ?? .anchor, loading: .plain)
      }
      return try add(subtree: copies, at: place)
    }
  }

  func paste(_ text: String, at place: Place) throws -> [NodeID] {
    try guarded {
      let lines = try IndentedLine.all(in: text)
      let height = lines.lazy.map(\.level).max() ?? 0
      try Limits.checkDepth(nodes.path(to: target(place).parent).count + height)
      var subtrees: [[SavedNode]] = []
      var path: [NodeID] = []
      for line in lines {
        path.removeLast(path.count - line.level)
        let node = SavedNode(
          text: NodeText(id: .random(), name: line.name), parent: path.last ?? .anchor,
          loading: .plain)
        if path.isEmpty { subtrees.append([]) }
        subtrees[subtrees.count - 1].append(node)
        path.append(node.text.id)
      }
      var tops: [NodeID] = []
      for subtree in subtrees {
        tops.append(try add(subtree: subtree, at: tops.last.map { .after($0) } ?? place))
      }
      return tops
    }
  }

  /// Adds some nodes, given in tree order, as one change of the history. Returns the id of their top.
  private func add(subtree saved: [SavedNode], at place: Place) throws -> NodeID {
    let top = saved[0].text
    try notingInstead(.remove(top.id, TreeUndo.Contents(saved))) {
      let parent = try add(top, at: place, isLazy: false, isIDMadeUp: true)
      if saved.count > 1 { try fill(saved) }
      try step.add(Event(.added, top, under: nodes.id(of: parent), count: saved.count))
    }
    return top.id
  }
}

/// Tells an import as the events of one step, before it is stored. An undo takes them from the last.
struct ImportEvents {
  /// Is given each event, with the keys of the nodes that it removes.
  typealias Listener = (Event, _ removed: [Int64]) throws -> Void

  let nodes: NodeRepository
  /// The most added nodes that get an event each. Past that, an event stands for a subtree.
  let listedAdds: Int

  /// Tells of a source that goes after a node's children, or with nil, into an empty tree.
  func tell(grafting source: TreeSource, under parent: Int64?, to listen: Listener) throws {
    let above = try parent.map(nodes.record)
    let id = try parent.map(nodes.id) ?? .anchor
    if above?.isLazy == true { try listen(Event(making: id, lazy: false), []) }
    guard source.shape.subtree(of: 0).children > listedAdds, above?.subtree.children ?? 0 == 0
    else {
      let ranks =
        source.records.count > listedAdds
        ? Array(source.shape.children(of: 0)) : Array(source.shape.slots.indices.dropFirst())
      for rank in ranks {
        let count = source.records.count > listedAdds ? source.shape.subtree(of: rank).size : 1
        try listen(
          Event(
            .added, source.text(rank: rank), under: parentID(ofRank: rank, in: source, top: id),
            count: count), [])
      }
      return
    }
    let name = try parent.map(nodes.text)?.name ?? ""
    try listen(Event(kind: .imported, id: id, name: name, count: source.records.count), [])
  }

  /// Tells of the edits that make a tree, or the part of it under a node, like a source.
  func tell(_ comparison: SourceComparison, to listen: Listener) throws {
    let source = comparison.source
    let top = try nodes.record(key: comparison.matches[0].key)
    let topID = try nodes.id(of: top.key)
    if top.isLazy { try listen(Event(making: topID, lazy: false), []) }
    try tellAdds(in: comparison, top: topID, to: listen)
    var moved: [Int64: Int] = [:]
    for rank in comparison.matches.indices.dropFirst() where comparison.matches[rank].key != 0 {
      let differences = comparison.differences[rank]
      let key = comparison.matches[rank].key
      if differences.contains(.place) { moved[key] = rank }
      if differences.contains(.text) {
        for event in try Event.changes(from: nodes.text(of: key), to: source.text(rank: rank)) {
          try listen(event, [])
        }
      }
      if differences.contains(.laziness),
        try nodes.record(key: key).isLazy != source.isLazy(rank: rank)
      {
        try listen(Event(making: source.id(rank: rank), lazy: source.isLazy(rank: rank)), [])
      }
    }
    let removals = Self.subtrees(among: comparison.removed)
    // Put back from the top down and from the first sibling on, each node finds its place ready.
    for key in try inTreeOrder(Array(moved.keys) + removals.keys).reversed() {
      let (text, found) = try nodes.located(key)
      let spot = Spot(
        parent: found.parent, previous: found.previous,
        next: found.previous == nil ? nil : found.next)
      if let rank = moved[key] {
        let parent = parentID(ofRank: rank, in: source, top: topID)
        try listen(Event(moving: source.text(rank: rank), from: spot, to: parent), [])
      } else if let keys = removals[key] {
        try listen(Event(removing: text, from: spot, count: keys.count), keys)
      }
    }
  }

  private func tellAdds(in comparison: SourceComparison, top: NodeID, to listen: Listener) throws {
    let source = comparison.source
    let ranks = comparison.matches.indices.filter { comparison.matches[$0].key == 0 }
    var counts: [Int: Int] = [:]
    var listed: [(rank: Int, count: Int)] = []
    for rank in ranks.reversed() {
      let parent = Int(source.shape.slots[rank].parentRank)
      let count = 1 + (counts.removeValue(forKey: rank) ?? 0)
      if ranks.count > listedAdds, comparison.matches[parent].key == 0 {
        counts[parent, default: 0] += count
      } else {
        listed.append((rank, count))
      }
    }
    for (rank, count) in listed.reversed() {
      let parent = parentID(ofRank: rank, in: source, top: top)
      let text = NodeText(id: source.id(rank: rank), name: source.record(rank: rank).name.text)
      try listen(Event(.added, text, under: parent, count: count), [])
    }
  }

  private func parentID(ofRank rank: Int, in source: TreeSource, top: NodeID) -> NodeID {
    source.shape.slots[rank].parentRank == 0 ? top : source.parentID(ofRank: rank)
  }

  /// The keys of some nodes, by the topmost of their ancestors that they reach through each other.
  private static func subtrees(among nodes: [(key: Int64, parent: Int64)]) -> [Int64: [Int64]] {
    let keys = Set(nodes.lazy.map(\.key))
    var children: [Int64: [Int64]] = [:]
    for node in nodes where keys.contains(node.parent) {
      children[node.parent, default: []].append(node.key)
    }
    var subtrees: [Int64: [Int64]] = [:]
    for node in nodes where !keys.contains(node.parent) {
      var subtree = [node.key]
      var index = 0
      while index < subtree.count {
        subtree += children[subtree[index]] ?? []
        index += 1
      }
      subtrees[node.key] = subtree
    }
    return subtrees
  }

  /// Sorts stored nodes by their level, and siblings by their order.
  private func inTreeOrder(_ keys: [Int64]) throws -> [Int64] {
    var levels: [Int64: Int] = [0: 0]
    let places = try keys.sorted().map { key -> (Int, Int64, Int64, Int64) in
      let node = try nodes.record(key: key)
      for above in try climb(from: node.parent, until: { levels[$0] != nil }, reading: nodes.record)
        .reversed()
      {
        levels[above.key] = levels[above.parent, default: 0] + 1
      }
      return (levels[node.parent, default: 0], node.parent, node.position, key)
    }
    return places.sorted(by: <).map(\.3)
  }
}

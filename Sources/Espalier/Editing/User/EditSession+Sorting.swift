extension EditSession {
  /// Sorts a node's children, or every list under it. `arrange` gives each list in its new order.
  func sort(
    under id: NodeID?, recursively: Bool,
    arrange: (_ parent: Int64, [StoredNode]) throws -> [StoredNode]
  ) throws {
    try guarded {
      let top = try key(of: id)
      var lists: [(parent: NodeID, children: [StoredNode])] = []
      var moves = 0
      // Orders are kept only until they are too many for the journal, so that memory stays bounded.
      var pending = [(key: top, id: id ?? .anchor)]
      func arrangeNext() throws -> Bool {
        guard let (key, id) = pending.popLast() else { return false }
        let children = try nodes.storedChildren(of: key)
        if recursively {
          pending += children.filter { $0.record.subtree.size > 2 }.map {
            ($0.record.key, $0.text.id)
          }
        }
        let sorted = try arrange(key, children)
        let count = sorted.count - sorted.map(\.record.position).longestRise().count
        if count > 0 { lists.append((id, sorted)) }
        moves += count
        return true
      }
      while moves <= EditJournal.detailLimit, try arrangeNext() {}
      try editor.journal.recording(moves, under: top) {
        repeat {
          while let (parent, children) = lists.popLast() { try reorder(children, under: parent) }
        } while try arrangeNext()
      }
    }
  }

  func sort(under id: NodeID?, by key: SortKey, descending: Bool, recursively: Bool) throws {
    let sorter = SiblingSorter(
      key: key, isDescending: descending,
      queries: try QueryRepository(connection: editor.connection, treeName: treeName))
    try sort(under: id, recursively: recursively) { _, children in
      try sorter.order(of: children.map(\.text)).map { children[$0] }
    }
  }

  func sort(under id: NodeID?, recursively: Bool, by areInOrder: (Node, Node) throws -> Bool) throws
  {
    try sort(under: id, recursively: recursively) { key, children in
      let parent = key == editor.tree.anchor ? nil : try nodes.node(key: key)
      return try children.map { ($0, $0.node(under: parent)) }.sorted { try areInOrder($0.1, $1.1) }
        .map(\.0)
    }
  }

  func reorder(_ children: [StoredNode], under parent: NodeID) throws {
    let former = children.sorted { $0.record.position < $1.record.position }.map(\.text)
    let unmoved = Set(children.map(\.record.position).longestRise().map { children[$0].text.id })
    var keys: [(id: NodeID, spot: Spot)] = []
    // An undo takes the events from the last, and so puts each node back after one that is in place.
    for index in former.indices.reversed() where !unmoved.contains(former[index].id) {
      let id = former[index].id
      let previous = index > 0 ? former[index - 1].id : nil
      let spot = Spot(
        parent: parent, previous: previous, next: nil, order: try shared?.order(of: id))
      if spot.order != nil { keys.append((id, spot)) }
      try step.add(Event(moving: former[index], from: spot, to: parent))
    }
    note { .reorder(parent: parent, former.map(\.id), from: children.map(\.text.id), keys: keys) }
    try editor.reorder(children.map(\.record))
  }
}

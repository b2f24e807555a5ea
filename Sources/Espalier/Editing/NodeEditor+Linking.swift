/// Takes subtrees out of their lists and puts them in, with every count that depends on that. It serves views too.
extension NodeEditor {
  /// The parent of a node between two places, which is no node's key.
  static let nowhere: Int64 = -1

  private var tallies: TreeTallies { TreeTallies(connection: connection, tree: tree.key) }

  /// Recounts the users whose tallies on a path depend on its nodes' new sizes.
  func recount(along path: [NodeRecord], gaining children: Int) throws {
    guard !budget.isDeferring else { return }
    let isChildless = path.last?.subtree.children == children
    try descend(path, in: tallies.sets(dependingOn: path, whichIsOrWasChildless: isChildless)) {
      reader, deepest in
      let flag = reader.tallies.set.flag
      guard
        try reader.path(to: deepest.node.key).contains(where: {
          $0.computedDelta(for: flag) != $0.tally.delta
        })
      else { return }
      try Recount.revisit(deepest.node.key, after: reader)
    }
  }

  /// Takes a node out of its list and the counts, and returns its state in each set with marks on or under it.
  ///
  /// A node that `staysInList` must be attached again before any other edit. It changes nothing for the ancestors, or for
  /// users who have no marks in it.
  func detach(_ key: Int64, staysInList: Bool = false) throws -> [MarkSet: FlagState] {
    let node = try nodes.record(key: key)
    try writer.savePlace(parent: Self.nowhere, position: 0, key: key)
    let path = try adjustCounts(
      under: node.parent, at: node.position, from: ChildCounts(child: node.subtree),
      to: ChildCounts(), passingUp: !staysInList)
    var carried: [MarkSet: FlagState] = [:]
    try descend(path + [node], in: tallies.sets(marking: node)) { reader, state in
      guard state.node.key == key else { return }
      carried[reader.tallies.set] = state
      try Recount.withdraw(state, after: reader)
    }
    if !staysInList { try recount(along: path, gaining: 0) }
    try lists.rebalance(node.parent, around: node.position)
    return carried
  }

  func detachForGood(_ key: Int64) throws {
    for set in try detach(key).keys {
      try TallyRepository(connection: connection, set: set).removeAll(under: key)
    }
  }

  /// Counts in a node that has been given a place, with the states that `detach` returned.
  func attach(
    _ key: Int64, carrying carried: [MarkSet: FlagState] = [:], staysInList: Bool = false
  ) throws {
    let node = try nodes.record(key: key)
    let path = try adjustCounts(
      under: node.parent, at: node.position, from: ChildCounts(),
      to: ChildCounts(child: node.subtree), passingUp: !staysInList)
    if !staysInList { try recount(along: path, gaining: 1) }
    for (set, state) in carried {
      try Recount.insert(state, as: node, after: FlagReader(connection: connection, set: set))
    }
    try lists.rebalance(node.parent, around: node.position)
  }

  /// For each set, passes on a reader and the lowest node of a path that has a tally.
  private func descend(
    _ path: [NodeRecord], in sets: [TreeTallies.Found],
    _ body: (FlagReader, _ deepest: FlagState) throws -> Void
  ) throws {
    let nodeCache = NodeCache()
    for (set, tally) in sets {
      let reader = FlagReader(
        connection: connection, set: set, nodeCache: nodeCache, capacity: path.count)
      if let deepest = try reader.descend(path, endingIn: tally) { try body(reader, deepest) }
    }
  }

  /// A position for a node at a place, for which it makes room if need be.
  func freePosition(at target: Target) throws -> Int64 {
    var siblings = try nodes.neighbours(at: target)
    if let before = siblings.previous?.position, siblings.next?.position == before &+ 1 {
      try lists.makeRoom(in: target.parent, after: before)
      siblings = try nodes.neighbours(at: target)
    }
    switch (siblings.previous?.position, siblings.next?.position) {
    case (let before?, let after?): return before &+ (after &- before) / 2
    case (let before?, nil): return before &+ Block.gap
    case (nil, let after?): return after &- Block.gap
    case (nil, nil): return 0
    }
  }
}

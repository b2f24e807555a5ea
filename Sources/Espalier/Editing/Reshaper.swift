import EspalierSQLite

/// Adds, moves and removes subtrees, and keeps the cached counts of the tree and of every user.
struct Reshaper {
  /// A checked place.
  struct Target {
    let parent: Int64
    let relation: Place.Relation
    /// The parent or the sibling that `relation` refers to.
    let node: Int64
  }

  /// The parent of a node between two places, which is no node's key.
  private static let nowhere: Int64 = -1

  let connection: Connection
  let tree: TreeRecord
  let blockSize: Int

  var lists: SiblingLists {
    SiblingLists(connection: connection, tree: tree.key, blockSize: blockSize)
  }
  private var nodes: NodeRepository { NodeRepository(connection: connection) }
  private var writer: NodeWriter { NodeWriter(connection: connection) }

  func add(id: NodeID, name: String, data: String?, isLazy: Bool, at target: Target) throws -> Int64
  {
    let position: Int64 = try freePosition(at: target)
    let key: Int64 = try writer.insert(
      id: id, name: name, data: data, isLazy: isLazy, tree: tree.key, parent: target.parent,
      position: position)
    try attach(key, carrying: [:])
    try applyWaitingMarks(to: [(id, key)])
    return key
  }

  func move(_ key: Int64, to target: Target) throws {
    let carried: [MarkSet: FlagState] = try detach(key)
    try writer.savePlace(parent: target.parent, position: freePosition(at: target), key: key)
    try attach(key, carrying: carried)
  }

  func remove(_ key: Int64) throws {
    for set in try detach(key).keys {
      try TallyRepository(connection: connection, set: set).removeAll(under: key)
    }
    try writer.removeSubtree(key: key)
  }

  func isAlready(_ node: NodeRecord, at target: Target) throws -> Bool {
    let (previous, next): (NodeRecord?, NodeRecord?) = try neighbours(at: target)
    return previous?.key == node.key || next?.key == node.key
  }

  /// Recounts the users whose tallies on a path depend on its nodes' new sizes.
  func recount(along path: [NodeRecord]) throws {
    for (reader, deepest) in try tallied(along: path) {
      try Recount.apply([deepest.node.key: MarkPair()], after: reader)
    }
  }

  /// Marks outlive nodes and may arrive before them, so a new node can have some.
  func applyWaitingMarks(to added: [(id: NodeID, key: Int64)]) throws {
    var waiting: [MarkSet: [Int64: MarkPair]] = [:]
    for (id, key) in added {
      for (set, marks) in try MarkRepository(connection: connection).marks(on: id, tree: tree.key) {
        waiting[set, default: [:]][key] = marks
      }
    }
    for (set, marks) in waiting {
      try Recount.apply(marks, after: FlagReader(connection: connection, set: set))
    }
  }

  /// Returns the node's state in each set that has marks on or under it.
  private func detach(_ key: Int64) throws -> [MarkSet: FlagState] {
    let node: NodeRecord = try nodes.record(key: key)
    try writer.savePlace(parent: Self.nowhere, position: 0, key: key)
    let path: [NodeRecord] = try CountAdjuster(connection: connection)
      .adjust(under: node.parent, at: node.position, from: Brood(child: node.subtree), to: Brood())
    var carried: [MarkSet: FlagState] = [:]
    for (reader, deepest) in try tallied(along: path + [node]) {
      if deepest.node.key == key {
        carried[reader.tallies.set] = deepest
        try Recount.withdraw(deepest, after: reader)
      } else {
        try Recount.apply([deepest.node.key: MarkPair()], after: reader)
      }
    }
    try lists.rebalance(node.parent, around: node.position)
    return carried
  }

  private func attach(_ key: Int64, carrying carried: [MarkSet: FlagState]) throws {
    let node: NodeRecord = try nodes.record(key: key)
    try recount(
      along: CountAdjuster(connection: connection)
        .adjust(
          under: node.parent, at: node.position, from: Brood(), to: Brood(child: node.subtree)))
    for (set, state) in carried {
      try Recount.insert(state, as: node, after: FlagReader(connection: connection, set: set))
    }
    try lists.rebalance(node.parent, around: node.position)
  }

  /// The sets with a tally on the path below the anchor, each with the lowest node that has one.
  private func tallied(along path: [NodeRecord]) throws -> [(
    reader: FlagReader, deepest: FlagState
  )] {
    guard path.count > 1 else { return [] }
    let places: SiblingPlaces = SiblingPlaces()
    return try TreeTallies(connection: connection, tree: tree.key).sets(marking: path[1]).compactMap
    { set in
      let reader: FlagReader = FlagReader(connection: connection, set: set, places: places)
      return try reader.descend(path).map { (reader, $0) }
    }
  }

  private func freePosition(at target: Target) throws -> Int64 {
    var (previous, next): (NodeRecord?, NodeRecord?) = try neighbours(at: target)
    if let before: Int64 = previous?.position, next?.position == before &+ 1 {
      try lists.makeRoom(in: target.parent, after: before)
      (previous, next) = try neighbours(at: target)
    }
    switch (previous?.position, next?.position) {
    case (let before?, let after?): return before &+ (after &- before) / 2
    case (let before?, nil): return before &+ Block.gap
    case (nil, let after?): return after &- Block.gap
    case (nil, nil): return 0
    }
  }

  private func neighbours(at target: Target) throws -> (previous: NodeRecord?, next: NodeRecord?) {
    switch target.relation {
    case .firstChild:
      return (nil, try nodes.child(of: target.parent, after: .min))
    case .lastChild:
      return (try nodes.child(of: target.parent), nil)
    case .before:
      let next: NodeRecord = try nodes.record(key: target.node)
      return (try nodes.child(of: target.parent, before: next.position), next)
    case .after:
      let previous: NodeRecord = try nodes.record(key: target.node)
      return (previous, try nodes.child(of: target.parent, after: previous.position))
    }
  }
}

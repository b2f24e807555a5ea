import EspalierSQLite

/// Writes the registers and removals for the edits that are made here to a synced tree.
///
/// The editor changes the adjacency table as it does for any tree. The *pins* in
/// `EditRecorder+Pins.swift` are what makes the rules of a merge give that same tree everywhere.
final class EditRecorder {
  let synced: SyncedTree
  /// The tree's strays, which are read when they are first needed. No edit adds one.
  var strays: Strays?
  /// The siblings that a sort has moved, and whose keys are still the old ones.
  var unplaced: Set<Int64> = []
  /// Each child's position before the sort that is under way.
  var positionsBeforeSort: [Int64: Int64] = [:]
  /// The node whose removal is under way, as it was.
  var removing: SyncedNode?

  /// Starts to record, and refuses a user who may only read the tree.
  init(_ synced: SyncedTree, user: String) throws {
    guard try !synced.log.refusesEdits(by: user) else {
      throw EspalierError(
        .readOnly,
        "you may only read the tree \(quoted(synced.log.name)); ask its owner to make you a writer, and sync",
        or: [.stopSyncing]
      )
    }
    self.synced = synced
  }

  var log: StoredTreeLog { synced.log }
  var nodes: NodeRepository { synced.connection.nodes }

  /// Logs a new node, and returns its text as it is to be shown.
  func add(_ text: NodeText, isLazy: Bool, under parent: NodeID, at order: OrderKey) throws
    -> NodeText
  {
    try synced.track(text.id)
    let node = try synced.node(text.id)
    if !node.exists { try synced.orphans(of: text.id).forEach(pin) }
    let shown = try write(text, isLazy: isLazy, renaming: true)
    try place(text.id, under: parent, at: order, isDoomed: node.exists)
    return shown
  }

  /// Says again where a shown node is.
  func confirmPlace(of id: NodeID) throws {
    try synced.track(id)
    let node = try synced.node(id)
    let written = try NodeRepository.existing(node.place)
    try place(id, under: node.shownParent, at: written.order, hasOwnTag: written.hasOwnTag)
  }

  /// Keys for new siblings between two others. Where none fit, further siblings get new ones too.
  func orders(for count: Int, after low: NodeRecord?, before high: NodeRecord?) throws -> [OrderKey]
  {
    var previous = low
    var next = high
    var earlier: [NodeRecord] = []
    var later: [NodeRecord] = []
    while true {
      if !unplaced.contains(next?.key ?? 0),
        let keys = try OrderKey.keys(
          count: earlier.count + count + later.count,
          after: previous.map { try synced.order(of: $0.key).neighbour },
          before: next.map { try synced.order(of: $0.key).neighbour })
      {
        for (sibling, order) in zip(
          earlier.reversed() + later, keys.prefix(earlier.count) + keys.suffix(later.count))
        {
          let id = try nodes.id(of: sibling.key)
          try synced.track(id)
          try place(id, under: nodes.id(of: sibling.parent), at: order)
          unplaced.remove(sibling.key)
        }
        return Array(keys.dropFirst(earlier.count).prefix(count))
      }
      if let sibling = next {
        later.append(sibling)
        next = try nodes.child(of: sibling.parent, after: sibling.position)
      } else {
        // Only keys that a peer made to be the greatest leave no room at the end.
        let sibling = try NodeRepository.existing(previous)
        earlier.append(sibling)
        previous = try nodes.child(of: sibling.parent, before: sibling.position)
      }
    }
  }

  func place(
    _ id: NodeID, under parent: NodeID, at order: OrderKey, hasOwnTag: Bool = true,
    isDoomed: Bool = false
  ) throws {
    try pinStrays(leadingUpTo: id)
    try write(
      TreeChange(placing: id, under: parent, at: order), hasOwnTag: hasOwnTag, isDoomed: isDoomed)
  }

  func write(_ text: NodeText, isLazy: Bool?, renaming: Bool) throws -> NodeText {
    var contents = try synced.contents(of: text.id)
    var changes = contents.changes(toDataOf: text)
    if let isLazy, isLazy != contents.isLazy {
      changes.append(TreeChange(node: text.id, field: .lazy, value: String(isLazy)))
    }
    if renaming || contents.name?.isExactly(text.name) != true {
      changes.append(TreeChange(node: text.id, field: .name, value: text.name))
    }
    for change in changes {
      try log.record(change)
      contents.take(change)
    }
    return contents.text(id: text.id)
  }
}

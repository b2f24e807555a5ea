import EspalierSQLite

/// Writes the registers and removals for the edits that are made here to a synced tree.
///
/// The editor changes the adjacency table as it does for any tree. The *pins* in
/// `EditRecorder+Pins.swift` are what makes the rules of a merge give that same tree everywhere.
final class EditRecorder {
  let synced: SyncedTree
  /// Read when it is first needed. No edit adds a stray.
  var strays: Strays?
  /// The siblings that a sort has moved, and whose keys are still the old ones.
  private var unplaced: Set<Int64> = []

  /// Refuses a user who may only read the tree.
  init(_ synced: SyncedTree, user: String) throws {
    guard try !synced.log.refusesEdits(by: user) else {
      throw EspalierError(
        .readOnly,
        "you may only read the tree \(quoted(synced.log.name)); ask its owner to make you a writer, and sync, or make this copy your own with `stopSyncing`"
      )
    }
    self.synced = synced
  }

  var log: StoredTreeLog { synced.log }
  var nodes: NodeRepository { synced.connection.nodes }

  /// Comes before the node's row is written. Returns its text as it is to be shown.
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

  /// Writes the fields that differ, and with `renaming` the name in any case. Returns the text as it is
  /// to be shown.
  func set(_ text: NodeText, renaming: Bool) throws -> NodeText {
    try synced.track(text.id)
    let shown = try write(text, isLazy: nil, renaming: renaming)
    let node = try synced.node(text.id)
    if node.standing.contains(.kept) {
      try synced.save(
        node.standing(isDoomed: true, atTopFor: node.standing.intersection(.atTop)), of: node)
    }
    return shown
  }

  /// Comes before the node's row is changed.
  func set(isLazy: Bool, key: Int64) throws {
    guard try nodes.record(key: key).isLazy != isLazy else { return }
    let id = try nodes.id(of: key)
    try synced.track(id)
    try log.record(TreeChange(node: id, field: .lazy, value: String(isLazy)))
  }

  /// The node must have been tracked before it was taken out of its list.
  func move(_ key: Int64, under parent: Int64, between siblings: (NodeRecord?, NodeRecord?)) throws
  {
    try place(
      nodes.id(of: key), under: nodes.id(of: parent),
      at: orders(for: 1, after: siblings.0, before: siblings.1)[0])
  }

  /// Says again where a shown node is.
  func confirmPlace(of id: NodeID) throws {
    try synced.track(id)
    let node = try synced.node(id)
    let written = try NodeRepository.existing(node.place)
    try place(id, under: node.shownParent, at: written.order, hasOwnTag: written.hasOwnTag)
  }

  /// Runs `reorder`, and then places the fewest children that account for their new order.
  func reorder(under parent: Int64, _ reorder: () throws -> Void) throws {
    let before = Dictionary(
      uniqueKeysWithValues: try nodes.children(of: parent).map { ($0.key, $0.position) })
    try reorder()
    let children = try nodes.children(of: parent)
    unplaced = Set(children.map(\.key))
      .subtracting(children.map { before[$0.key] ?? 0 }.longestRise().map { children[$0].key })
    for (index, child) in children.enumerated() where unplaced.contains(child.key) {
      _ = try orders(for: 0, after: index > 0 ? children[index - 1] : nil, before: child)
    }
  }

  /// Runs `remove`, which takes the subtree out of the adjacency table.
  func remove(_ key: Int64, _ remove: () throws -> Void) throws {
    let id = try nodes.id(of: key)
    try synced.track(id)
    try pinStrays(leadingUpTo: id)
    let node = try synced.node(id)
    let stamps = try stampsToStrike(from: key)
    for start in stride(from: 0, to: max(stamps.count, 1), by: TreeChange.removalLimit) {
      let listed = Array(stamps[start...].prefix(TreeChange.removalLimit))
      try log.record(TreeChange(node: id, field: .removal, stamps: listed))
    }
    for stamp in stamps { try synced.strike(stamp) }
    try synced.trackAsHidden(key)
    try remove()
    strays?.remove(id)
    try keepParent(leftBy: node)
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
        let keys = try OrderKey.run(
          of: earlier.count + count + later.count,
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

  private func place(
    _ id: NodeID, under parent: NodeID, at order: OrderKey, hasOwnTag: Bool = true,
    isDoomed: Bool = false
  ) throws {
    try pinStrays(leadingUpTo: id)
    try write(
      TreeChange(placing: id, under: parent, at: order), hasOwnTag: hasOwnTag, isDoomed: isDoomed)
  }

  private func write(_ text: NodeText, isLazy: Bool?, renaming: Bool) throws -> NodeText {
    var contents = try synced.contents(of: text.id)
    var changes = contents.changes(toDataOf: text)
    if let isLazy, isLazy != contents.isLazy {
      changes.append(TreeChange(node: text.id, field: .lazy, value: String(isLazy)))
    }
    if renaming || contents.name.map({ NodeID($0) }) != NodeID(text.name) {
      changes.append(TreeChange(node: text.id, field: .name, value: text.name))
    }
    for change in changes {
      try log.record(change)
      contents.take(change)
    }
    return contents.text(id: text.id)
  }
}

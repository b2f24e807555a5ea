import EspalierSQLite

/// Writes the entries for the edits that are made here to a synced tree.
///
/// The editor changes the adjacency table as it does for any tree. The *pins* in
/// `EditRecorder+Pins.swift` are what makes the rules of a merge give that same tree everywhere.
final class EditRecorder {
  let synced: SyncedTree
  let user: String
  let author: Authorship
  var isUndoing: Bool = false
  /// The order key that the undo which is under way gives back to the node that it moves.
  var formerOrder: OrderKey?
  /// The tree's strays, which are read when they are first needed. No edit adds one.
  var strays: Strays?
  /// The siblings that a sort has moved, and whose keys are still the old ones.
  var unplaced: Set<Int64> = []
  /// Each child's position before the sort that is under way.
  var positionsBeforeSort: [Int64: Int64] = [:]
  /// The nearest shown ancestor of the node whose removal is under way, if that is doomed.
  var leftAncestor: SyncedNode?
  /// The nodes whose statuses the edits may have left wrong, which are resolved at the end.
  var unresolved: [NodeKey] = []
  private var hasNamedAuthor: Bool = false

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
    self.user = user
    author = Authorship(user: Authorship.number(of: user), time: synced.log.nextStepTime())
  }

  var log: StoredTreeLog { synced.log }
  var nodes: NodeRepository { synced.connection.nodes }

  /// An entry of this step.
  func entry(_ slot: Entry.Slot, _ value: Entry.Value = .none, stamp: Int64) throws -> Entry {
    if !hasNamedAuthor {
      let name = TreeChange(author: user)
      try synced.take(name.entries(), into: synced.node(name.node, keeping: false))
      hasNamedAuthor = true
      log.steps &+= 1
    }
    var entry = Entry(slot, value, stamp: stamp, author: author)
    entry.isOwn = true
    return entry
  }

  /// Writes some of a node's registers, with one stamp.
  ///
  /// An undo gives each the stamp just past the one that it replaces, so that it beats no later edit.
  func write(_ values: [(Entry.Slot, Entry.Value)], to node: SyncedNode, isNew: Bool = false) throws
  {
    guard !values.isEmpty else { return }
    let fresh = isUndoing && !isNew ? nil : try log.nextStamp()
    let registers = try values.map { slot, value in
      let old = node.log[slot]
      var register = try entry(
        slot, value, stamp: fresh ?? stamp(justPast: old?.stamp ?? 0, in: node))
      if let old { register.descend(from: old) }
      return register
    }
    try synced.take(registers, into: node)
    try synced.reviewKept(node)
  }

  /// Logs the tree's title. An empty one is none.
  func setTitle(_ title: String) throws {
    let register = try entry(Entry.Slot(.title), .text(title), stamp: log.nextStamp())
    try synced.take([register], into: synced.node(.top, keeping: false))
    try log.save()
  }

  /// Logs a new node, and returns its text as it is to be shown.
  func add(_ text: NodeText, isLazy: Bool, under parent: NodeKey, at order: OrderKey) throws -> (
    key: NodeKey, text: NodeText
  ) {
    synced.trimCache()
    let node = try synced.node(text.id)
    if node.facts.exists { try synced.resendMarks(on: text.id) }
    try pinChildren(ofUnshown: node)
    var values = Self.registers(for: text)
    // A synced tree puts several data keys in its own order.
    let isReordered = values.count > 3
    if isLazy != node.facts.isLazy { values.append((Entry.Slot(.lazy), .flag(isLazy))) }

    let former = Set(node.log.textRegisters.filter { $0.kind == .data }.map(\.slot))
    values += former.subtracting(values.map(\.0)).map { ($0, .none) }
    try place(node, under: parent, at: order, adding: values)
    return (node.key, isReordered || !former.isEmpty ? node.text : text)
  }

  /// Logs the fields of a shown node that differ, and with `renaming` the name in any case.
  func write(_ text: NodeText, to node: SyncedNode, renaming: Bool) throws {
    let old = node.text
    var values = Self.registers(for: DataMembers(old.data).changes(to: DataMembers(text.data)))
    if renaming || !old.name.isExactly(text.name) {
      values.append((Entry.Slot(.name), .text(text.name)))
    }
    try write(values, to: node)
  }

  /// Logs a shown node's new order among its siblings. That is no work, and so keeps no node and undoes no move.
  func reorder(_ node: SyncedNode, to order: OrderKey) throws {
    try write([(Entry.Slot(.order), .order(order, node.facts.place?.stamp ?? 0))], to: node)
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
          count: earlier.count + count + later.count, after: previous.map(neighbour),
          before: next.map(neighbour))
      {
        for (sibling, order) in zip(
          earlier.reversed() + later, keys.prefix(earlier.count) + keys.suffix(later.count))
        {
          try reorder(synced.node(inRow: sibling.key), to: order)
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

  /// Makes the statuses right that the edits so far have left in doubt.
  func resolve() throws {
    guard !unresolved.isEmpty else { return }
    var merger = try TreeMerger(into: synced, fromElsewhere: false)
    try merger.merge([], resolving: unresolved)
    unresolved = []
  }

  private func neighbour(_ sibling: NodeRecord) throws -> OrderKey.Neighbour {
    let place = try NodeRepository.existing(synced.node(inRow: sibling.key).facts.place)
    return OrderKey.Neighbour(key: place.order, hasOwnTag: place.hasOwnTag)
  }

  /// The least later stamp that nothing of a node has yet, so that no removal has struck it.
  private func stamp(justPast old: Int64, in node: SyncedNode) -> Int64 {
    let taken = Set(node.log.entries.map { $0.kind == .strike ? $0.detail : $0.stamp })
    var stamp = old + 1
    while taken.contains(stamp) { stamp += 1 }
    log.newestStamp = max(log.newestStamp, stamp)
    return stamp
  }

  /// The registers of a node's id, name and data.
  static func registers(for text: NodeText) -> [(Entry.Slot, Entry.Value)] {
    [(Entry.Slot(.id), .text(text.id.text)), (Entry.Slot(.name), .text(text.name))]
      + (text.data == nil
        ? [] : registers(for: DataMembers(nil).changes(to: DataMembers(text.data))))
  }

  private static func registers(for changes: [(key: ExactText, value: String?)]) -> [(
    Entry.Slot, Entry.Value
  )] {
    changes.map { key, value in
      (Entry.Slot(dataKey: key.text), value.map { .member(key.text, $0) } ?? .none)
    }
  }
}

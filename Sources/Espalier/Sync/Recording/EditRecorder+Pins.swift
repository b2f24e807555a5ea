/// The nodes that a cycle or their depth has put at the top, and where their written parents lead.
struct Strays {
  private var keys: Set<NodeKey>
  /// For each node on the way up from a stray, those that lead to it.
  private var below: [NodeKey: [NodeKey]] = [:]

  init(of synced: SyncedTree) throws {
    keys = Set(try synced.strays())
    var passed: Set<NodeKey> = [.top]
    for var key in keys {
      while passed.insert(key).inserted, let parent = try synced.node(key).facts.place?.parent {
        below[parent, default: []].append(key)
        key = parent
      }
    }
  }

  /// The strays that lead up to a node, other than itself.
  mutating func leading(upTo top: NodeKey) -> [NodeKey] {
    guard !keys.isEmpty else { return [] }
    var pending = [top]
    var found: [NodeKey] = []
    while let next = pending.popLast() {
      if next != top, keys.contains(next) { found.append(next) }
      pending += below.removeValue(forKey: next) ?? []
    }
    return found
  }

  mutating func remove(_ key: NodeKey) {
    keys.remove(key)
  }
}

/// The pins, with which an edit also writes down what its author saw, so that nothing else jumps.
extension EditRecorder {
  /// Logs a node's new place, with the other registers of one that is being added.
  func place(
    _ node: SyncedNode, under parent: NodeKey, at order: OrderKey,
    adding values: [(Entry.Slot, Entry.Value)] = []
  ) throws {
    try pinStrays(leadingUpTo: node.key)
    try put(node, under: parent, at: order, adding: values)
  }

  /// Gives each node that was put at the top a real place there, if its written parents lead to a node.
  func pinStrays(leadingUpTo key: NodeKey) throws {
    if strays == nil { strays = try Strays(of: synced) }
    for stray in strays?.leading(upTo: key) ?? [] { try pin(synced.node(stray), under: .top) }
  }

  /// Keeps the nodes where they are that wait for one which is about to be added.
  func pinChildren(ofUnshown node: SyncedNode) throws {
    guard node.status.contains(.textless) else {
      for child in try synced.childrenWithStatus(of: node.key) {
        try pin(synced.node(child.key), under: .top)
      }
      return
    }
    let above = try shownAncestor(of: node)?.key ?? .top
    var pending = [node.key]
    while let key = pending.popLast() {
      for child in try synced.childrenWithStatus(of: key)
      where child.status.isDisjoint(with: [.cycle, .depth]) {
        unresolved.append(child.key)
        if child.status.contains(.textless) {
          pending.append(child.key)
        } else {
          try pin(synced.node(child.key), under: above)
        }
      }
    }
  }

  /// The nearest shown ancestor of a held node, if its status says that it could be hidden once that has left.
  func doomedAncestor(of node: SyncedNode) throws -> SyncedNode? {
    guard try synced.has(.status) else { return nil }
    return try shownAncestor(of: node).flatMap { $0.status.contains(.doomed) ? $0 : nil }
  }

  /// Logs a keep for a doomed node that would otherwise be hidden for losing its last shown child.
  func keep(_ ancestor: SyncedNode?) throws {
    guard let ancestor, !ancestor.facts.hasWork,
      try synced.record(of: ancestor)?.subtree.children == 0
    else { return }
    try write([(Entry.Slot(.keep), .none)], to: ancestor, isNew: true)
  }

  /// Has the parent that a node leaves resolved at the end, if that may have been held only for it.
  func noteLeaving(_ node: SyncedNode) {
    guard node.status.contains(.lifted) || node.status.contains(.textless),
      let parent = node.facts.place?.parent
    else { return }
    unresolved.append(parent)
  }

  private func pin(_ node: SyncedNode, under parent: NodeKey) throws {
    try put(node, under: parent, at: NodeRepository.existing(node.facts.place).order, adding: [])
  }

  /// Logs a new place, which ends any doom that came from above. Pins keep the node's old children hidden.
  private func put(
    _ node: SyncedNode, under parent: NodeKey, at order: OrderKey,
    adding values: [(Entry.Slot, Entry.Value)]
  ) throws {
    let isAdded = !values.isEmpty
    let wasHidden = isAdded && node.facts.exists && !node.status.contains(.textless)
    let left = node.facts.exists && !wasHidden ? try doomedAncestor(of: node) : nil
    if wasHidden || node.status.contains(.doomed), try hasDoomedChildren(node) {
      let pins = try removals(dooming: node).map { try entry(Entry.Slot(.pin), stamp: $0) }
      try synced.take(pins, into: node)
      // An undo with the removal's stamp that names another top has ended its pins, so the children come back.
      if !node.facts.isNamed { unresolved += try synced.hiddenChildren(of: node.key) }
    }
    noteLeaving(node)
    if !node.status.isEmpty {
      unresolved += try [node.key] + synced.childrenWithStatus(of: node.key).map(\.key)
    }
    try write(values + [(Entry.Slot(.place), .place(parent, order))], to: node, isNew: isAdded)
    let rest: MergeStatus = isAdded ? [] : node.status.intersection(.textless)
    try synced.setStatus(
      node.facts.status(isDoomed: node.facts.isNamed, with: rest), of: node,
      above: rest.isEmpty ? .top : node.above)
    strays?.remove(node.key)
    if left?.key != parent { try keep(left) }
  }

  private func hasDoomedChildren(_ node: SyncedNode) throws -> Bool {
    try !synced.hiddenChildren(of: node.key, limit: 1).isEmpty
      || synced.childrenWithStatus(of: node.key).contains { $0.status.contains(.doomed) }
  }

  /// The stamps of the removals that doom a node from above, without naming it.
  private func removals(dooming doomed: SyncedNode) throws -> [Int64] {
    var stamps: Set<Int64> = []
    var passed: Set<NodeKey> = [doomed.key]
    var node = doomed
    while node.facts.isPlaceStruck, !node.status.contains(.cycle),
      let parent = node.facts.place?.parent,
      parent != .top, passed.insert(parent).inserted
    {
      node = try synced.node(parent)
      guard node.facts.exists else { break }
      stamps.formUnion(node.facts.naming.map(\.stamp))
    }
    return stamps.subtracting(doomed.facts.naming.map(\.stamp)).sorted()
  }

  private func shownAncestor(of held: SyncedNode) throws -> SyncedNode? {
    var node = held
    while node.status.isDisjoint(with: [.orphan, .cycle]), let parent = node.facts.place?.parent,
      parent != .top
    {
      node = try synced.node(parent)
      guard node.status.contains(.textless) else { return node }
    }
    return nil
  }
}

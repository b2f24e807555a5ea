/// Makes the adjacency table show what a resolution says, by the editor's usual edits.
///
/// It goes from the top down, so a node's new ancestors are in place before it moves under them.
struct Reshaper {
  private let resolution: Resolution
  private let editor: NodeEditor
  /// The key of each entry that is in the table.
  private var keys: [Int64?]
  /// The order keys by which nodes still stand where they are, until they are moved. They go by id,
  /// since a new node may get the key of one that has just been hidden.
  private var formerOrders: [NodeID: OrderKey] = [:]
  /// For each entry, and for the top under nil, the shown children that are not in the table yet.
  private var newChildren: [Int?: [Int]] = [:]
  private var newSizes: [Int: Int] = [:]

  private var entries: [Resolution.Entry] { resolution.entries }
  private var synced: SyncedTree { resolution.synced }
  private var nodes: NodeRepository { editor.connection.nodes }

  init(
    _ resolution: Resolution, formerlyAt formerPlaces: [NodeID: WrittenPlace], editor: NodeEditor
  ) {
    self.resolution = resolution
    self.editor = editor
    keys = resolution.entries.map(\.node.record?.key)
    for (index, entry) in resolution.entries.enumerated().reversed() {
      if keys[index] != nil { formerOrders[entry.id] = formerPlaces[entry.id]?.order }
      guard entry.isShown, keys[index] == nil else { continue }
      newSizes[index] = newChildren[index, default: []].reduce(1) { $0 + (newSizes[$1] ?? 0) }
      newChildren[entry.shownParent, default: []].append(index)
    }
  }

  mutating func run() throws {
    let moving = entries.indices.filter {
      entries[$0].isShown && resolution.changesParent(entries[$0])
    }
    for index in moving where entries[index].displacement == .depth {
      try synced.track(entries[index].id)
    }
    // Between two moves, a subtree may hang deeper than it does in either tree.
    let height = try nodes.record(key: editor.tree.anchor).subtree.height
    let movesByWayOfTop =
      height + (moving.map { entries[$0].level }.max() ?? 0)
      > synced.transaction.tuning.mergeDepth
    if movesByWayOfTop {
      for index in moving { try move(index, under: editor.tree.anchor) }
      try hide()
    }
    try appendNewChildren(of: nil)
    for index in entries.indices where entries[index].isShown {
      try place(index)
      try appendNewChildren(of: index)
    }
    if !movesByWayOfTop { try hide() }
    for (index, entry) in entries.enumerated() where entry.isShown {
      let mergeStatus = entry.node.mergeStatus(
        isDoomed: entry.isDoomed, atTopFor: entry.displacement)
      guard mergeStatus != entry.node.mergeStatus else { continue }
      try synced.save(mergeStatus, of: entry.node)
      // An open outline is told, so that it can show the conflict.
      if mergeStatus.conflicts != entry.node.mergeStatus.conflicts {
        try editor.journal.record(.edited, key(of: index), as: nil)
      }
    }
  }

  private func key(of index: Int?) throws -> Int64 {
    try index.map { try NodeRepository.existing(keys[$0]) } ?? editor.tree.anchor
  }

  private func order(of index: Int) -> OrderKey {
    entries[index].node.place?.order ?? OrderKey([])
  }

  private mutating func place(_ index: Int) throws {
    let entry = entries[index]
    let parent = try key(of: entries[index].shownParent)
    if entry.node.record != nil {
      guard formerOrders[entry.id] != nil || resolution.changesParent(entry) else { return }
      try move(index, under: parent, to: order(of: index))
      formerOrders[entry.id] = nil
    } else if keys[index] == nil {
      let contents = try synced.contents(of: entry.id)
      keys[index] = try editor.add(
        contents.text(id: entry.id), isLazy: contents.isLazy,
        at: target(for: entry.id, at: order(of: index), under: parent))
    }
  }

  /// Moves a node under a parent, to the place of an order key, or else of the one that it stands by now.
  private func move(_ index: Int, under parent: Int64, to order: OrderKey? = nil) throws {
    let id = entries[index].id
    let node = try nodes.record(key: key(of: index))
    let target = try target(
      for: id, at: order ?? formerOrders[id] ?? self.order(of: index),
      under: parent)
    if try !editor.isAlready(node, at: target) { try editor.move(node.key, to: target) }
  }

  private func hide() throws {
    func hide(_ key: Int64) throws {
      guard try nodes.exists(key) else { return }
      try synced.trackAsHidden(key)
      try editor.remove(key)
    }
    for entry in entries {
      guard let key = entry.node.record?.key else { continue }
      if !entry.isShown {
        try hide(key)
      } else if entry.isNewlyDoomed {
        for child in try nodes.children(of: key)
        where try resolution.indexes[nodes.id(of: child.key)] == nil {
          try hide(child.key)
        }
      }
    }
  }

  /// Finds a node's place, by bisecting the siblings by their order keys.
  private func target(for id: NodeID, at order: OrderKey, under parent: Int64) throws
    -> NodeEditor.Target
  {
    guard var next = try nodes.child(of: parent), try !precedes(next, id, at: order) else {
      return NodeEditor.Target(parent: parent, relation: .lastChild, node: parent)
    }
    var first = try nodes.child(of: parent, after: .min)
    while let low = first, low.key != next.key {
      let middle =
        try nodes.child(of: parent, before: low.position + (next.position &- low.position) / 2 + 1)
        ?? low
      if try precedes(middle, id, at: order) {
        first = try nodes.child(of: parent, after: middle.position)
      } else {
        next = middle
      }
    }
    return NodeEditor.Target(parent: parent, relation: .before, node: next.key)
  }

  private func precedes(_ sibling: NodeRecord, _ id: NodeID, at order: OrderKey) throws -> Bool {
    let found = try synced.order(of: sibling.key)
    return Self.isBefore((formerOrders[found.id] ?? found.neighbour.key, found.id), (order, id))
  }

  private static func isBefore(_ left: (OrderKey, NodeID), _ right: (OrderKey, NodeID)) -> Bool {
    left.0 == right.0 ? left.1.precedes(right.1) : left.0 < right.0
  }

  /// Writes at once the new subtrees that follow all of a node's children, if they are many.
  private mutating func appendNewChildren(of parent: Int?) throws {
    func size(_ tops: [Int]) -> Int { tops.reduce(0) { $0 + (newSizes[$1] ?? 0) } }
    guard size(newChildren[parent] ?? []) >= synced.transaction.tuning.mergeBulk else {
      return
    }
    let node = try nodes.record(key: key(of: parent))
    let last = try nodes.child(of: node.key)
    let tops = try takeNewChildren(of: parent).filter { index in
      try last.map { try precedes($0, entries[index].id, at: order(of: index)) } ?? true
    }
    guard !tops.isEmpty else { return }
    let records = SourceRecords()
    records.hasExactIDs = true
    records.holdsMergedData = true
    var pending = tops.reversed().map { (index: $0, parent: NodeID.anchor) }
    var key = try nodes.lastKey()
    while let (index, above) = pending.popLast() {
      let id = entries[index].id
      let contents = try synced.contents(of: entries[index].id)
      try records.add(
        contents.text(id: id), under: above, traits: contents.isLazy ? .lazy : [], line: 0)
      key += 1
      keys[index] = key
      pending += takeNewChildren(of: index).reversed().map { ($0, id) }
    }
    try BulkLoader(editor: editor, source: TreeSource(records, adoptingOrphans: false))
      .append(under: node.key, then: nodes.loading(of: node))
  }

  private mutating func takeNewChildren(of parent: Int?) -> [Int] {
    let children = newChildren.removeValue(forKey: parent) ?? []
    return children.sorted {
      Self.isBefore((order(of: $0), entries[$0].id), (order(of: $1), entries[$1].id))
    }
  }
}

/// Makes the adjacency table show what a resolution says, by the editor's usual edits.
///
/// It goes from the top down, so a node's new ancestors are in place before it moves under them.
struct Reshaper {
  /// What orders siblings.
  private typealias Rank = (order: OrderKey, key: NodeKey)

  /// How many shown nodes have gone, for the index of each node whose removal took them.
  private(set) var hiddenCounts: [Int: Int] = [:]
  /// The ranks of the nodes that have gone without being resolved.
  private(set) var hiddenRanks: [ClosedRange<Int>] = []
  private let resolution: Resolution
  private let editor: NodeEditor
  /// The row of each resolved node that is in the table.
  private var rows: [Int64?]
  /// The order keys by which nodes still stand where they are, until they are moved.
  private var formerOrders: [NodeKey: OrderKey]
  /// For each resolved node, and for the top under nil, the shown children that are not in the table yet.
  private var newChildren: [Int?: [Int]] = [:]
  private var newSizes: [Int: Int] = [:]

  private var verdicts: [Resolution.Verdict] { resolution.verdicts }
  private var synced: SyncedTree { resolution.synced }
  private var nodes: NodeRepository { editor.connection.nodes }

  init(_ resolution: Resolution, formerOrders: [NodeKey: OrderKey], editor: NodeEditor) {
    self.resolution = resolution
    self.editor = editor
    self.formerOrders = formerOrders
    rows = resolution.verdicts.map(\.record?.key)
    for (index, verdict) in resolution.verdicts.enumerated().reversed() where verdict.record == nil
    {
      self.formerOrders[verdict.node.key] = nil
      guard verdict.isShown else { continue }
      newSizes[index] = newChildren[index, default: []].reduce(1) { $0 + (newSizes[$1] ?? 0) }
      newChildren[verdict.shownParent, default: []].append(index)
    }
  }

  mutating func run() throws {
    for verdict in verdicts where !verdict.isShown || resolution.changesParent(verdict) {
      try synced.track(verdict.node)
    }
    let editor = editor
    try editor.batching { try reshape() }
    for (index, verdict) in verdicts.enumerated() {
      let node = verdict.node
      // An open outline is told, so that it can show the conflict.
      if verdict.isShown, verdict.status.conflicts != node.status.conflicts {
        try editor.journal.record(.edited, row(of: index), as: nil)
      }
      try synced.setStatus(
        verdict.status, of: node, above: verdict.isHeld ? resolution.above(verdict) : .top)
      if !verdict.isHeld { try synced.linkToParent(node) }
      if !verdict.isShown, verdict.record != nil { try synced.renewMemory(of: node) }
    }
  }

  private mutating func reshape() throws {
    let moving = verdicts.indices.filter {
      verdicts[$0].isShown && resolution.changesParent(verdicts[$0])
    }
    // Between two moves, a subtree may hang deeper than it does in either tree.
    let height = try nodes.record(key: editor.tree.anchor).subtree.height
    let movesByWayOfTop =
      height + (moving.map { verdicts[$0].level }.max() ?? 0) > synced.transaction.tuning.mergeDepth
    if movesByWayOfTop {
      for index in moving { try move(index, under: editor.tree.anchor) }
      try hide()
    }
    try appendNewChildren(of: nil)
    for index in verdicts.indices where verdicts[index].isShown {
      try place(index)
      try appendNewChildren(of: index)
    }
    if !movesByWayOfTop { try hide() }
  }

  private func row(of index: Int?) throws -> Int64 {
    try index.map { try NodeRepository.existing(rows[$0]) } ?? editor.tree.anchor
  }

  /// What a node is to be ordered by.
  private func rank(of node: SyncedNode) -> Rank {
    (node.facts.place?.order ?? OrderKey([]), node.key)
  }

  /// What a node in the table stands by now.
  private func presentRank(of node: SyncedNode) -> Rank {
    formerOrders[node.key].map { ($0, node.key) } ?? rank(of: node)
  }

  private mutating func place(_ index: Int) throws {
    let verdict = verdicts[index]
    let node = verdict.node
    let parent = try row(of: verdict.shownParent)
    if verdict.record != nil {
      guard formerOrders[node.key] != nil || resolution.changesParent(verdict) else { return }
      try move(index, under: parent, to: rank(of: node))
      formerOrders[node.key] = nil
    } else if rows[index] == nil {
      rows[index] = try editor.add(
        node.text, isLazy: node.facts.isLazy, at: target(at: rank(of: node), under: parent))
    }
  }

  /// Moves a node under a parent, to the place of a rank, or else of the one that it stands by now.
  private func move(_ index: Int, under parent: Int64, to rank: Rank? = nil) throws {
    let record = try nodes.record(key: row(of: index))
    let target = try target(at: rank ?? presentRank(of: verdicts[index].node), under: parent)
    if try !editor.isAlready(record, at: target) { try editor.move(record.key, to: target) }
  }

  /// Takes out the nodes that are no longer shown. Those that stay have been moved out from under them.
  private mutating func hide() throws {
    let resolved = Set(rows.compactMap { $0 })
    let going = Set(verdicts.filter { !$0.isShown }.compactMap(\.record?.key))
    var tops: [Int64] = []
    for verdict in verdicts where !verdict.isShown || verdict.isNewlyDoomed {
      guard let record = verdict.record else { continue }
      var count = verdict.isHeld ? 0 : 1
      if !verdict.isShown, !going.contains(record.parent) { tops.append(record.key) }
      if record.subtree.children > resolution.resolvedChildren[record.key] ?? 0 {
        for child in try nodes.children(of: record.key) where !resolved.contains(child.key) {
          count += try trackUnresolved(from: child.key)
          if verdict.isShown { tops.append(child.key) }
        }
      }
      if let top = verdict.removedWith { hiddenCounts[top, default: 0] += count }
    }
    for key in tops where try nodes.exists(key) { try editor.remove(key) }
  }

  /// Tracks the nodes of a subtree that the log says nothing about, and returns their number.
  private mutating func trackUnresolved(from key: Int64) throws -> Int {
    let synced = synced
    var count = 0
    try synced.scanSubtree(key) { rank, row in
      try synced.track(BaseRow(row), rank: rank)
      hiddenRanks.extend(to: rank)
      count += 1
    } others: { _ in
    }
    return count
  }

  private func target(at rank: Rank, under parent: Int64) throws -> NodeEditor.Target {
    let next = try nodes.firstChild(of: parent) {
      try presentRank(of: synced.node(inRow: $0.key)) >= rank
    }
    return NodeEditor.Target(
      parent: parent, relation: next == nil ? .lastChild : .before, node: next?.key ?? parent)
  }

  /// Writes at once the new subtrees that follow all of a node's children, if they are many.
  private mutating func appendNewChildren(of parent: Int?) throws {
    func size(_ tops: [Int]) -> Int { tops.reduce(0) { $0 + (newSizes[$1] ?? 0) } }
    guard size(newChildren[parent] ?? []) >= synced.transaction.tuning.mergeBulk else { return }
    let record = try nodes.record(key: row(of: parent))
    let last = try nodes.child(of: record.key).map {
      try presentRank(of: synced.node(inRow: $0.key))
    }
    let tops = takeNewChildren(of: parent).filter { index in
      last.map { $0 < rank(of: verdicts[index].node) } ?? true
    }
    guard !tops.isEmpty else { return }
    let records = SourceRecords()
    records.hasExactIDs = true
    records.holdsMergedData = true
    var pending = tops.reversed().map { (index: $0, parent: NodeID.anchor) }
    var key = try nodes.lastKey()
    while let (index, above) = pending.popLast() {
      let node = verdicts[index].node
      let text = node.text
      try records.add(text, under: above, traits: node.facts.isLazy ? .lazy : [], line: 0)
      key += 1
      rows[index] = key
      pending += takeNewChildren(of: index).reversed().map { ($0, text.id) }
    }
    try BulkLoader(editor: editor, source: TreeSource(records, adoptingOrphans: false))
      .append(under: record.key, then: nodes.loading(of: record))
  }

  private mutating func takeNewChildren(of parent: Int?) -> [Int] {
    let children = newChildren.removeValue(forKey: parent) ?? []
    return children.sorted { rank(of: verdicts[$0].node) < rank(of: verdicts[$1].node) }
  }
}

/// What the rules make of the nodes that a merge can have affected, and of their ancestors.
///
/// Any other node stays as it is, unless its parent has just been doomed. It is then hidden with all
/// that is under it, since a node there that the log says anything about would have been brought in here.
struct Resolution {
  struct Verdict {
    let node: SyncedNode
    /// Its row of the adjacency table, if it was shown before.
    let record: NodeRecord?
    let hasText: Bool
    /// The index of its parent by the rules of existence and cycles, or nil for the top.
    let parent: Int?
    /// The index of the node that it is shown under, if it is shown, or nil for the top.
    let shownParent: Int?
    /// The level that it is shown at, if it is. For a node without text, that of its `shownParent`.
    let level: Int
    /// The index of the nearest node, itself or above, whose removal dooms it.
    let removedWith: Int?
    let isDoomed: Bool
    /// Whether it was doomed after the last merge or edit, as any hidden node is.
    let wasDoomed: Bool
    /// Why it is not under the parent that its place names, if it is not.
    let displacement: MergeStatus
    var isHeld: Bool = false
    /// Whether all that the log has touched under it has been resolved.
    fileprivate var isSearched: Bool = false

    var isShown: Bool { isHeld && hasText }
    var isNewlyDoomed: Bool { isDoomed && !wasDoomed }

    var status: MergeStatus {
      isHeld
        ? node.facts.status(
          isDoomed: isDoomed, with: hasText ? displacement : displacement.union(.textless)) : []
    }
  }

  let synced: SyncedTree
  /// The resolved nodes, each after its parent.
  private(set) var verdicts: [Verdict] = []
  /// How many of each row's children in the adjacency table are resolved.
  private(set) var resolvedChildren: [Int64: Int] = [:]
  private var indexes: [NodeKey: Int] = [:]
  private let depthLimit: Int

  /// Resolves some nodes, and the parents that they have left.
  init(
    of unsettled: [NodeKey], leaving formerParents: some Sequence<NodeKey>, in synced: SyncedTree
  ) throws {
    self.synced = synced
    depthLimit = synced.transaction.tuning.mergeDepth
    for key in try unsettled + synced.strays() { try resolve(key) }
    // It may have lost the last child that kept it.
    for key in formerParents
    where try key != .top && synced.has(.status) && synced.node(key).status.contains(.doomed) {
      try resolve(key)
    }
    var index = 0
    while index < verdicts.count {
      try follow(index)
      index += 1
    }
    try findHeld()
  }

  /// Whether it is in the adjacency table, under another parent than it is to have.
  func changesParent(_ verdict: Verdict) -> Bool {
    guard let record = verdict.record else { return false }
    return record.parent != verdict.shownParent.map { verdicts[$0].record?.key ?? 0 }
      ?? synced.tree.anchor
  }

  /// The key of the nearest shown ancestor of a node without text.
  func above(_ verdict: Verdict) -> NodeKey {
    verdict.hasText ? .top : verdict.shownParent.map { verdicts[$0].node.key } ?? .top
  }

  /// Adds a node, if it exists, and its written parents.
  private mutating func resolve(_ key: NodeKey) throws {
    var path: [SyncedNode] = []
    var steps: [NodeKey: Int] = [:]
    var next = key
    var displacement: MergeStatus = []
    while next != .top, indexes[next] == nil, displacement.isEmpty {
      if let start = steps[next] {
        let top =
          path.indices[start...].min { Self.cycleRank(path[$0]) < Self.cycleRank(path[$1]) }
          ?? start
        path = Array(path[..<start] + path[(top + 1)...] + path[start...top])
        displacement = .cycle
      } else if case let node = try synced.node(next), node.facts.exists,
        let place = node.facts.place
      {
        steps[next] = path.count
        next = place.parent
        path.append(node)
      } else {
        displacement = .orphan
      }
    }
    for node in path.reversed() {
      try append(node, displacedFor: displacement)
      displacement = []
    }
  }

  private mutating func append(_ node: SyncedNode, displacedFor reason: MergeStatus) throws {
    let parent = reason.isEmpty ? node.facts.place.flatMap { indexes[$0.parent] } : nil
    let above = parent.map { verdicts[$0] }
    let hasText = node.hasText
    let level = (above?.level ?? 0) + (hasText ? 1 : 0)
    let sharesDoom = above?.isDoomed == true && node.facts.isPlaceStruck
    let record = try synced.record(of: node)
    var displacement = reason
    if hasText, above?.hasText == false { displacement.insert(.lifted) }
    if level > depthLimit { displacement.insert(.depth) }
    try verdicts.requireRoomToAppend()
    indexes[node.key] = verdicts.count
    if let record { resolvedChildren[record.parent, default: 0] += 1 }
    verdicts.append(
      Verdict(
        node: node, record: record, hasText: hasText, parent: parent,
        shownParent: level > depthLimit
          ? nil : above?.hasText == false ? above?.shownParent : parent,
        level: level > depthLimit ? 1 : level,
        removedWith: node.facts.removal != nil
          ? verdicts.count : sharesDoom ? above?.removedWith : nil,
        isDoomed: node.facts.isNamed || sharesDoom,
        wasDoomed: node.status.contains(.doomed)
          || record == nil && !node.status.contains(.textless),
        displacement: displacement))
  }

  /// What decides which node of a cycle goes to the top: the older place, and then the key. A place of the base
  /// is no register, and a cycle has at least one that is.
  private static func cycleRank(_ node: SyncedNode) -> (Int64, NodeKey) {
    (node.facts.place.flatMap { $0.stamp > 0 ? $0.stamp : nil } ?? .max, node.key)
  }

  /// Adds the nodes under one that its new doom, its new level or its text bears on.
  private mutating func follow(_ index: Int) throws {
    let verdict = verdicts[index]
    let node = verdict.node
    let wasTextless = node.status.contains(.textless)
    let wasShownAsBefore = verdict.record != nil ? verdict.hasText : wasTextless && !verdict.hasText
    if !wasShownAsBefore || verdict.isDoomed != verdict.wasDoomed || above(verdict) != node.above {
      for child in try synced.childrenWithStatus(of: node.key) { try resolve(child.key) }
    }
    if !verdict.isDoomed, verdict.wasDoomed {
      for child in try synced.hiddenChildren(of: node.key) { try resolve(child) }
    }
    guard let record = verdict.record else { return }
    if !verdict.hasText {
      for child in try synced.connection.nodes.children(of: record.key) {
        try resolve(synced.node(inRow: child.key).key)
      }
    }
    let isSearched =
      verdict.shownParent.map { verdicts[$0].isSearched } == true && !changesParent(verdict)
    verdicts[index].isSearched = isSearched || verdict.isNewlyDoomed
    if verdict.isNewlyDoomed, !isSearched, record.subtree.children > 0 {
      var ids: [NodeID] = []
      try synced.scanSubtree(record.key, untracked: { _, _ in }, others: { ids.append($0) })
      for id in ids { try resolve(synced.node(id).key) }
    }
    if changesParent(verdict) { try resolveTooDeep(under: record, at: verdict.level) }
  }

  /// Adds the nodes that a subtree's new level puts past the limit.
  private mutating func resolveTooDeep(under top: NodeRecord, at level: Int) throws {
    var pending = [(record: top, level: level)]
    while let (record, level) = pending.popLast() {
      guard level + record.subtree.height > depthLimit else { continue }
      let key = try synced.node(inRow: record.key).key
      if level > depthLimit {
        try resolve(key)
      } else if record.key == top.key || indexes[key].map({ changesParent(verdicts[$0]) }) != true {
        pending += try synced.connection.nodes.children(of: record.key).map { ($0, level + 1) }
      }
    }
  }

  private mutating func findHeld() throws {
    for index in verdicts.indices.reversed() {
      let verdict = verdicts[index]
      guard
        try verdict.isHeld || !verdict.isDoomed || verdict.node.facts.hasWork
          || hasOtherHeldChildren(verdict)
      else { continue }
      verdicts[index].isHeld = true
      if let parent = verdict.parent { verdicts[parent].isHeld = true }
    }
  }

  /// Whether a doomed node has held children that are not resolved, and so stay as they are.
  private func hasOtherHeldChildren(_ verdict: Verdict) throws -> Bool {
    guard !verdict.isNewlyDoomed else { return false }
    if let record = verdict.record, record.subtree.children > resolvedChildren[record.key] ?? 0 {
      return true
    }
    return try synced.childrenWithStatus(of: verdict.node.key).contains { indexes[$0.key] == nil }
  }
}

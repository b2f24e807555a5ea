/// What the rules make of the nodes that a merge can have affected, and of their ancestors.
///
/// Any other node stays as it is, unless its parent has just been doomed. It is then hidden with all
/// that is under it, since a register there that is not struck would have brought it in here.
struct Resolution {
  struct Entry {
    let node: SyncedNode
    /// The index of its parent by the first two rules, or nil for the top.
    let parent: Int?
    /// The level that it is shown at, if it is.
    let level: Int
    let isDoomed: Bool
    /// Why it is put at the top, if it is.
    let displacement: MergeStatus
    var isShown: Bool = false

    var id: NodeID { node.id }
    var shownParent: Int? { level == 1 ? nil : parent }
    var isNewlyDoomed: Bool { isDoomed && !node.wasDoomed }
  }

  let synced: SyncedTree
  /// The resolved nodes, each after its parent.
  private(set) var entries: [Entry] = []
  private(set) var indexes: [NodeID: Int] = [:]
  private let depthLimit: Int

  init(
    of unsettled: [NodeID], formerlyAt formerPlaces: [NodeID: WrittenPlace], in synced: SyncedTree
  ) throws {
    self.synced = synced
    depthLimit = synced.transaction.tuning.mergeDepth
    for id in try unsettled + synced.strays() { try resolve(id) }
    for id in Set(unsettled) where indexes[id].map({ entries[$0].node.record == nil }) == true {
      for orphan in try synced.orphans(of: id) { try resolve(orphan) }
    }
    // It may have lost the last child that kept it shown.
    for place in formerPlaces.values
    where try synced.mergeStatus(of: place.parent).contains(.doomed) {
      try resolve(place.parent)
    }
    var index = 0
    while index < entries.count {
      try follow(entries[index])
      index += 1
    }
    findShown()
  }

  /// Whether it is in the adjacency table, under another parent than it is to have.
  func changesParent(_ entry: Entry) -> Bool {
    entry.node.record != nil
      && entry.node.shownParent != entry.shownParent.map { entries[$0].id } ?? .anchor
  }

  /// Adds a node, if it exists, and its written parents.
  private mutating func resolve(_ id: NodeID) throws {
    var path: [SyncedNode] = []
    var steps: [NodeID: Int] = [:]
    var next: NodeID = id
    var displacement: MergeStatus = []
    while next != .anchor, indexes[next] == nil, displacement.isEmpty {
      if let start = steps[next] {
        let top =
          path.indices[start...].min { Self.leavesCycle(path[$0], before: path[$1]) } ?? start
        path = Array(path[..<start] + path[(top + 1)...] + path[start...top])
        displacement = .cycle
      } else if case let node = try synced.node(next), node.exists, let place = node.place {
        steps[next] = path.count
        next = place.parent
        path.append(node)
      } else {
        displacement = .orphan
      }
    }
    for node in path.reversed() {
      let parent = displacement.isEmpty ? node.place.flatMap { indexes[$0.parent] } : nil
      let level = parent.map { entries[$0].level + 1 } ?? 1
      let sharesDoom = parent.map { entries[$0].isDoomed } == true && node.place?.isStruck == true
      try entries.requireRoomToAppend()
      indexes[node.id] = entries.count
      entries.append(
        Entry(
          node: node, parent: parent, level: level > depthLimit ? 1 : level,
          isDoomed: node.isRemoved || sharesDoom,
          displacement: level > depthLimit ? .depth : displacement))
      displacement = []
    }
  }

  /// Whether a node goes to the top before another of its cycle: by the older place, and then by id. A place
  /// of the base is no register, and a cycle has at least one that is.
  private static func leavesCycle(_ node: SyncedNode, before other: SyncedNode) -> Bool {
    let stamp = node.place?.stamp ?? .max
    let rival = other.place?.stamp ?? .max
    return stamp == rival ? node.id.precedes(other.id) : stamp < rival
  }

  /// Adds the nodes under one that its new doom or its new level bears on.
  private mutating func follow(_ entry: Entry) throws {
    if !entry.isDoomed, entry.node.wasDoomed {
      for child in try synced.struckChildren(of: entry.id) { try resolve(child) }
    }
    guard let record = entry.node.record else { return }
    let isSearched =
      entry.shownParent.map { entries[$0].isNewlyDoomed } == true && !changesParent(entry)
      && entry.node.place?.isStruck == true
    if entry.isNewlyDoomed, !isSearched {
      for register in try synced.unstruckRegisters(from: record.key, whileStruck: true) {
        try resolve(register.node)
      }
    }
    guard changesParent(entry) else { return }
    var pending = [(node: record, level: entry.level)]
    while let (node, level) = pending.popLast() {
      guard level + node.subtree.height > depthLimit else { continue }
      let id = try synced.connection.nodes.id(of: node.key)
      if level > depthLimit {
        try resolve(id)
      } else if id == entry.id || indexes[id].map({ changesParent(entries[$0]) }) != true {
        pending += try synced.connection.nodes.children(of: node.key).map { ($0, level + 1) }
      }
    }
  }

  private mutating func findShown() {
    var resolvedChildren: [Int64: Int] = [:]
    for case let record? in entries.lazy.map(\.node.record) {
      resolvedChildren[record.parent, default: 0] += 1
    }
    for index in entries.indices.reversed() {
      let entry = entries[index]
      let hasOtherChildren =
        entry.node.record.map { $0.subtree.children > resolvedChildren[$0.key] ?? 0 } == true
      guard
        entry.isShown || !entry.isDoomed || !entry.node.isWhollyStruck
          || hasOtherChildren && !entry.isNewlyDoomed
      else { continue }
      entries[index].isShown = true
      if let parent = entry.parent { entries[parent].isShown = true }
    }
  }
}

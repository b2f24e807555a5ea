/// The nodes that a cycle or their depth has put at the top, and where their written parents lead.
struct Strays {
  private var ids: Set<NodeID>
  /// For each node on the way up from a stray, those that lead to it.
  private var below: [NodeID: [NodeID]] = [:]
  /// For each node at the depth limit, the strays that are its children.
  private var overflow: [NodeID: [NodeID]] = [:]

  init(of synced: SyncedTree) throws {
    ids = Set(try synced.strays())
    var passed: Set<NodeID> = [.anchor]
    for var id in ids {
      while passed.insert(id).inserted, case let node = try synced.node(id),
        let parent = node.place?.parent
      {
        below[parent, default: []].append(id)
        if node.mergeStatus.contains(.depth) { overflow[parent, default: []].append(id) }
        id = parent
      }
    }
  }

  func hasChild(of id: NodeID) -> Bool {
    overflow[id]?.contains(where: ids.contains) ?? false
  }

  /// The strays that lead up to a node, other than itself.
  mutating func leading(upTo top: NodeID) -> [NodeID] {
    var pending: [NodeID] = [top]
    var found: [NodeID] = []
    while let next = pending.popLast() {
      if next != top, ids.contains(next) { found.append(next) }
      pending += below.removeValue(forKey: next) ?? []
    }
    return found
  }

  mutating func remove(_ id: NodeID) {
    ids.remove(id)
  }
}

/// The pins, with which an edit also writes down what its author saw, so that nothing else jumps.
extension EditRecorder {
  func pinStrays(leadingUpTo id: NodeID) throws {
    if strays == nil { strays = try Strays(of: synced) }
    for stray in strays?.leading(upTo: id) ?? [] { try pin(stray) }
  }

  /// Gives a node that was put at the top a real place there.
  func pin(_ id: NodeID) throws {
    let written = try NodeRepository.existing(synced.node(id).place)
    try write(
      TreeChange(placing: id, under: .anchor, at: written.order), hasOwnTag: written.hasOwnTag)
  }

  /// Logs a new place, which ends any doom that came from above. A removal keeps the node's old children hidden.
  func write(_ place: TreeChange, hasOwnTag: Bool, isDoomed: Bool = false) throws {
    let old = try synced.node(place.node)
    var node = old
    if isDoomed || old.mergeStatus.contains(.doomed), !old.isRemoved,
      try !synced.struckChildren(of: old.id, limit: 1).isEmpty
    {
      try log.record(TreeChange(node: old.id, field: .removal))
      node.isRemoved = true
    }
    try log.record(place, hasOwnTag: hasOwnTag)
    node.take(place, isStruck: false)
    try synced.save(node.mergeStatus(isDoomed: node.isRemoved, atTopFor: []), of: node)
    strays?.remove(old.id)
    if old.place?.parent != node.place?.parent { try keepParent(leftBy: old) }
  }

  /// Logs a keep for a doomed node that would otherwise be hidden for losing its last shown child.
  func keepParent(leftBy child: SyncedNode) throws {
    guard child.record != nil, child.mergeStatus.isDisjoint(with: [.orphan, .cycle]),
      let id = child.place?.parent, id != .anchor
    else { return }
    let parent = try synced.node(id)
    guard parent.mergeStatus.contains(.doomed), parent.isWhollyStruck,
      parent.record?.subtree.children == 0,
      strays?.hasChild(of: id) != true
    else { return }
    try log.record(TreeChange(node: id, field: .keep))
  }

  /// The stamps of a shown subtree's registers that are not struck. A peer may have given a register
  /// elsewhere one of the same stamps, and that is written again, or it would be struck too.
  func stampsToStrike(from key: Int64) throws -> [Int64] {
    let registers = try synced.unstruckRegisters(from: key, whileStruck: false)
    let inside = Set(registers.map(\.node))
    let stamps = Set(registers.map(\.stamp)).sorted()
    for stamp in stamps {
      for twin in try synced.registers(stamped: stamp) where !inside.contains(twin.node) {
        if twin.field == .place, try synced.node(twin.node).record != nil {
          try confirmPlace(of: twin.node)
        } else {
          try log.record(twin)
        }
      }
    }
    return stamps
  }
}

extension EditRecorder: EditObserver {
  func check(data: String) throws {
    guard let key = data.withBytes({ CompactJSON($0).repeatedKey }) else { return }
    throw EspalierError(
      .invalidInput,
      "the data has the key \(quoted(key)) twice, and a synced tree keeps one value for each; give only one"
    )
  }

  func checkUnload() throws {
    throw EspalierError.isSynced(tree: log.name)
  }

  func willAdd(_ text: NodeText, isLazy: Bool, at target: NodeEditor.Target) throws -> NodeText {
    try add(text, isLazy: isLazy, under: nodes.id(of: target.parent), at: order(at: target))
  }

  func willAppend(_ source: TreeSource, under parent: Int64) throws -> [Int: NodeText] {
    let shape = source.shape
    var rewritten: [Int: NodeText] = [:]
    let topOrders = try orders(
      for: shape.subtree(of: 0).children, after: nodes.child(of: parent), before: nil)
    var path = [(rank: 0, id: try nodes.id(of: parent), orders: topOrders[...])]
    for rank in shape.slots.indices.dropFirst() {
      while path[path.count - 1].rank != shape.slots[rank].parentRank { path.removeLast() }
      let text = source.text(rank: rank)
      let order = path[path.count - 1].orders.removeFirst()
      let shown = try add(
        text, isLazy: source.isLazy(rank: rank), under: path[path.count - 1].id, at: order)
      if !shown.saysTheSame(as: text) { rewritten[rank] = shown }
      if case let count = shape.subtree(of: rank).children, count > 0 {
        path.append((rank, text.id, try orders(for: count, after: nil, before: nil)[...]))
      }
    }
    return rewritten
  }

  /// Logs the fields that differ, and with `renaming` the name in any case.
  func willSet(_ text: NodeText, renaming: Bool) throws -> NodeText {
    try synced.track(text.id)
    let shown = try write(text, isLazy: nil, renaming: renaming)
    let node = try synced.node(text.id)
    if node.mergeStatus.contains(.kept) {
      try synced.save(
        node.mergeStatus(isDoomed: true, atTopFor: node.mergeStatus.intersection(.atTop)), of: node)
    }
    return shown
  }

  func willSet(isLazy: Bool, of key: Int64) throws {
    guard try nodes.record(key: key).isLazy != isLazy else { return }
    let id = try nodes.id(of: key)
    try synced.track(id)
    try log.record(TreeChange(node: id, field: .lazy, value: String(isLazy)))
  }

  func willMove(_ key: Int64) throws {
    try synced.track(nodes.id(of: key))
  }

  func willPlace(_ key: Int64, at target: NodeEditor.Target) throws {
    try place(nodes.id(of: key), under: nodes.id(of: target.parent), at: order(at: target))
  }

  func didKeepPlace(of id: NodeID) throws {
    try confirmPlace(of: id)
  }

  /// Writes a kept node's place anew, so that it no longer depends on the work that kept it.
  func didFindRestored(_ id: NodeID) throws -> Bool {
    let node = try synced.node(id)
    guard node.mergeStatus.contains(.kept) else { return false }
    if node.place?.isStruck == true { try confirmPlace(of: id) }
    return node.isNameStruck
  }

  func willReorder(under parent: Int64) throws {
    positionsBeforeSort = Dictionary(
      uniqueKeysWithValues: try nodes.children(of: parent).map { ($0.key, $0.position) })
  }

  /// Places the fewest children that account for their new order.
  func didReorder(under parent: Int64) throws {
    let children = try nodes.children(of: parent)
    let unmoved = children.map { positionsBeforeSort[$0.key] ?? 0 }.longestRise()
    unplaced = Set(children.map(\.key)).subtracting(unmoved.map { children[$0].key })
    for (index, child) in children.enumerated() where unplaced.contains(child.key) {
      _ = try orders(for: 0, after: index > 0 ? children[index - 1] : nil, before: child)
    }
  }

  /// Logs a removal that strikes every register of the subtree.
  func willRemove(_ key: Int64) throws {
    let id = try nodes.id(of: key)
    try synced.track(id)
    try pinStrays(leadingUpTo: id)
    removing = try synced.node(id)
    let stamps = try stampsToStrike(from: key)
    for start in stride(from: 0, to: max(stamps.count, 1), by: TreeChange.removalLimit) {
      let listed = Array(stamps[start...].prefix(TreeChange.removalLimit))
      try log.record(TreeChange(node: id, field: .removal, stamps: listed))
    }
    for stamp in stamps { try synced.strike(stamp) }
    try synced.trackAsHidden(key)
  }

  func didRemove(_ key: Int64) throws {
    guard let node = removing else { return }
    removing = nil
    strays?.remove(node.id)
    try keepParent(leftBy: node)
  }

  func didFinish() throws {
    try log.save()
  }

  private func order(at target: NodeEditor.Target) throws -> OrderKey {
    let (previous, next) = try nodes.neighbours(at: target)
    return try orders(for: 1, after: previous, before: next)[0]
  }
}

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
    let order = try order(at: target)
    return try add(
      text, isLazy: isLazy, under: synced.key(of: nodes.id(of: target.parent)), at: order
    ).text
  }

  func willAppend(_ source: TreeSource, under parent: Int64) throws -> [Int: NodeText] {
    let shape = source.shape
    var rewritten: [Int: NodeText] = [:]
    let topOrders = try orders(
      for: shape.subtree(of: 0).children, after: nodes.child(of: parent), before: nil)
    var path = [(rank: 0, key: try synced.key(of: nodes.id(of: parent)), orders: topOrders[...])]
    for rank in shape.slots.indices.dropFirst() {
      while path[path.count - 1].rank != shape.slots[rank].parentRank { path.removeLast() }
      let text = source.text(rank: rank)
      let order = path[path.count - 1].orders.removeFirst()
      let added = try add(
        text, isLazy: source.isLazy(rank: rank), under: path[path.count - 1].key, at: order)
      if !added.text.saysTheSame(as: text) { rewritten[rank] = added.text }
      if case let count = shape.subtree(of: rank).children, count > 0 {
        path.append((rank, added.key, try orders(for: count, after: nil, before: nil)[...]))
      }
    }
    return rewritten
  }

  func willSet(_ text: NodeText, renaming: Bool) throws -> NodeText {
    synced.trimCache()
    let node = try synced.node(text.id)
    try write(text, to: node, renaming: renaming)
    return node.text
  }

  func willSet(isLazy: Bool, of key: Int64) throws {
    guard try nodes.record(key: key).isLazy != isLazy else { return }
    try write([(Entry.Slot(.lazy), .flag(isLazy))], to: synced.node(inRow: key))
  }

  func willMove(_ key: Int64) throws {
    synced.trimCache()
    try synced.track(synced.node(inRow: key))
  }

  func willPlace(_ key: Int64, at target: NodeEditor.Target) throws {
    let order = try formerOrder ?? order(at: target)
    try move(synced.node(inRow: key), under: synced.key(of: nodes.id(of: target.parent)), at: order)
  }

  func didKeepPlace(of id: NodeID) throws {
    let node = try synced.node(id)
    let parent = try nodes.id(of: NodeRepository.existing(synced.record(of: node)).parent)
    try move(
      node, under: synced.key(of: parent),
      at: formerOrder ?? NodeRepository.existing(node.facts.place).order)
  }

  func willReorder(under parent: Int64) throws {
    positionsBeforeSort = Dictionary(
      uniqueKeysWithValues: try nodes.children(of: parent).map { ($0.key, $0.position) })
  }

  /// Orders the fewest children that account for their new order.
  func didReorder(under parent: Int64) throws {
    let children = try nodes.children(of: parent)
    let unmoved = children.map { positionsBeforeSort[$0.key] ?? 0 }.longestRise()
    unplaced = Set(children.map(\.key)).subtracting(unmoved.map { children[$0].key })
    for (index, child) in children.enumerated() where unplaced.contains(child.key) {
      synced.trimCache()
      _ = try orders(for: 0, after: index > 0 ? children[index - 1] : nil, before: child)
    }
  }

  func willRemove(_ key: Int64) throws {
    synced.trimCache()
    try remove(synced.node(inRow: key), row: key)
  }

  func didRemove(_ key: Int64) throws {
    try keep(leftAncestor)
    leftAncestor = nil
  }

  func didFinish() throws {
    try resolve()
    try log.save()
  }

  private func order(at target: NodeEditor.Target) throws -> OrderKey {
    let (previous, next) = try nodes.neighbours(at: target)
    return try orders(for: 1, after: previous, before: next)[0]
  }

  private func move(_ node: SyncedNode, under parent: NodeKey, at order: OrderKey) throws {
    let staysAmongSiblings =
      node.facts.place?.parent == parent && node.status.isDisjoint(with: .displaced)
    try staysAmongSiblings ? reorder(node, to: order) : place(node, under: parent, at: order)
  }
}

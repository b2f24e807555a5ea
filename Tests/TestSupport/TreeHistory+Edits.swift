import Espalier

extension TreeHistory {
  /// Few, so that devices give the same id, and removed ones come back.
  static let ids: [NodeID] = "abcdefghijkl".map { NodeID(String($0)) }

  /// Text that is written only once, so that it can be searched for.
  func secret() -> String {
    secrets.append("text\(secrets.count)s")
    return secrets[secrets.count - 1]
  }

  private func randomData() -> String? {
    switch random.below(5) {
    case 0: #"{"k":"\#(secret())"}"#
    case 1: #"{"l":[2],"k":"\#(secret())"}"#
    case 2: #"{"m":null,"l":"\#(secret())"}"#
    default: nil
    }
  }

  func randomNodes(count: Int, depth: Int, ids: [NodeID] = TreeHistory.ids) -> [Node] {
    var nodes: [Node] = []
    for id in ids.shuffled(using: &random).prefix(count) {
      let parents = nodes.filter { $0.level < depth }
      let parent = parents.isEmpty || random.oneIn(4) ? nil : random.pick(parents)
      nodes.append(
        Node(
          id: id, name: secret(), parent: parent?.id, level: (parent?.level ?? 0) + 1,
          data: randomData(),
          isLazy: random.oneIn(9)))
    }
    return nodes
  }

  func source(of nodes: [Node]) throws -> TreeSource {
    var builder = TreeSource.Builder(exactIDs: true)
    for node in nodes {
      try builder.add(
        node.id, under: node.parent, name: node.name, data: node.data, isLazy: node.isLazy)
    }
    return try builder.build()
  }

  func mark(on index: Int) throws {
    let outline = try tree(index).outline()
    let nodes = try tree(index).nodes.descendants(of: nil)
    guard !nodes.isEmpty, !random.oneIn(3) else {
      _ = try outline.expandAll()
      return
    }
    let id = random.pick(nodes).id
    note("\(index) marks \(id)")
    _ = try [
      { try outline.toggle(id).changes }, { try outline.select([id]) },
      { try outline.deselect([id]) },
    ][random.below(3)]()
  }

  func edit(on index: Int) throws {
    let tree = try tree(index)
    let limit = disks[index].mergeDepth
    let nodes = try tree.nodes.descendants(of: nil)
    note("\(index) has \(try tree.nodes.notation())")
    defer { noteReplaced(among: nodes, on: index) }
    do {
      switch random.below(28) {
      case 0..<4: try reimport(on: index, nodes: nodes, limit: limit)
      case 4..<8 where limit == Limits.depth: try undoOrRestore(in: tree)
      case 8: try removeAndUndo(in: tree, nodes: nodes)
      default: try editAsPlainTree(tree, limit: limit)
      }
    } catch is TooDeep {
      note("which is too deep")
    } catch let error as EspalierError
      where [.cycle, .nodeNotFound, .duplicateID, .hasChildren, .changedSince, .notAllowed]
      .contains(error.code)
    {
      note("which is refused")
    }
  }

  private struct TooDeep: Error {}

  /// Makes a few edits, which must leave the tree as the editor of a plain one would.
  private func editAsPlainTree(_ tree: UserTree, limit: Int) throws {
    var seen: [Node] = []
    let firstSecret = secrets.count
    let undo = try tree.undoableEdit { editor in
      for _ in 0..<(random.oneIn(4) ? 3 : 1) {
        try edit(with: &editor)
        seen = []
        var pending = Array(try editor.children(of: nil).reversed())
        while let node = pending.popLast() {
          seen.append(node)
          pending += try editor.children(of: node.id).reversed()
        }
        // The editor knows only the real limit.
        if seen.contains(where: { $0.level > limit }) { throw TooDeep() }
      }
    }.undo
    undos.append((undo, Array(secrets[firstSecret...])))
    try require(
      tree.nodes.descendants(of: nil) == seen || isHostile && hasForgedUndo(tree),
      "an edit's entries give another tree than the edit did")
  }

  /// Whether an undo names a top that its removal doesn't have. That ends the pins which keep children hidden.
  private func hasForgedUndo(_ tree: UserTree) throws -> Bool {
    var changes: [TreeChange] = []
    try tree.nodes.forEachChange { changes.append($0) }
    let entries = try changes.flatMap { change in try change.entries().map { (change.node, $0) } }
    return entries.contains { _, undo in
      guard case .node(let top) = undo.value else { return false }
      return !entries.contains { $0 == top && $1.kind == .removal && $1.stamp == undo.stamp }
    }
  }

  private func undoOrRestore(in tree: UserTree) throws {
    let trash = try tree.nodes.trash()
    let history = try tree.nodes.history(limit: 12)
    if !trash.isEmpty, random.oneIn(2) {
      let id = random.pick(trash).id
      note("restores \(id)")
      try tree.restore(id)
    } else {
      let step = history.isEmpty || random.oneIn(2) ? nil : random.pick(history).step.number
      note("undoes the step \(step.map(String.init) ?? "last")")
      try tree.undoStep(step)
      // A node that it has removed may still be shown, for one under it that it has restored.
      let entries = try tree.nodes.history(limit: 100)
      let removed = entries.filter { $0.step == entries[0].step && $0.kind == .removed }
      replaced.formUnion(removed.map(\.name))
    }
  }

  private func removeAndUndo(in tree: UserTree, nodes: [Node]) throws {
    guard let id = nodes.randomElement(using: &random)?.id else { return }
    note("removes \(id), and undoes that")
    try tree.undo(tree.undoableEdit { try $0.remove(id, recursively: true) }.undo)
    try require(
      isHostile || tree.nodes.descendants(of: nil) == nodes, "an undo does not give the tree back")
  }

  func purge(on index: Int) throws {
    let id = random.pick(Self.ids)
    note("\(index) purges \(id)")
    addedSincePurge = addedSincePurge ?? []

    do { try tree(index).purge(id) } catch let error as EspalierError
      where error.code == .nodeNotFound
    {}
    try require(tree(index).nodes.history(of: id).isEmpty, "the history still has a purged node")
  }

  private func edit(with editor: inout TreeEditor) throws {
    let present = try Self.ids.filter { try editor.node($0) != nil }
    let (id, other) = present.isEmpty ? ("a", "a") : (random.pick(present), random.pick(present))
    let place = random.pick([
      TreeEditor.Place.top, .under(other), .under(other), .first(under: other), .before(other),
      .after(other),
    ])
    switch present.isEmpty ? 0 : random.below(16) {
    case 0..<4:
      let id = Self.ids.shuffled(using: &random).first { !present.contains($0) } ?? id
      note("adds \(id) at \(place)")
      addedSincePurge?.insert(id)

      try editor.add(
        secret(), id: id, at: present.isEmpty ? .top : place,
        data: randomData(), isLazy: random.oneIn(9))
    case 4..<9:
      note("moves \(id) to \(place)")
      try editor.move(id, to: place)
    case 9..<12:
      note("removes \(id)")
      try editor.remove(id, recursively: true)
    case 12:
      note("renames \(id)")
      try editor.rename(id, to: secret())
    case 13:
      note("sets the data of \(id)")
      try editor.setData(of: id, to: randomData())
    case 14 where !undos.isEmpty:
      note("undoes")
      let (undo, written) = random.oneIn(2) ? undos[undos.count - 1] : random.pick(undos)
      try editor.undo(undo)
      // It may have shown and removed a node in one go.
      replaced.formUnion(written)
    default:
      note("sorts")
      try editor.sortChildren(
        of: random.oneIn(2) ? nil : id, descending: random.oneIn(2), recursively: true)
    }
  }

  private func reimport(on index: Int, nodes: [Node], limit: Int) throws {
    let tree = try tree(index)
    if !nodes.isEmpty { exports.append(nodes) }
    if random.oneIn(2),
      let parent = nodes.filter({ $0.level < limit }).randomElement(using: &random)
    {
      // Now and then enough of them for a merge to write them at once.
      let many = random.oneIn(6) ? (0..<20).map { NodeID("n\($0)") } : []
      let unused = (Self.ids + many).filter { id in !nodes.contains { $0.id == id } }
      let listing = randomNodes(
        count: many.isEmpty ? random.below(5) : 24, depth: limit - parent.level, ids: unused)
      note("imports \(listing.map { "\($0.id)<\($0.parent ?? "")" }) under \(parent.id)")
      _ = try tree.import(
        source(of: listing),
        options: .forcing(random.oneIn(2) ? .under(parent.id) : .replacing(under: parent.id)))
      return
    }
    let wanted =
      exports.isEmpty || random.oneIn(3)
      ? randomNodes(count: 1 + random.below(9), depth: limit) : random.pick(exports)
    note("imports \(wanted.map { "\($0.id)<\($0.parent ?? "")" })")
    let source = try source(of: wanted)
    let summary = try tree.import(source, options: .forcing(.replace))
    func facts(_ nodes: [Node]) -> [String] {
      nodes.map { "\($0.id) \($0.level) \($0.name) \($0.isLazy) \($0.data?.sorted() ?? [])" }
    }
    try require(
      facts(tree.nodes.descendants(of: nil)) == facts(source.firstNodes(.max)),
      "the tree is not like its source")
    guard !random.oneIn(4) || limit < Limits.depth else {
      note("and undoes that")
      guard summary != ImportSummary(added: 0) else { return }
      try tree.undoStep()
      replaced.formUnion(
        Set(wanted.compactMap { lastNames[index]?[$0.id] }).subtracting(nodes.map(\.name)))
      return try require(
        isHostile || facts(tree.nodes.descendants(of: nil)) == facts(nodes),
        "an undone import does not give the tree back")
    }
    let end = try tree.nodes.forEachChange { _ in }.end
    try require(
      tree.import(source, options: .with(.replace)) == ImportSummary(added: 0)
        && tree.nodes.forEachChange { _ in }.end == end,
      "a source that matches the tree wrote something")
  }

  /// Well-formed, but made by no edit: with stamps that tie, parents that lead anywhere, keys that leave no room,
  /// the ids of other nodes, and parts of removals that never were.
  func hostileChanges(reusing log: [TreeChange]) throws -> [TreeChange] {
    let stamps = try log.flatMap { try $0.entries().map(\.stamp) }.filter { $0 > 0 } + [1, 2]
    let keys = (1...10).map(NodeKey.init(rank:)) + Self.ids.map { NodeKey(hashing: $0.text) }
    let orders = [
      [0], [1], [1, 0], [Int64](repeating: OrderKey.bound, count: 64),
      [Int64](repeating: -OrderKey.bound, count: 64),
    ]
    let changes = (0...random.below(8)).map { _ in
      let id = random.pick(Self.ids).text
      let key = random.oneIn(2) ? NodeKey(hashing: id) : random.pick(keys)
      let stamp = random.pick(stamps) + Int64(random.below(2))
      let order = OrderKey(random.pick(orders))
      let turn = random.pick([1, 3, Entry.lastTurn, Entry.finalTurn])
      func change(_ slot: Entry.Slot, _ value: Entry.Value = .none, at node: NodeKey = key)
        -> TreeChange
      {
        TreeChange(node: node, entries: [Entry(slot, value, stamp: stamp)])
      }
      let first = 1 + random.below(9)
      return random.pick([
        change(Entry.Slot(.place), .place(random.pick(keys + [.top]), order)),
        change(Entry.Slot(.place), .place(.top, order)),
        change(Entry.Slot(.order), .order(order, random.pick(stamps + [0]))),
        change(Entry.Slot(.id), .text(id)),
        change(Entry.Slot(.name), .text(random.pick(["x", "y"]))),
        change(Entry.Slot(.keep)), change(Entry.Slot(.lazy), .flag(true)),
        change(Entry.Slot(.removal)),
        change(Entry.Slot(.pin)), change(Entry.Slot(.purge)),
        change(Entry.Slot(.strike, random.pick(stamps))),
        change(Entry.Slot(.undo, key.number), .node(key), at: NodeKey(.undo, stamp)),
        TreeChange(
          node: key,
          entries: [Entry(Entry.Slot(random.pick([.id, .name])), stamp: stamp).blanked(turn: turn)]),
        TreeChange(
          blanking: first...first + random.below(4), turn: random.pick([1, 1, Entry.finalTurn]),
          author: Authorship()),
      ])
    }
    return changes.filter { (try? $0.check()) != nil }
  }
}

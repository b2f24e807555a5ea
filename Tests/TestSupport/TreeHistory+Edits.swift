import Espalier

extension TreeHistory {
  /// Few, so that devices give the same id, and removed ones come back.
  private static let ids: [NodeID] = "abcdefghijkl".map { NodeID(String($0)) }
  private static let data: [String?] = [
    nil, #"{"k":1}"#, #"{"l":[2],"k":"x"}"#, #"{"m":null,"l":3}"#,
  ]

  func randomNodes(count: Int, depth: Int, ids: [NodeID] = TreeHistory.ids) -> [Node] {
    var nodes: [Node] = []
    for id in ids.shuffled(using: &random).prefix(count) {
      let parents = nodes.filter { $0.level < depth }
      let parent = parents.isEmpty || random.oneIn(4) ? nil : random.pick(parents)
      nodes.append(
        Node(
          id: id, name: id.text, parent: parent?.id, level: (parent?.level ?? 0) + 1,
          data: random.pick(Self.data),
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
    _ = try [
      { try outline.toggle(id).changes }, { try outline.select([id]) },
      { try outline.deselect([id]) },
    ][random.below(3)]()
  }

  func edit(on index: Int) throws {
    struct TooDeep: Error {}
    let tree = try tree(index)
    let limit = disks[index].mergeDepth
    let nodes = try tree.nodes.descendants(of: nil)
    note("\(index) has \(try tree.nodes.notation())")
    guard !random.oneIn(7) else { return try reimport(tree, nodes: nodes, limit: limit) }
    do {
      let undo = try tree.undoableEdit { editor in
        for _ in 0..<(random.oneIn(4) ? 3 : 1) {
          try edit(with: &editor)
          // The editor knows only the real limit.
          var level = try editor.children(of: nil)
          for _ in 0..<limit where !level.isEmpty {
            level = try level.flatMap { try editor.children(of: $0.id) }
          }
          if !level.isEmpty { throw TooDeep() }
        }
      }.undo
      undos.append(undo)
    } catch is TooDeep {
      note("which is too deep")
    } catch let error as EspalierError
      where [.cycle, .nodeNotFound, .duplicateID, .hasChildren, .changedSince].contains(error.code)
    {
      note("which is refused")
    }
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
      try editor.add(
        "new \(random.below(9))", id: id, at: present.isEmpty ? .top : place,
        data: random.pick(Self.data), isLazy: random.oneIn(9))
    case 4..<9:
      note("moves \(id) to \(place)")
      try editor.move(id, to: place)
    case 9..<12:
      note("removes \(id)")
      try editor.remove(id, recursively: true)
    case 12:
      note("renames \(id)")
      try editor.rename(id, to: "name \(random.below(9))")
    case 13:
      note("sets the data of \(id)")
      try editor.setData(of: id, to: random.pick(Self.data))
    case 14 where !undos.isEmpty:
      note("undoes")
      try editor.undo(random.oneIn(2) ? undos[undos.count - 1] : random.pick(undos))
    default:
      note("sorts")
      try editor.sortChildren(
        of: random.oneIn(2) ? nil : id, descending: random.oneIn(2), recursively: true)
    }
  }

  private func reimport(_ tree: UserTree, nodes: [Node], limit: Int) throws {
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
    try tree.import(source, options: .forcing(.replace))
    func facts(_ nodes: [Node]) -> [String] {
      nodes.map { "\($0.id) \($0.level) \($0.name) \($0.isLazy) \($0.data?.sorted() ?? [])" }
    }
    try require(
      facts(tree.nodes.descendants(of: nil)) == facts(source.firstNodes(.max)),
      "the tree is not like its source")
    let end = try tree.nodes.forEachChange { _ in }.end
    try require(
      tree.import(source, options: .with(.replace)) == ImportSummary(added: 0)
        && tree.nodes.forEachChange { _ in }.end == end,
      "a source that matches the tree wrote something")
  }

  /// Well-formed, but made by no edit: with stamps that tie, parents that lead anywhere, and keys that leave no room.
  func hostileChanges(reusing log: [TreeChange]) -> [TreeChange] {
    let stamps = log.map(\.stamp) + [1, 2]
    let orders = [
      [0], [1], [1, 0], [Int64](repeating: OrderKey.bound, count: 64),
      [Int64](repeating: -OrderKey.bound, count: 64),
    ]
    return (0...random.below(6)).map { _ in
      let node = random.pick(Self.ids)
      var change = random.pick([
        TreeChange(
          placing: node, under: random.pick(Self.ids + [.anchor]), at: OrderKey(random.pick(orders))
        ),
        TreeChange(placing: node, under: .anchor, at: OrderKey(random.pick(orders))),
        TreeChange(node: node, field: .name, value: random.pick(["x", "y"])),
        TreeChange(node: node, field: .keep),
        TreeChange(node: node, field: .lazy, value: "true"),
        TreeChange(node: node, field: .removal, stamps: stamps.filter { _ in random.oneIn(2) }),
      ])
      change.stamp = random.pick(stamps) + Int64(random.below(2))
      return change
    }
  }
}

import Espalier
import TestSupport
import Testing

extension Simulation {
  /// Changes the tree at random, in both the store and the model.
  func edit() throws {
    let user = random.pick(["ana", "bo"])
    switch tree.nodes.isEmpty ? 9 : random.below(14) {
    case 10, 11: try reload()
    case 12, 13: try undoAndPerhapsRedo()
    case 0: try reimport()
    case 1: try graft()
    case 2...4: try moveKeepingFlags(of: user)
    default:
      try store.user(named: user).tree().edit { editor in
        for _ in 0...random.below(3) { try editOnce(&editor) }
      }
    }
  }

  /// Often the id of a node that was removed, whose marks are waiting.
  private func unusedID() -> NodeID {
    let id: NodeID = "n\(random.below(150))"
    return tree.nodes[id] == nil ? id : "new\(random.next())"
  }

  private func randomNode() -> NodeID {
    random.pick(tree.walk()).id
  }

  /// Anywhere in the tree, and more often in a long sibling list.
  private func randomPlace() -> (place: TreeEditor.Place, parent: NodeID, index: Int) {
    let parent = random.pick(
      [ModelTree.top] + tree.walk().map(\.id) + tree.walk().compactMap { tree.nodes[$0.id]?.parent }
    )
    let siblings = tree[childrenOf: parent]
    let index = random.below(siblings.count + 1)
    let named: NodeID? = parent == ModelTree.top ? nil : parent
    let place: TreeEditor.Place =
      random.oneIn(3)
      ? .at(index, under: named)
      : random.oneIn(2)
        ? (index == 0 ? .first(under: named) : .after(siblings[index - 1]))
        : (index == siblings.count ? .under(named) : .before(siblings[index]))
    return (place, parent, index)
  }

  private func editOnce(_ editor: inout TreeEditor) throws {
    switch tree.nodes.isEmpty ? 12 : random.below(12) {
    case 8:
      let id = randomNode()
      guard tree.walk(under: id).count < 8 || random.oneIn(5) else { return }
      for child in tree[childrenOf: id] { tree.remove(child) }
      tree.nodes[id]?.isLazy = true
      try editor.unloadChildren(of: id)
    case 9, 10:
      let top = randomPlace().parent
      let isRecursive = random.oneIn(2)
      let isDescending = random.oneIn(2)
      for parent in [top] + (isRecursive ? tree.walk(under: top).map(\.id) : []) {
        tree.children[parent] = tree[childrenOf: parent].sorted { [nodes = tree.nodes] in
          let keys = (isDescending ? [$1, $0] : [$0, $1]).map { id in
            let words = (nodes[id]?.name ?? "").lowercased().split(separator: " ")
            return (words[0], words.dropFirst().first.flatMap { UInt64($0) } ?? 0)
          }
          return keys[0] < keys[1]
        }
      }
      try editor.sortChildren(
        of: top == ModelTree.top ? nil : top, descending: isDescending, recursively: isRecursive)
    case 0:
      let id = randomNode()
      let name = "Name \(random.next())"
      tree.nodes[id]?.name = name
      try editor.rename(id, to: name)
    case 1:
      let id = randomNode()
      let data = random.oneIn(2) ? nil : #"{"k":\#(random.below(9))}"#
      tree.nodes[id]?.data = data
      try editor.setData(of: id, to: data)
    case 2, 3:
      let id = randomNode()
      guard tree.walk(under: id).count < 8 || random.oneIn(5) else { return }
      tree.remove(id)
      try editor.remove(id, recursively: true)
    default:
      let id = unusedID()
      let target = randomPlace()
      let isLazy = random.oneIn(5)
      tree.insert(
        id, ModelTree.Node(name: "Added", parent: target.parent, isLazy: isLazy), at: target.index)
      try editor.add("Added", id: id, at: target.place, isLazy: isLazy)
    }
  }

  private func moveInModel(_ id: NodeID) throws -> TreeEditor.Place {
    let unlinked = tree.unlink(id)
    var node = try #require(unlinked)
    let target = randomPlace()
    node.parent = target.parent
    tree.insert(id, node, at: target.index)
    return target.place
  }

  /// Which marks keep the flags is the store's choice, so the model checks them, then adopts them.
  private func moveKeepingFlags(of name: String) throws {
    func flags() -> [NodeID: [Bool]] {
      let both = users[name].map { [$0.open, $0.selected] } ?? []
      return Dictionary(
        uniqueKeysWithValues: tree.nodes.keys.map { id in
          (id, both.flatMap { [$0.isOn(id, in: tree), $0.isOn(below: id, in: tree)] })
        })
    }
    let connection = try sandbox.connection()
    let id = randomNode()
    let before = flags()
    let logEnd = try connection.integer("SELECT sum(last_sequence) FROM user")
    let place = try moveInModel(id)
    let needsMarks = flags() != before
    try store.user(named: name).tree().edit { try $0.move(id, to: place) }
    try #require(
      try (connection.integer("SELECT sum(last_sequence) FROM user") > logEnd) == needsMarks)
    let stored = try storedFlags(of: name)
    users[name]?.open = stored[0]
    users[name]?.selected = stored[1]
    try #require(flags() == before)
  }

  /// A user's marks as the store has them: those that open, and those that select.
  func storedFlags(of name: String) throws -> [ModelFlag] {
    var stored = [ModelFlag(), ModelFlag()]
    try sandbox.connection().each(
      """
      SELECT flag, reach, node, value FROM mark
      JOIN profile ON profile.key = mark.profile JOIN user ON user.key = profile.user WHERE name = ?
      """, name
    ) { row in
      let mark = ModelFlag.Mark(stamp: row.int(3) >> 1, isOn: row.int(3) & 1 == 1)
      let id = NodeID(row.string(2))
      if row.bool(1) {
        stored[row.int(0)].below[id] = mark
      } else {
        stored[row.int(0)].own[id] = mark
      }
      stored[row.int(0)].stamp = max(stored[row.int(0)].stamp, mark.stamp)
    }
    return stored
  }

  /// A user without flags, for whom a move writes no marks.
  private func undoAndPerhapsRedo() throws {
    let editing = store.user(named: "editor").tree()
    let before = tree
    let undo = try editing.undoableEdit { editor in
      for _ in 0...random.below(4) {
        if random.oneIn(3), !tree.nodes.isEmpty {
          let id = randomNode()
          try editor.move(id, to: moveInModel(id))
        } else {
          try editOnce(&editor)
        }
      }
    }.undo
    let redo = try editing.undo(undo)
    if random.oneIn(2) { try editing.undo(redo) } else { tree = before }
  }

  /// Lists new nodes, old ones and ones from elsewhere, on up to several levels.
  private func reload() throws {
    let parent = randomNode()
    let old = tree
    let allowed = old.walk().map(\.id).filter {
      $0 != parent && !old.ancestors(of: parent).contains($0)
    }
    var ids = old[childrenOf: parent].filter { _ in !random.oneIn(4) }
    for _ in 0..<random.below(5) {
      let id = allowed.isEmpty || random.oneIn(2) ? unusedID() : random.pick(allowed)
      if !ids.contains(id) { ids.insert(id, at: random.below(ids.count + 1)) }
    }
    var builder = TreeSource.Builder(exactIDs: true)
    var listedInFull = [parent]
    for id in ids {
      let under = random.oneIn(4) ? random.pick(listedInFull) : parent
      let isLazy = old.isBranch(id) && !random.oneIn(4)
      var node = tree.unlink(id) ?? ModelTree.Node(name: "Listed", parent: under)
      if random.oneIn(5) { node.name = "Relisted \(random.next())" }
      node.parent = under
      node.isLazy = isLazy && node.isLazy
      tree.insert(id, node, at: tree[childrenOf: under].count)
      try builder.add(
        id, under: under == parent ? nil : under, name: node.name, data: node.data, isLazy: isLazy)
      if !isLazy { listedInFull.append(id) }
    }
    for id in listedInFull.flatMap({ tree[childrenOf: $0] }) where !ids.contains(id) {
      tree.remove(id)
    }
    tree.nodes[parent]?.isLazy = false
    // Listed as lazy and emptied by the listing, it is a leaf if a listing has loaded it, and else lazy.
    let emptied = ids.filter { !listedInFull.contains($0) && !tree.isBranch($0) }
    defer {
      for id in emptied {
        tree.nodes[id]?.isLazy = (try? store.defaultUser.tree().node(id))?.isLazy == true
      }
    }
    let summary = try store.defaultUser.tree().import(
      builder.build(), options: .with(.replacing(under: parent)))
    try #require(summary.removed == Set(old.nodes.keys).subtracting(tree.nodes.keys).count)
  }

  private func graft() throws {
    let parent = randomNode()
    var builder = TreeSource.Builder()
    var added: [NodeID] = []
    for _ in 0...random.below(12) {
      let id = unusedID()
      let under = added.isEmpty || !random.oneIn(3) ? nil : random.pick(added)
      try builder.add(id, under: under, name: "Grafted")
      tree.insert(
        id, ModelTree.Node(name: "Grafted", parent: under ?? parent),
        at: tree[childrenOf: under ?? parent].count)
      added.append(id)
    }
    tree.nodes[parent]?.isLazy = false

    try #require(
      try store.defaultUser.tree().import(builder.build(), options: .with(.under(parent))).added
        == added.count)
  }

  private func reimport() throws {
    let before = Set(tree.nodes.keys)
    for _ in 0..<random.below(8) {
      let id = randomNode()
      switch random.below(5) {
      case 0: if tree.walk(under: id).count < min(5, tree.nodes.count - 1) { tree.remove(id) }
      case 1: tree.nodes[id]?.name = "Reimported \(random.next())"
      case 2: tree.nodes[id]?.isLazy.toggle()
      case 3: _ = try moveInModel(id)
      default:
        let target = randomPlace()
        tree.insert(
          unusedID(), ModelTree.Node(name: "New", parent: target.parent), at: target.index)
      }
    }

    let summary = try store.defaultUser.tree().import(
      tree.source(random: &random), options: .with(.replace))
    try #require(summary.added == Set(tree.nodes.keys).subtracting(before).count)
    try #require(summary.removed == before.subtracting(tree.nodes.keys).count)
  }
}

import EspalierSQLite

/// Recomputes one flag's counts from the marks alone, and compares the tallies with them.
struct TallyAudit {
  /// A marked node, or an ancestor of one.
  private struct Expected {
    let node: NodeRecord
    let marks: MarkPair
    let inherited: MarkValue
    /// The newest mark further down, and what the marks down there add to the count.
    var inside: MarkValue = .absent
    var nested: Int = 0
  }

  let connection: Connection
  let profile: Profile
  let flag: Flag
  let treeName: String

  func check(into faults: FaultList) throws {
    var stored = try TallyRepository(connection: connection, set: profile.set(flag)).all()
    var expected: [Int64: Expected] = [:]
    let order = try loadMarkedPaths(into: &expected)
    var blockSums: [BlockKey: (delta: Int, newest: MarkValue, floor: MarkValue)] = [:]
    var wrong: Set<Int64> = []
    for key in order.reversed() {
      guard let item = expected[key] else { continue }
      let delta =
        item.node.isAnchor ? 0 : count(item) - unmarkedCount(item.node, isOn: item.inherited.isOn)
      let place = BlockKey(parent: item.node.parent, tier: 0, position: item.node.position)
      let state = FlagState(
        node: item.node, tally: stored.removeValue(forKey: place) ?? Tally(),
        inherited: item.inherited, level: 0)
      if state.tally.marks != item.marks || state.tally.inside < item.inside
        || state.liveNested != item.nested || state.liveDelta != delta
      {
        wrong.insert(key)
      }
      guard let parent = expected[item.node.parent]?.node else { continue }
      let newest = max(state.tally.newest, item.marks.own, item.marks.below, item.inside)
      let inside = max(expected[parent.key]?.inside ?? .absent, newest)
      expected[parent.key]?.nested += delta
      expected[parent.key]?.inside = inside
      guard flag == .open else { continue }
      let starts = try connection.blocks.starts(holding: item.node.position, in: parent)
      for (tier, start) in starts.enumerated() {
        let block = BlockKey(parent: parent.key, tier: tier + 1, position: start)
        let sum = blockSums[block]
        blockSums[block] = (
          (sum?.delta ?? 0) + delta, max(sum?.newest ?? .absent, newest), item.inherited
        )
      }
    }
    for (block, sum) in blockSums {
      let tally = stored.removeValue(forKey: block) ?? Tally()
      if tally.inside < sum.newest || (tally.newest > sum.floor ? tally.delta : 0) != sum.delta {
        wrong.insert(block.parent)
      }
    }
    try report(wrong: wrong, strays: stored, into: faults)
  }

  /// Loads the marked nodes and their ancestors, and returns their keys, parents first.
  private func loadMarkedPaths(into expected: inout [Int64: Expected]) throws -> [Int64] {
    let inTree = try connection.marks.marks(in: profile.set(flag), tree: profile.tree)
    var marks = inTree
    for view in try connection.views.all(of: profile) {
      for (key, pair) in try connection.views.marks(inTree, in: view.space) { marks[key] = pair }
    }
    var order: [Int64] = []
    for key in marks.keys.sorted() {
      let missing = try climb(
        from: key, until: { expected[$0] != nil },
        reading: connection.nodes.record)
      for node in missing.reversed() {
        let above = expected[node.parent]
        expected[node.key] = Expected(
          node: node, marks: marks[node.key] ?? MarkPair(),
          inherited: above.map { max($0.inherited, $0.marks.below) } ?? .absent)
        order.append(node.key)
      }
    }
    return order
  }

  /// The number of rows in the subtree, or of its selected nodes without children.
  private func count(_ item: Expected) -> Int {
    let subtree = item.node.subtree
    let isOn = max(item.marks.own, item.inherited).isOn
    let childrenAreOn = max(item.marks.below, item.inherited).isOn
    switch flag {
    case .open where !isOn: return 1
    case .open: return (childrenAreOn ? subtree.size : 1 + subtree.children) + item.nested
    case .selected where subtree.children == 0: return isOn ? 1 : 0
    case .selected: return (childrenAreOn ? subtree.tips : 0) + item.nested
    }
  }

  private func unmarkedCount(_ node: NodeRecord, isOn: Bool) -> Int {
    flag == .open ? (isOn ? node.subtree.size : 1) : (isOn ? node.subtree.tips : 0)
  }

  private func report(wrong: Set<Int64>, strays: [BlockKey: Tally], into faults: FaultList) throws {
    let user = try connection.profiles.userName(of: profile)
    let what = "\(flag == .open ? "row" : "selection") count for the user \(quoted(user))"
    for key in wrong.sorted() {
      try faults.add(
        "\(FaultList.place(key, tree: treeName, on: connection)) has the wrong \(what)")
    }
    // A tally may outlast its marks, if it no longer counts for anything.
    if strays.values.contains(where: { $0.marks != MarkPair() || $0.nested != 0 || $0.delta != 0 })
    {
      faults.add("the tree \(quoted(treeName)) has a \(what) that no mark accounts for")
    }
  }
}
